//! What the findings mean. A report is immutable, and everything that lagwatch shows is read from one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::{
    BrokerId, BrokerReport, CanaryReport, ClusterCondition, Collector, ControlReport, GroupReport, Labels, LogOffsets,
    Name, Observation, Outcome, ProduceDelayReport, ReassignmentReport, Retention, Time, UncleanReport, Written,
};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub cluster: Name,
    pub labels: Labels,
    pub up: bool,
    /// Whether it goes on from stored state.
    pub has_history: bool,
    pub poll_interval: Duration,
    pub polls: u64,
    /// The last poll that the cluster answered.
    pub last_poll: Option<Poll>,
    pub collectors: BTreeMap<Collector, Outcome>,
    pub verdicts: Vec<ClusterVerdict>,
    pub lapsed: Vec<LapsedVerdict>,
    pub brokers: Vec<BrokerReport>,
    /// Live brokers that gave nothing in the last poll.
    pub unanswering: Vec<BrokerId>,
    pub control: ControlReport,
    pub reassignments: Option<ReassignmentReport>,
    pub canaries: BTreeMap<BrokerId, CanaryReport>,
    /// By topic.
    pub produce_delays: BTreeMap<Name, ProduceDelayReport>,
    pub unclean: UncleanReport,
    /// Renewed with each view of the cluster. Sorted by name, like the two lists below.
    pub topics: Arc<[TopicReport]>,
    /// Renewed with each poll.
    pub logs: Arc<[LogReport]>,
    pub groups: Arc<[GroupReport]>,
    /// The last poll as it was read, if the settings ask for it.
    pub observation: Option<Arc<Observation>>,
}

impl Report {
    pub fn log(&self, topic: &str) -> Option<&LogReport> {
        self.logs.binary_search_by(|log| (*log.topic).cmp(topic)).ok().map(|index| &self.logs[index])
    }

    pub fn group(&self, name: &str) -> Option<&GroupReport> {
        self.groups.binary_search_by(|group| (*group.name).cmp(name)).ok().map(|index| &self.groups[index])
    }

    pub fn broker(&self, id: BrokerId) -> Option<&BrokerReport> {
        self.brokers.iter().find(|broker| broker.id == id)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Poll {
    pub finished: Time,
    pub duration: Duration,
}

/// What a cluster condition is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// It held when it could last be checked, which is too long ago to alert on.
#[derive(Clone, Debug, PartialEq)]
pub struct LapsedVerdict {
    pub condition: ClusterCondition,
    pub subject: Subject,
    pub last_seen: Time,
}

#[derive(Clone, Debug, Default)]
pub struct TopicReport {
    pub name: Name,
    pub partitions: u32,
    pub under_replicated: u32,
    pub min_isr: Option<u32>,
    /// Absent if it depends on a minimum that is unknown.
    pub under_min_isr: Option<u32>,
    /// Those of them whose replicas are all in sync, and too few.
    pub short_of_replicas: u32,
    pub on_last_replica: u32,
    pub offline: u32,
}

#[derive(Clone, Debug)]
pub struct LogReport {
    pub topic: Name,
    pub written: Written,
    /// How long a last stable offset is known to have stood behind the end.
    pub open_transaction: Option<Duration>,
    pub retention: Option<Retention>,
    /// Of all its replicas.
    pub bytes: Option<u64>,
    pub partitions: Vec<LogOffsets>,
}
