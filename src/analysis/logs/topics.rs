//! The logs of each topic, and topics that are deleted or created again.

use std::collections::BTreeMap;
use std::time::Duration;

use super::log::{Log, Movement};
use crate::analysis::context::{Context, Moment};
use crate::model::{
    BrokerId, Detail, LogOffsets, LogReport, Name, Observation, Piece, Retention, Stability, Survey, Time, Topic,
    TopicSettings, Written,
};
use crate::stored;

/// How long a deleted topic is remembered, so that its re-creation is recognised.
const REMEMBER_DELETED: Duration = Duration::from_hours(24);

#[derive(Debug, Default)]
pub struct Logs {
    pub topics: BTreeMap<Name, TopicLogs>,
}

#[derive(Debug, Default)]
pub struct TopicLogs {
    pub(super) id: Option<u128>,
    /// Rises each time that the topic is created again, when all its offsets lose their meaning.
    pub incarnation: u32,
    deleted_at: Option<Time>,
    written: Written,
    pub settings: Option<TopicSettings>,
    pub partitions: Vec<Log>,
    /// Of all its replicas.
    bytes: Option<u64>,
    /// Whether a last stable offset has been read since this process started.
    knows_transactions: bool,
}

impl Logs {
    /// Adds what was written since the last poll to `by_leader`.
    pub fn update(
        &mut self,
        seen: &Observation,
        by_leader: &mut BTreeMap<BrokerId, Written>,
        context: &mut Context<'_>,
    ) -> Vec<LogReport> {
        self.topics.retain(|name, logs| {
            let kept = seen.topology.topic(name).is_some()
                || context.now - *logs.deleted_at.get_or_insert(context.now) < REMEMBER_DELETED;
            if !kept {
                context.save(Piece::Topic(name.clone()));
            }
            kept
        });
        let topics = seen.topology.topics.iter().zip(&seen.logs);
        topics
            .map(|(topic, offsets)| {
                self.topics.entry(topic.name.clone()).or_default().update(topic, offsets, by_leader, context)
            })
            .collect()
    }

    /// After the groups have said where they are.
    pub fn end_poll(&mut self, moment: Moment) {
        self.topics.values_mut().flat_map(|logs| &mut logs.partitions).for_each(|log| log.end_poll(moment));
    }

    /// What the survey could not read keeps its last value.
    pub fn learn(&mut self, survey: &Survey, now: Time) {
        let topics = &survey.topology.topics;
        for &(topic, settings) in &survey.settings {
            self.topics.entry(topics[topic].name.clone()).or_default().settings = Some(settings);
        }
        for (topic, partitions) in topics.iter().zip(&survey.partitions) {
            let logs = self.topics.entry(topic.name.clone()).or_default();
            logs.partitions.resize_with(logs.partitions.len().max(partitions.len()), Log::default);
            logs.partitions.iter_mut().zip(partitions).for_each(|(log, &surveyed)| log.learn(surveyed, now));
            logs.knows_transactions |= partitions.iter().any(|surveyed| surveyed.stability != Stability::Unknown);
        }
        if !survey.disks.is_empty() && survey.disks.len() == survey.topology.brokers.len() {
            let mut sizes = vec![None; topics.len()];
            for replica in survey.disks.iter().flat_map(|(_, dirs)| dirs).flat_map(|dir| &dir.replicas) {
                sizes[replica.topic] = Some(replica.bytes.saturating_add(sizes[replica.topic].unwrap_or(0)));
            }
            for (topic, bytes) in topics.iter().zip(sizes) {
                self.topics.entry(topic.name.clone()).or_default().bytes = bytes;
            }
        }
    }

    pub fn min_isr(&self, topic: &str) -> Option<u32> {
        self.topics.get(topic)?.settings?.min_isr
    }

    /// Whether the topic has lately gone from view.
    pub fn is_missed(&self, topic: &str) -> bool {
        self.topics.get(topic).is_some_and(|logs| logs.deleted_at.is_some())
    }

    /// Absent for a topic that does not exist now.
    pub fn get_mut(&mut self, topic: &str) -> Option<&mut TopicLogs> {
        self.topics.get_mut(topic).filter(|logs| logs.deleted_at.is_none())
    }
}

impl TopicLogs {
    pub fn produced(&self) -> u64 {
        self.written.offsets
    }

    pub fn retention(&self) -> Option<Retention> {
        self.settings.map(|settings| settings.retention)
    }

    fn update(
        &mut self,
        topic: &Topic,
        offsets: &[LogOffsets],
        by_leader: &mut BTreeMap<BrokerId, Written>,
        context: &mut Context<'_>,
    ) -> LogReport {
        if self.is_recreated(topic, offsets) {
            context.emit(Detail::TopicRecreated { topic: topic.name.clone() });
            context.save(Piece::Topic(topic.name.clone()));
            self.incarnation = self.incarnation.wrapping_add(1);
            self.partitions.clear();
        }
        self.id = topic.id.or(self.id);
        self.deleted_at = None;
        self.partitions.resize_with(offsets.len(), Log::default);

        for (partition, ((log, &offsets), listed)) in
            (0..).zip(self.partitions.iter_mut().zip(offsets).zip(&topic.partitions))
        {
            match log.update(offsets, listed.leader_epoch, context.moment()) {
                Movement::Grew(offsets) => {
                    let estimated_bytes =
                        log.bytes_per_offset.map(|density| (f64::from(density) * offsets as f64).round());
                    self.written.add(Written { offsets, estimated_bytes });
                    if let Some(leader) = listed.leader.filter(|_| offsets > 0) {
                        by_leader.entry(leader).or_default().add(Written { offsets, estimated_bytes });
                    }
                }
                Movement::Truncated { from_offset, to_offset } => {
                    context.emit(Detail::Truncation { topic: topic.name.clone(), partition, from_offset, to_offset });
                    context.save(Piece::Topic(topic.name.clone()));
                }
            }
        }
        let partitions = self.partitions.iter().map(Log::offsets).collect();
        LogReport {
            topic: topic.name.clone(),
            written: self.written,
            open_transaction: self.partitions.iter().map(Log::held_for).max().filter(|_| self.knows_transactions),
            retention: self.retention(),
            bytes: self.bytes,
            partitions,
        }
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
                .any(|(log, offsets)| offsets.end().is_some_and(|end| log.is_past(end)));
        self.deleted_at.is_some() && shrank
    }

    pub fn save(&self) -> stored::Topic {
        let settings = |TopicSettings { retention, tiered, min_isr }| stored::TopicSettings {
            retention_ms: retention.time.map(|time| time.as_millis().try_into().unwrap_or(u64::MAX)),
            retention_bytes: retention.bytes,
            tiered,
            min_isr,
        };
        stored::Topic {
            id: self.id,
            incarnation: self.incarnation,
            deleted_at: self.deleted_at,
            written: self.written.into(),
            settings: self.settings.map(settings),
            partitions: self.partitions.iter().map(Log::save).collect(),
        }
    }

    pub fn restore(
        stored::Topic { id, incarnation, deleted_at, written, settings, partitions }: stored::Topic,
    ) -> Self {
        let settings = settings.map(|stored::TopicSettings { retention_ms, retention_bytes, tiered, min_isr }| {
            let retention = Retention { time: retention_ms.map(Duration::from_millis), bytes: retention_bytes };
            TopicSettings { retention, tiered, min_isr }
        });
        let partitions = partitions.into_iter().map(Log::restore).collect();
        Self { id, incarnation, deleted_at, written: written.into(), settings, partitions, ..Self::default() }
    }
}
