//! What changes slowly, and is asked about once a minute: topics' settings, brokers' disks and open transactions.

use std::sync::Arc;
use std::time::Duration;

use super::{BrokerId, Collector, Offset, Outcome, Topology};

#[derive(Debug, Default)]
pub struct Survey {
    /// Topic indices refer to it.
    pub topology: Arc<Topology>,
    /// False if only the settings of new topics were asked for.
    pub is_whole: bool,
    pub settings: Vec<(usize, TopicSettings)>,
    /// How long the brokers keep an idle group's commits.
    pub offsets_retention: Option<Duration>,
    /// Whether each broker lowers a minimum ISR to the number of replicas. Asked only while some topic has too few.
    pub caps_min_isr: Vec<(BrokerId, bool)>,
    /// Of the brokers that answered.
    pub disks: Vec<(BrokerId, Vec<LogDir>)>,
    /// By topic and partition.
    pub partitions: Vec<Vec<Surveyed>>,
    pub collectors: Vec<(Collector, Outcome)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TopicSettings {
    pub retention: Retention,
    /// Older segments are in remote storage, and only the rest is on the brokers' disks.
    pub tiered: bool,
    pub min_isr: Option<u32>,
}

/// The limits that delete records. Both are absent on a topic that is unlimited, or only compacted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Retention {
    pub time: Option<Duration>,
    /// For each partition.
    pub bytes: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct LogDir {
    pub path: String,
    pub offline: bool,
    /// Of its file system.
    pub space: Option<Space>,
    /// Of all its replicas, watched or not.
    pub bytes: u64,
    pub replicas: Vec<ReplicaSize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub capacity: u64,
    pub free: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct ReplicaSize {
    pub topic: usize,
    pub partition: usize,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Surveyed {
    pub bytes_per_offset: Option<f32>,
    pub stability: Stability,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stability {
    #[default]
    Unknown,
    Stable,
    /// The last stable offset, which is below the end.
    OpenAt(Offset),
}
