//! Each topic's minimum ISR, and topics that have fewer replicas than that.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::context::Context;
use crate::analysis::logs::Logs;
use crate::model::{BrokerId, Collector, LogReport, Name, Survey, TopicReport};
use crate::stored;

/// A minimum that this many surveys in a row could not read may have been changed.
const MAX_MISSES: u8 = 5;

#[derive(Debug, Default)]
pub struct Minimums {
    misses: BTreeMap<Name, u8>,
    /// Whether each broker lowers the minimum to a partition's number of replicas.
    caps: BTreeMap<BrokerId, bool>,
    /// The topics that have been seen with enough replicas.
    sound: BTreeSet<Name>,
    /// Those that have too few.
    short: BTreeMap<Name, Shortage>,
}

#[derive(Clone, Copy, Debug)]
struct Shortage {
    /// The sum of its end offsets when this began, or 0 if that was not seen.
    ends: u64,
    /// Then its producers do not ask for `acks=all`.
    is_written: bool,
}

impl Minimums {
    pub fn learn(&mut self, survey: &Survey) {
        let topics = &survey.topology.topics;
        self.caps.extend(survey.caps_min_isr.iter().copied());
        if survey.is_whole {
            let missed = |name: &Name| (name.clone(), self.misses.get(name).unwrap_or(&0).saturating_add(1));
            self.misses = topics.iter().map(|topic| missed(&topic.name)).collect();
        }
        survey.settings.iter().for_each(|&(topic, _)| _ = self.misses.remove(&topics[topic].name));
    }

    pub fn of(&self, topic: &str, logs: &Logs, context: &Context<'_>) -> Option<u32> {
        let is_skipped = context.settings.skip.contains(&Collector::TopicConfigs);
        logs.min_isr(topic).filter(|_| !is_skipped && self.misses.get(topic).is_none_or(|&count| count < MAX_MISSES))
    }

    /// Whether a partition whose replicas are all in sync refuses `acks=all`.
    pub fn is_short(&self, topic: &str, minimum: Option<u32>, replicas: u32, leader: BrokerId) -> Option<bool> {
        match minimum {
            Some(minimum) if replicas < minimum => self.caps.get(&leader).map(|caps| !caps),
            None if self.short.get(topic).is_some_and(|shortage| !shortage.is_written) => None,
            _ => Some(false),
        }
    }

    /// `reports` are sorted by name.
    pub fn follow_writes(&mut self, topics: &[TopicReport], reports: &[LogReport]) {
        let log = |name: &Name| reports.binary_search_by(|log| log.topic.cmp(name)).ok().map(|index| &reports[index]);
        self.sound.retain(|name| log(name).is_some());
        self.short.retain(|name, _| log(name).is_some());
        for topic in topics.iter().filter(|topic| topic.under_min_isr.is_some()) {
            if topic.short_of_replicas > 0 {
                let Some(ends) = log(&topic.name).and_then(sum_of_ends) else { continue };
                let first = if self.sound.remove(&topic.name) { ends } else { 0 };
                let shortage =
                    self.short.entry(topic.name.clone()).or_insert(Shortage { ends: first, is_written: false });
                shortage.is_written |= ends > shortage.ends;
            } else if topic.offline == 0 && topic.min_isr.is_some() {
                self.short.remove(&topic.name);
                self.sound.insert(topic.name.clone());
            }
        }
    }

    /// Whether it is worth a page. Too few replicas is not, on a topic that takes writes all the same.
    pub fn is_failing(&self, topic: &TopicReport) -> Option<bool> {
        match (topic.under_min_isr?, topic.short_of_replicas) {
            (under, short) if under > short => Some(true),
            (_, 0) => Some(false),
            _ => self.short.get(&topic.name).map(|shortage| !shortage.is_written),
        }
    }

    pub fn save(&self) -> Vec<stored::Shortage> {
        let shortage = |(topic, &Shortage { ends, is_written }): (&Name, _)| stored::Shortage {
            topic: topic.clone(),
            ends,
            is_written,
        };
        self.short.iter().map(shortage).collect()
    }

    pub fn restore(stored: Vec<stored::Shortage>) -> Self {
        let shortage = |stored::Shortage { topic, ends, is_written }| (topic, Shortage { ends, is_written });
        Self { short: stored.into_iter().map(shortage).collect(), ..Self::default() }
    }
}

fn sum_of_ends(log: &LogReport) -> Option<u64> {
    log.partitions.iter().try_fold(0u64, |sum, offsets| Some(sum.saturating_add(offsets.end()?.try_into().ok()?)))
}
