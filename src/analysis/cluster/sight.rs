//! What happens to verdicts and holds when lagwatch cannot see.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Cluster;
use crate::config::ClusterSettings;
use crate::model::ClusterCondition::{self, *};
use crate::model::{Collector, Outcome, Subject, Time};
use crate::stored;

/// A restart within this many polls breaks no hold.
const POLLS_PER_MOMENT: u32 = 3;

#[derive(Debug, Default)]
pub struct Sight {
    pub is_unreachable: bool,
    /// Those whose latest outcome was no success.
    pub failing: BTreeSet<Collector>,
    /// Of the latest finding.
    awake_at: Option<Time>,
    /// Until the first finding: when the last run last saw a fault.
    stopped_at: Option<Time>,
}

impl Sight {
    pub fn restore(faults: &[stored::Fault<stored::ClusterFault>]) -> Self {
        Self {
            is_unreachable: faults.iter().any(|fault| fault.key.condition == ClusterUnreachable),
            stopped_at: faults.iter().map(|fault| fault.last_seen).max(),
            ..Self::default()
        }
    }
}

/// A loop that works reports more often than this, even if each of its requests runs out of time.
pub fn longest_silence(settings: &ClusterSettings) -> Duration {
    settings.poll.interval * 6 + (settings.poll.isr_interval + settings.poll.request_timeout) * 3
}

impl Cluster {
    /// Call it before each finding. Holds start again if lagwatch itself was down or suspended.
    pub fn wake(&mut self, settings: &ClusterSettings, now: Time) {
        let moment = settings.poll.interval.max(settings.poll.isr_interval) * POLLS_PER_MOMENT;
        let was_down = self.sight.stopped_at.take().is_some_and(|time| now - time > moment);
        let was_suspended = self.sight.awake_at.replace(now).is_some_and(|time| now - time > longest_silence(settings));
        if was_down || was_suspended {
            self.faults.interrupt();
        }
    }

    /// Call it after each finding. No verdict waits for evidence that has been turned off.
    pub fn follow_collectors(&mut self, collectors: &BTreeMap<Collector, Outcome>, settings: &ClusterSettings) {
        let failing = collectors.iter().filter(|(_, outcome)| **outcome != Outcome::Success);
        self.sight.failing = failing.map(|(&collector, _)| collector).collect();
        let is_off = |collector| matches!(collectors.get(&collector), Some(Outcome::Unsupported(_)));
        self.faults.lapse_at_once(|(condition, subject)| match (condition, subject) {
            (CanaryFailing, _) => settings.canary.is_none(),
            (ProducerDelayed, Subject::Topic(topic)) => {
                !settings.produce_delay.iter().any(|probe| probe.topics.contains(topic))
            }
            _ => only_source(*condition).is_some_and(is_off),
        });
    }
}

fn only_source(condition: ClusterCondition) -> Option<Collector> {
    match condition {
        LogDirOffline | DiskFilling | ReassignmentStuck => Some(Collector::LogDirs),
        PartitionsUnderMinIsr => Some(Collector::TopicConfigs),
        TransactionHanging => Some(Collector::Transactions),
        _ => None,
    }
}
