//! How long each broker leaves a trivial request waiting.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{BrokerId, Histogram, Probe, Time};

const FEWEST_PROBES: usize = 5;

#[derive(Debug, Default)]
pub struct Delays {
    pub brokers: BTreeMap<BrokerId, Histogram>,
    probed_at: BTreeMap<BrokerId, Time>,
}

impl Delays {
    pub fn record(&mut self, probe: Probe, now: Time) {
        self.brokers.entry(probe.broker).or_default().record(probe.delay);
        self.probed_at.insert(probe.broker, now);
    }

    pub fn forget_silent(&mut self, silence: Duration, now: Time) {
        self.probed_at.retain(|_, probed_at| now - *probed_at <= silence);
        let silent = self.brokers.iter_mut().filter(|(broker, _)| !self.probed_at.contains_key(broker));
        silent.for_each(|(_, delays)| delays.recent.clear());
    }

    /// It takes half of the recent probes to become slow, and a quarter to stay so. One pause of the JVM is neither.
    pub fn is_slow(&self, broker: BrokerId, threshold: Duration, was_slow: bool) -> Option<bool> {
        let recent = &self.brokers.get(&broker).filter(|delays| delays.recent.len() >= FEWEST_PROBES)?.recent;
        let slow = recent.iter().filter(|&&delay| delay > threshold).count();
        Some(slow * if was_slow { 4 } else { 2 } >= recent.len())
    }
}
