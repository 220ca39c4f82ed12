//! The part of a report that is about brokers and their replication.

use std::time::Duration;

use super::{Broker, BrokerId, Histogram, Name, Quorum, Space};

#[derive(Clone, Debug, Default)]
pub struct BrokerReport {
    pub id: BrokerId,
    /// Absent if the broker has not been seen up.
    pub registration: Option<Broker>,
    /// Absent while the cluster is unreachable.
    pub status: Option<BrokerStatus>,
    pub totals: BrokerTotals,
    pub out_of_sync_for: Option<Duration>,
    pub follower_lag: Option<u64>,
    pub suspect: Option<Role>,
    pub recent_dips: usize,
    pub delay: Option<Histogram>,
    pub metadata_lag: Option<u64>,
    /// Whether its view of the cluster is too old to believe.
    pub is_stale: bool,
    pub disks: Vec<DiskReport>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BrokerStatus {
    pub up: bool,
    pub replicas: u32,
    pub leader_partitions: u32,
    /// Partitions that it leads although another replica comes first.
    pub non_preferred: u32,
    /// Its own replicas that are outside their ISR.
    pub out_of_sync_replicas: u32,
    /// Partitions that it leads with a follower outside the ISR.
    pub under_replicated_partitions: u32,
    /// How far above the mean of the live brokers it is, as a share of that mean.
    pub leader_skew: Option<f64>,
    pub replica_skew: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BrokerTotals {
    pub follower_shrinks: u64,
    pub follower_expands: u64,
    pub leader_shrinks: u64,
    pub leader_expands: u64,
    pub leader_changes: u64,
    pub written: Written,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    pub offsets: u64,
    /// From the mean size of an offset on disk. Absent until that has been measured.
    pub estimated_bytes: Option<f64>,
}

impl Written {
    pub fn add(&mut self, more: Written) {
        self.offsets = self.offsets.saturating_add(more.offsets);
        if let Some(bytes) = more.estimated_bytes {
            *self.estimated_bytes.get_or_insert(0.0) += bytes;
        }
    }
}

/// The part in which a broker explains replicas being out of sync.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Leader,
    Follower,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Leader => "leader",
            Self::Follower => "follower",
        }
    }
}

#[derive(Clone, Debug)]
pub struct DiskReport {
    pub path: String,
    pub offline: bool,
    pub bytes: Option<u64>,
    pub space: Option<Space>,
    /// In seconds, and infinite while it does not fill.
    pub time_to_full: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct ControlReport {
    pub quorum: Option<Quorum>,
    pub fenced: Option<Vec<BrokerId>>,
}

#[derive(Clone, Copy, Debug)]
pub struct ReassignmentReport {
    pub partitions: usize,
    pub remaining_bytes: Option<u64>,
    /// Infinite while the remainder does not fall.
    pub remaining_seconds: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct UncleanReport {
    pub elections: u64,
    pub lost: u64,
    /// By topic, for an hour after its latest.
    pub recently_lost: Vec<(Name, u64)>,
}
