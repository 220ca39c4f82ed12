//! What the findings mean. A report is immutable, and everything that lagwatch shows is read from one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Broker, BrokerId, ClusterCondition, Collector, GroupReport, Labels, LogOffsets, Name, Outcome, Retention, Time,
};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub cluster: Name,
    pub labels: Labels,
    pub up: bool,
    pub poll_interval: Duration,
    pub polls: u64,
    /// The last poll that the cluster answered.
    pub last_poll: Option<Poll>,
    pub collectors: BTreeMap<Collector, Outcome>,
    pub verdicts: Vec<ClusterVerdict>,
    pub brokers: Vec<BrokerReport>,
    /// Renewed with each view of the cluster. Sorted by name, like the two lists below.
    pub topics: Arc<[TopicReport]>,
    /// Renewed with each poll.
    pub logs: Arc<[LogReport]>,
    pub groups: Arc<[GroupReport]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Poll {
    pub finished: Time,
    pub duration: Duration,
}

/// What a cluster condition is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Subject {
    Cluster,
    Broker(BrokerId),
    Topic(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClusterVerdict {
    pub condition: ClusterCondition,
    pub subject: Subject,
    pub since: Time,
}

#[derive(Clone, Debug)]
pub struct BrokerReport {
    pub id: BrokerId,
    /// Absent if the broker has not been seen up.
    pub registration: Option<Broker>,
    /// Absent while the cluster is unreachable.
    pub status: Option<BrokerStatus>,
    pub isr_changes: IsrCounters,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BrokerStatus {
    pub up: bool,
    pub replicas: u32,
    pub leader_partitions: u32,
    /// Its own replicas that are outside their ISR.
    pub out_of_sync_replicas: u32,
    /// Partitions that it leads with a follower outside the ISR.
    pub under_replicated_partitions: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IsrCounters {
    pub follower_shrinks: u64,
    pub follower_expands: u64,
    pub leader_shrinks: u64,
    pub leader_expands: u64,
}

#[derive(Clone, Debug, Default)]
pub struct TopicReport {
    pub name: Name,
    pub partitions: u32,
    pub under_replicated: u32,
    pub offline: u32,
}

#[derive(Clone, Debug)]
pub struct LogReport {
    pub topic: Name,
    pub produced: u64,
    pub retention: Option<Retention>,
    /// Of all its replicas.
    pub bytes: Option<u64>,
    pub partitions: Vec<LogOffsets>,
}
