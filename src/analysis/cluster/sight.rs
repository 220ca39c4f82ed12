//! What lagwatch cannot see at present, and the gaps in its watch.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::config::ClusterSettings;
use crate::model::ClusterCondition::{self, *};
use crate::model::{Collector, Time};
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

    /// Notes a finding. True if lagwatch was down or suspended before it.
    pub fn wake(&mut self, settings: &ClusterSettings, now: Time) -> bool {
        let moment = settings.poll.interval.max(settings.poll.isr_interval) * POLLS_PER_MOMENT;
        let was_down = self.stopped_at.take().is_some_and(|time| now - time > moment);
        let was_suspended = self.awake_at.replace(now).is_some_and(|time| now - time > longest_silence(settings));
        was_down || was_suspended
    }
}

/// A loop that works reports more often than this, even if each of its requests runs out of time.
pub fn longest_silence(settings: &ClusterSettings) -> Duration {
    settings.poll.interval * 6 + (settings.poll.isr_interval + settings.poll.request_timeout) * 3
}

pub fn only_source(condition: ClusterCondition) -> Option<Collector> {
    match condition {
        LogDirOffline | DiskFilling | ReassignmentStuck => Some(Collector::LogDirs),
        PartitionsUnderMinIsr => Some(Collector::TopicConfigs),
        TransactionHanging => Some(Collector::Transactions),
        _ => None,
    }
}
