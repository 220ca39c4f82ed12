//! What a simulated cluster holds. Offsets are functions of the time, so five million commits take no room.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::workload::seconds_ago;

pub const OFFSETS_TOPIC: &str = "__consumer_offsets";

pub struct World {
    /// They are numbered from 1.
    pub brokers: i32,
    pub topics: BTreeMap<String, Topic>,
    pub groups: BTreeMap<String, Group>,
    /// Added to each answer.
    pub delay: Duration,
    /// Simulated seconds to a real one.
    pub speed: u32,
    pub began: (Instant, i64),
}

/// Its partitions are all written alike, and nothing is deleted from them.
#[derive(Clone, Debug)]
pub struct Topic {
    pub id: u128,
    pub partitions: i32,
    pub replicas: i32,
    /// The leader of partition 0. Later partitions and further replicas go round the brokers.
    pub first_leader: i32,
    /// In milliseconds: the timestamp of offset 0, and the time between two records.
    pub born: i64,
    pub spacing: i64,
    /// Where writing stops.
    pub last_end: i64,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub topic: String,
    /// They share the partitions in turn.
    pub members: i32,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug)]
pub enum Reading {
    StoppedAt(i64),
    /// Has committed what was written this many milliseconds ago.
    Behind(i64),
}

impl World {
    pub fn new(brokers: i32, coordinators: i32) -> Self {
        let offsets = Topic {
            id: 1,
            partitions: coordinators,
            replicas: brokers.min(3),
            first_leader: 1,
            born: 0,
            spacing: 1,
            last_end: 0,
        };
        Self {
            brokers,
            topics: [(OFFSETS_TOPIC.to_owned(), offsets)].into(),
            groups: BTreeMap::new(),
            delay: Duration::ZERO,
            speed: 1,
            began: (Instant::now(), seconds_ago(0)),
        }
    }

    /// Milliseconds since the epoch.
    pub fn now(&self) -> i64 {
        self.began.1 + (self.began.0.elapsed() * self.speed).as_millis() as i64
    }

    /// The leader first.
    pub fn replicas(&self, topic: &Topic, partition: i32) -> impl Iterator<Item = i32> + use<> {
        let (first, brokers) = (topic.first_leader - 1 + partition, self.brokers);
        (first..first + topic.replicas).map(move |place| place % brokers + 1)
    }

    /// By the rule that Kafka uses.
    pub fn coordinator(&self, group: &str) -> Option<i32> {
        let offsets = &self.topics[OFFSETS_TOPIC];
        let hash = group.bytes().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        self.replicas(offsets, hash.checked_abs().unwrap_or(0) % offsets.partitions).next()
    }
}

impl Topic {
    pub fn end(&self, now: i64) -> i64 {
        ((now - self.born).div_euclid(self.spacing) + 1).clamp(0, self.last_end)
    }

    pub fn timestamp(&self, offset: i64) -> i64 {
        self.born + offset * self.spacing
    }
}

impl Reading {
    pub fn commit(self, topic: &Topic, now: i64) -> i64 {
        match self {
            Self::StoppedAt(offset) => offset,
            Self::Behind(millis) => topic.end(now - millis),
        }
    }
}
