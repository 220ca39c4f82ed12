//! The part of a report that is about one consumer group.

use std::sync::Arc;
use std::time::Duration;

use nonmax::{NonMaxI64, NonMaxU64};
use serde::Serialize;

use super::{
    GroupCondition, GroupState, HeldAgainst, Labels, MemberIdentity, Name, Offset, RoutineReport, Severity, Time,
};

#[derive(Clone, Debug, Default)]
pub struct GroupReport {
    pub name: Name,
    /// False for an expected group that the cluster has not shown.
    pub exists: bool,
    pub has_commits_read: bool,
    /// Its policy turns alerts off, and so hides its verdicts.
    pub is_muted: bool,
    pub group_type: Name,
    pub labels: Arc<Labels>,
    pub state: Option<GroupState>,
    pub members: Option<u32>,
    pub rebalances: u64,
    /// The latest that the broker will drop the commits of an idle group.
    pub offsets_expire: Option<Time>,
    /// Those about the group as a whole.
    pub verdicts: Vec<GroupVerdict>,
    pub lapsed: Vec<GroupCondition>,
    /// Sorted by topic.
    pub topics: Vec<ProgressReport>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupVerdict {
    pub condition: GroupCondition,
    pub since: Time,
    pub against: Option<HeldAgainst>,
}

/// How one group is doing on one topic. Rates are in offsets per second.
#[derive(Clone, Debug, Default)]
pub struct ProgressReport {
    pub topic: Name,
    pub labels: Arc<Labels>,
    /// Summed over the partitions where it is known, like `expired`. Absent if there is none.
    pub lag: Option<u64>,
    pub expired: Option<u64>,
    /// Of the worst partition. Absent while any backlog is undated.
    pub lag_seconds: Option<f64>,
    pub unknown_partitions: u32,
    pub uncommitted_partitions: u32,
    pub overdue_partitions: u32,
    pub lag_growth: Option<f64>,
    pub read_rate: Option<f64>,
    pub write_rate: Option<f64>,
    pub catch_up_seconds: Option<f64>,
    pub cadence: Option<Duration>,
    pub routine: RoutineReport,
    pub forecast: Option<Forecast>,
    pub stall: Option<Stall>,
    /// Absent after a restart until the commits have been read, since the stored figure may trail the one last shown.
    pub consumed: Option<u64>,
    pub totals: ProgressTotals,
    /// By cause: what the incident that is going on has cost.
    pub recently_lost: Option<[u64; 2]>,
    pub verdicts: Vec<GroupVerdict>,
    /// Conditions that held until their evidence stopped coming.
    pub lapsed: Vec<GroupCondition>,
    /// By partition.
    pub partitions: Vec<CursorReport>,
    /// By partition, or empty if none has one. Shared from report to report until a rebalance.
    pub owners: Owners,
    /// Oldest first.
    pub history: Arc<[Point]>,
}

pub type Owners = Arc<[Option<Arc<MemberIdentity>>]>;

/// One moment of a group on a topic, for a chart. What was unknown is NaN, and rates are since the point before.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Point {
    pub time: Time,
    pub lag_offsets: f32,
    pub lag_seconds: f32,
    pub read_offsets_per_second: f32,
    pub written_offsets_per_second: f32,
}

/// Times are in seconds and can be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub limit: Limit,
    /// Until an unread record may be deleted, if the group stopped now.
    pub headroom: f64,
    /// The same at its present pace, once that is known.
    pub time_to_loss: Option<f64>,
    /// Present while a loss is forecast.
    pub required_rate: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Time,
    Size,
}

impl Limit {
    /// The topic's setting.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "retention.ms",
            Self::Size => "retention.bytes",
        }
    }
}

/// The overdue partition to look at first.
#[derive(Clone, Debug)]
pub struct Stall {
    pub partition: usize,
    pub since: Time,
    pub owner: Option<Arc<MemberIdentity>>,
    /// Whether its commit stands at a transaction that has stayed open.
    pub is_behind_transaction: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProgressTotals {
    pub resets: u64,
    pub last_reset: Option<(Time, ResetKind)>,
    /// By cause.
    pub lost: [u64; 2],
    pub last_loss: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResetKind {
    OutOfRange,
    Rewind,
    Truncation,
}

impl ResetKind {
    /// The kind of the event that tells of it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfRange => "out_of_range_reset",
            Self::Rewind => "rewind",
            Self::Truncation => "truncation",
        }
    }
}

/// How one group is doing on one partition. There can be millions, so an absent number takes no room of its own.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub struct CursorReport {
    commit: Option<NonMaxI64>,
    lag: Option<NonMaxU64>,
    /// NaN if it is unknown.
    lag_seconds: f32,
}

impl CursorReport {
    pub fn new(commit: Option<Offset>, lag: Option<u64>, lag_seconds: Option<f32>) -> Self {
        let commit = commit.map(|commit| NonMaxI64::new(commit).unwrap_or(NonMaxI64::MAX));
        Self { commit, lag: lag.and_then(NonMaxU64::new), lag_seconds: lag_seconds.unwrap_or(f32::NAN) }
    }

    pub fn commit(&self) -> Option<Offset> {
        self.commit.map(Into::into)
    }

    pub fn lag(&self) -> Option<u64> {
        self.lag.map(Into::into)
    }

    pub fn lag_seconds(&self) -> Option<f32> {
        Some(self.lag_seconds).filter(|seconds| !seconds.is_nan())
    }
}

impl ProgressReport {
    pub fn is_dormant(&self) -> bool {
        self.verdicts
            .iter()
            .any(|verdict| matches!(verdict.condition, GroupCondition::Dormant | GroupCondition::Superseded))
    }

    pub fn owner(&self, partition: usize) -> Option<&Arc<MemberIdentity>> {
        self.owners.get(partition)?.as_ref()
    }
}

impl GroupReport {
    /// Those about the whole group, and then those about each topic.
    pub fn all_verdicts(&self) -> impl Iterator<Item = &GroupVerdict> {
        self.verdicts.iter().chain(self.topics.iter().flat_map(|progress| &progress.verdicts))
    }

    pub fn is_troubled(&self) -> bool {
        self.all_verdicts().any(|verdict| verdict.condition.severity() != Severity::Note)
    }
}
