//! What one poll of offsets and groups saw. Whatever could not be read is absent, never zero.

use std::sync::Arc;
use std::time::Duration;

use nonmax::NonMaxI64;
use smallvec::SmallVec;

use super::{Answers, BrokerId, Collector, Name, Offset, Outcome, Readings, Survey, Topology};

/// Starts are read first, then commits, then ends. So a commit below the start has truly expired, and a commit beyond
/// the end is truly a fault: neither comes from a race.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub duration: Duration,
    /// The view by which the poll was routed. Topic indices refer to it.
    pub topology: Arc<Topology>,
    /// By topic index and partition.
    pub logs: Vec<Vec<LogOffsets>>,
    /// Sorted by name.
    pub groups: Vec<ObservedGroup>,
    /// The brokers that gave a complete list of their groups.
    pub listed_by: Vec<BrokerId>,
    /// Those that did not answer at all.
    pub unanswering: Vec<BrokerId>,
    pub collectors: Vec<(Collector, Outcome)>,
}

/// Several are alive for each partition, so an absent number takes no room of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogOffsets {
    start: Option<NonMaxI64>,
    end: Option<NonMaxI64>,
}

impl LogOffsets {
    pub fn new(start: Option<Offset>, end: Option<Offset>) -> Self {
        Self { start: start.and_then(NonMaxI64::new), end: end.and_then(NonMaxI64::new) }
    }

    pub fn start(&self) -> Option<Offset> {
        self.start.map(Into::into)
    }

    /// The high watermark.
    pub fn end(&self) -> Option<Offset> {
        self.end.map(Into::into)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ObservedGroup {
    pub name: Name,
    pub coordinator: BrokerId,
    /// `classic`, `consumer`, or whatever else the broker calls it.
    pub group_type: String,
    /// Whether its clients join it. Others, like Flink, only commit.
    pub is_joined: bool,
    pub state: Option<GroupState>,
    /// Rises with each rebalance. Classic groups do not reveal theirs.
    pub epoch: Option<i32>,
    pub members: Option<Vec<Member>>,
    pub commits: Option<Vec<TopicCommits>>,
}

impl ObservedGroup {
    pub const CLASSIC: &str = "classic";
    /// KIP-848.
    pub const CONSUMER: &str = "consumer";
    pub const SHARE: &str = "share";
    pub const STREAMS: &str = "streams";

    pub fn is_rebalancing(&self) -> bool {
        self.state.as_ref().is_some_and(GroupState::is_rebalancing)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum GroupState {
    Empty,
    Stable,
    PreparingRebalance,
    CompletingRebalance,
    Assigning,
    Reconciling,
    Dead,
    Other(String),
}

impl GroupState {
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text.to_ascii_lowercase().as_str() {
            "" => return None,
            "empty" => Self::Empty,
            "stable" => Self::Stable,
            "preparingrebalance" => Self::PreparingRebalance,
            "completingrebalance" | "awaitingsync" => Self::CompletingRebalance,
            "assigning" => Self::Assigning,
            "reconciling" => Self::Reconciling,
            "dead" => Self::Dead,
            _ => Self::Other(text.to_owned()),
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Empty => "Empty",
            Self::Stable => "Stable",
            Self::PreparingRebalance => "PreparingRebalance",
            Self::CompletingRebalance => "CompletingRebalance",
            Self::Assigning => "Assigning",
            Self::Reconciling => "Reconciling",
            Self::Dead => "Dead",
            Self::Other(name) => name,
        }
    }

    pub fn is_rebalancing(&self) -> bool {
        matches!(self, Self::PreparingRebalance | Self::CompletingRebalance | Self::Assigning | Self::Reconciling)
    }
}

type Assignment = SmallVec<[(usize, Box<[i32]>); 1]>;

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub identity: MemberIdentity,
    /// Topic indices, each with its partitions. Absent while the broker hides it, or if the client wrote garbage.
    pub assignment: Option<Assignment>,
}

/// Its three parts share one allocation, since each poll makes one for every member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberIdentity {
    text: Box<str>,
    ends: [usize; 2],
}

impl MemberIdentity {
    pub fn new(member_id: &str, client_id: &str, host: &str) -> Self {
        Self {
            text: [member_id, client_id, host].concat().into(),
            ends: [member_id.len(), member_id.len() + client_id.len()],
        }
    }

    pub fn member_id(&self) -> &str {
        &self.text[..self.ends[0]]
    }

    pub fn client_id(&self) -> &str {
        &self.text[self.ends[0]..self.ends[1]]
    }

    pub fn host(&self) -> &str {
        &self.text[self.ends[1]..]
    }
}

#[derive(Clone, Debug)]
pub struct TopicCommits {
    pub topic: usize,
    /// By partition.
    pub commits: Vec<Commit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Commit {
    /// The coordinator did not answer for this partition.
    #[default]
    Unknown,
    /// The coordinator answered that there is no commit.
    Missing,
    At(Offset),
}

/// Everything that the poll loops hand to the analysis.
#[derive(Debug)]
pub enum Finding {
    Topology(Arc<Topology>),
    /// No broker gave a view of the cluster, for this reason.
    Unreachable(String),
    Offsets(Observation),
    Survey(Survey),
    Answers(Answers),
    Readings(Readings),
}

impl Finding {
    /// The view of the cluster that it is, or rests on.
    pub fn topology(&self) -> Option<&Topology> {
        match self {
            Self::Unreachable(_) => None,
            Self::Topology(topology)
            | Self::Offsets(Observation { topology, .. })
            | Self::Survey(Survey { topology, .. })
            | Self::Readings(Readings { topology, .. })
            | Self::Answers(Answers { topology, .. }) => Some(topology),
        }
    }
}
