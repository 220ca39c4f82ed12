//! What one poll of offsets and groups saw. Whatever could not be read is absent, never zero.

use std::sync::Arc;
use std::time::Duration;

use super::{Answers, BrokerId, Name, Offset, Survey, Topology, Vitals};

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
    pub collectors: Vec<(Collector, Outcome)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogOffsets {
    pub start: Option<Offset>,
    /// The high watermark.
    pub end: Option<Offset>,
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

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub identity: Arc<MemberIdentity>,
    /// Topic indices, each with its partitions. Absent while the broker hides it, or if the client wrote garbage.
    pub assignment: Option<Vec<(usize, Vec<i32>)>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberIdentity {
    pub member_id: String,
    pub client_id: String,
    pub host: String,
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

/// One question put to the cluster, which can fail without harming the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collector {
    Metadata,
    Groups,
    Offsets,
    TopicConfigs,
    LogDirs,
    Timestamps,
    Markers,
    Transactions,
    LeaderEpochs,
    FollowerOffsets,
    Quorum,
    Reassignments,
    FencedBrokers,
}

impl Collector {
    pub fn name(self) -> &'static str {
        match self {
            Self::Metadata => "metadata",
            Self::Groups => "groups",
            Self::Offsets => "offsets",
            Self::TopicConfigs => "topic_configs",
            Self::LogDirs => "log_dirs",
            Self::Timestamps => "timestamps",
            Self::Markers => "markers",
            Self::Transactions => "transactions",
            Self::LeaderEpochs => "leader_epochs",
            Self::FollowerOffsets => "follower_offsets",
            Self::Quorum => "quorum",
            Self::Reassignments => "reassignments",
            Self::FencedBrokers => "fenced_brokers",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Success,
    /// The cluster does not offer it.
    Unsupported(String),
    /// Some or all of it is missing, for this reason.
    Failed(String),
}

impl Outcome {
    /// For a question that lagwatch cannot do without.
    pub fn required(self) -> Self {
        match self {
            Self::Unsupported(cause) => Self::Failed(cause),
            other => other,
        }
    }

    /// Keeps the first failure: later ones are usually its echoes.
    pub fn merge(&mut self, other: Outcome) {
        if !matches!(self, Self::Failed(_)) && other != Self::Success {
            *self = other;
        }
    }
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
    Vitals(Vitals),
}

impl Finding {
    /// The view of the cluster that it is, or rests on.
    pub fn topology(&self) -> Option<&Topology> {
        match self {
            Self::Unreachable(_) => None,
            Self::Topology(topology)
            | Self::Offsets(Observation { topology, .. })
            | Self::Survey(Survey { topology, .. })
            | Self::Vitals(Vitals { topology, .. })
            | Self::Answers(Answers { topology, .. }) => Some(topology),
        }
    }
}
