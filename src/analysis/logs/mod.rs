//! Each partition's log as it grows at one end and shrinks at the other. All groups share this knowledge.

mod log;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::log::Log;
use self::log::Movement;
use super::tracker::Context;
use crate::model::{Detail, LogOffsets, LogReport, Name, Observation, Time, Topic};

/// How long a deleted topic is remembered, so that its re-creation is recognised.
const REMEMBER_DELETED: Duration = Duration::from_hours(24);

#[derive(Debug, Default)]
pub struct Logs {
    topics: BTreeMap<Name, TopicLogs>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TopicLogs {
    id: Option<u128>,
    /// Rises each time that the topic is created again, when all its offsets lose their meaning.
    pub incarnation: u32,
    deleted_at: Option<Time>,
    produced: u64,
    pub partitions: Vec<Log>,
}

impl Logs {
    pub fn update(&mut self, seen: &Observation, context: &mut Context<'_>) -> Vec<LogReport> {
        self.topics.retain(|name, logs| {
            seen.topology.topic(name).is_some()
                || context.now - *logs.deleted_at.get_or_insert(context.now) < REMEMBER_DELETED
        });
        let topics = seen.topology.topics.iter().zip(&seen.logs);
        topics
            .map(|(topic, offsets)| self.topics.entry(topic.name.clone()).or_default().update(topic, offsets, context))
            .collect()
    }

    /// Absent for a topic that does not exist now.
    pub fn get_mut(&mut self, topic: &str) -> Option<&mut TopicLogs> {
        self.topics.get_mut(topic).filter(|logs| logs.deleted_at.is_none())
    }
}

impl TopicLogs {
    pub fn produced(&self) -> u64 {
        self.produced
    }

    fn update(&mut self, topic: &Topic, offsets: &[LogOffsets], context: &mut Context<'_>) -> LogReport {
        if self.is_recreated(topic, offsets) {
            context.emit(Detail::TopicRecreated { topic: topic.name.clone() });
            *self = Self { incarnation: self.incarnation.wrapping_add(1), produced: self.produced, ..Self::default() };
        }
        self.id = topic.id.or(self.id);
        self.deleted_at = None;
        self.partitions.resize_with(offsets.len(), Log::default);

        for (partition, ((log, &offsets), listed)) in
            (0..).zip(self.partitions.iter_mut().zip(offsets).zip(&topic.partitions))
        {
            match log.update(offsets, listed.leader_epoch, context.now) {
                Movement::Grew(offsets) => self.produced = self.produced.saturating_add(offsets),
                Movement::Truncated { from_offset, to_offset } => {
                    context.emit(Detail::Truncation { topic: topic.name.clone(), partition, from_offset, to_offset });
                }
            }
        }
        let partitions = self.partitions.iter().map(Log::offsets).collect();
        LogReport { topic: topic.name.clone(), produced: self.produced, partitions }
    }

    fn is_recreated(&self, topic: &Topic, offsets: &[LogOffsets]) -> bool {
        if let (Some(old), Some(new)) = (self.id, topic.id) {
            return old != new;
        }
        // Without ids, a topic that comes back unchanged may only have been hidden from us.
        let shrank = topic.partitions.len() < self.partitions.len()
            || self
                .partitions
                .iter()
                .zip(offsets)
                .any(|(log, offsets)| offsets.end.is_some_and(|end| log.is_past(end)));
        self.deleted_at.is_some() && shrank
    }
}
