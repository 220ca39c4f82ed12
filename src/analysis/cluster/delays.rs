//! How long each broker leaves a trivial request waiting.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::model::{BrokerId, Histogram, Probe};

const RECENT_PROBES: usize = 10;

#[derive(Debug, Default)]
pub struct Delays {
    brokers: BTreeMap<BrokerId, (Histogram, VecDeque<Duration>)>,
}

impl Delays {
    pub fn record(&mut self, probe: Probe) {
        let (histogram, recent) = self.brokers.entry(probe.broker).or_default();
        histogram.record(probe.delay);
        recent.push_front(probe.delay);
        recent.truncate(RECENT_PROBES);
    }

    pub fn histogram(&self, broker: BrokerId) -> Option<Histogram> {
        self.brokers.get(&broker).map(|(histogram, _)| histogram.clone())
    }

    pub fn median(&self, broker: BrokerId) -> Option<Duration> {
        let mut recent = Vec::from(self.brokers.get(&broker)?.1.clone());
        recent.sort_unstable();
        recent.get(recent.len() / 2).copied()
    }

    /// It takes half of the probes to become slow, and a quarter to stay so. One pause of the JVM is neither.
    pub fn is_slow(&self, broker: BrokerId, threshold: Duration, was_slow: bool) -> Option<bool> {
        let (_, recent) = self.brokers.get(&broker).filter(|(_, recent)| recent.len() >= RECENT_PROBES / 2)?;
        let slow = recent.iter().filter(|&&delay| delay > threshold).count();
        Some(slow * if was_slow { 4 } else { 2 } >= recent.len())
    }
}
