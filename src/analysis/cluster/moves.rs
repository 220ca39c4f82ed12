//! Reassignments. A replica that one is still filling is not out of sync, and its arrival is no expand.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use crate::analysis::context::Context;
use crate::model::{BrokerId, Brokers, Detail, Name, PartitionSample, ReassignmentReport, Survey, Time, Topology};
use crate::stored;

#[derive(Debug, Default)]
pub struct Moves {
    /// The replicas that have yet to join each partition's ISR.
    adding: BTreeMap<(Name, usize), Vec<BrokerId>>,
    /// Absent until the present set of moves has been measured.
    remainder: Option<Remainder>,
    started: PartitionSample,
}

#[derive(Clone, Copy, Debug)]
struct Remainder {
    bytes: u64,
    measured_at: Time,
    /// By how many bytes a second it falls, smoothed.
    rate: Option<f64>,
    /// The least that has been left so far, and when. A move that writers outpace never gets below it.
    least: (u64, Time),
}

impl Moves {
    pub fn add(&mut self, topic: &Name, partition: usize, broker: BrokerId) {
        let adding = self.adding.entry((topic.clone(), partition)).or_insert_with(|| {
            self.started.add(topic, partition as i32);
            Vec::new()
        });
        if !adding.contains(&broker) {
            adding.push(broker);
            self.remainder = None;
        }
    }

    pub fn adding(&self, topic: &Name, partition: usize) -> &[BrokerId] {
        self.adding.get(&(topic.clone(), partition)).map_or(&[], Vec::as_slice)
    }

    /// After the view's new replicas have been added.
    pub fn follow(&mut self, view: &Topology, context: &mut Context<'_>) {
        let (mut affected, mut cancelled) = (PartitionSample::default(), 0);
        self.adding.retain(|(topic, number), adding| {
            let partition = view.partition(topic, *number);
            let has_arrived =
                partition.is_some_and(|partition| adding.iter().any(|broker| partition.isr.contains(broker)));
            let outsiders: Brokers = partition.into_iter().flat_map(|partition| partition.outsiders()).collect();
            adding.retain(|broker| outsiders.contains(broker));
            if adding.is_empty() {
                affected.add(topic, *number as i32);
                cancelled += u64::from(!has_arrived);
            }
            !adding.is_empty()
        });
        if self.started.partitions > 0 {
            context.emit(Detail::ReassignmentStarted(std::mem::take(&mut self.started)));
        }
        if affected.partitions > 0 {
            self.remainder.iter_mut().for_each(|remainder| remainder.least.1 = context.now);
            context.emit(Detail::ReassignmentFinished { cancelled, affected });
        }
    }

    pub fn measure(&mut self, survey: &Survey, now: Time) {
        let (last, bytes) = (self.remainder.take(), self.bytes_left(survey));
        self.remainder = bytes.map(|bytes| {
            let last = last.filter(|last| last.measured_at < now);
            let rate = last.map(|last| {
                let rate = (last.bytes as f64 - bytes as f64) / now.seconds_after(last.measured_at);
                last.rate.unwrap_or(rate).midpoint(rate)
            });
            let least = last.map(|last| last.least).filter(|&(least, _)| least <= bytes).unwrap_or((bytes, now));
            Remainder { bytes, measured_at: now, rate, least }
        });
    }

    pub fn is_stuck(&self, after: Duration) -> Option<bool> {
        if self.adding.is_empty() {
            return Some(false);
        }
        self.remainder.map(|remainder| remainder.measured_at - remainder.least.1 >= after)
    }

    pub fn report(&self) -> ReassignmentReport {
        if self.adding.is_empty() {
            return ReassignmentReport { partitions: 0, remaining_bytes: Some(0), remaining_seconds: Some(0.0) };
        }
        let seconds = |Remainder { bytes, rate, .. }| {
            rate.map(|rate| if rate > 0.0 { bytes as f64 / rate } else { f64::INFINITY })
        };
        ReassignmentReport {
            partitions: self.adding.len(),
            remaining_bytes: self.remainder.map(|remainder| remainder.bytes),
            remaining_seconds: self.remainder.and_then(seconds),
        }
    }

    /// Absent if a live broker that takes part did not give its sizes. One that is down has copied nothing.
    fn bytes_left(&self, survey: &Survey) -> Option<u64> {
        self.adding.first_key_value()?;
        let (view, mut sizes) = (&survey.topology, HashMap::new());
        for (broker, dirs) in &survey.disks {
            for replica in dirs.iter().flat_map(|dir| &dir.replicas) {
                if !self.adding(&view.topics[replica.topic].name, replica.partition).is_empty() {
                    sizes.insert((replica.topic, replica.partition, *broker), replica.bytes);
                }
            }
        }
        let is_accounted_for =
            |broker| view.broker(broker).is_none() || survey.disks.iter().any(|(id, _)| *id == broker);
        let mut left = 0u64;
        for ((name, number), adding) in &self.adding {
            let size = |broker| sizes.get(&(view.topic_index(name)?, *number, broker)).copied();
            let whole = size(view.partition(name, *number)?.leader?)?;
            for &broker in adding {
                let copied = size(broker).or(is_accounted_for(broker).then_some(0))?;
                left = left.saturating_add(whole.saturating_sub(copied));
            }
        }
        Some(left)
    }

    pub fn save(&self) -> stored::Moves {
        let adding = self.adding.clone().into_iter();
        stored::Moves {
            adding: adding.map(|((topic, partition), brokers)| stored::Move { topic, partition, brokers }).collect(),
            remainder: self.remainder.map(|Remainder { bytes, measured_at, rate, least: (least_bytes, least_at) }| {
                stored::Remainder { bytes, measured_at, rate, least_bytes, least_at }
            }),
        }
    }

    pub fn restore(stored::Moves { adding, remainder }: stored::Moves) -> Self {
        Self {
            adding: adding.into_iter().map(|own| ((own.topic, own.partition), own.brokers)).collect(),
            remainder: remainder.map(|stored::Remainder { bytes, measured_at, rate, least_bytes, least_at }| {
                Remainder { bytes, measured_at, rate, least: (least_bytes, least_at) }
            }),
            started: PartitionSample::default(),
        }
    }
}
