//! Counts of durations, in the buckets that all of lagwatch's histograms share.

use std::collections::VecDeque;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// Not cumulative. The last is for what exceeds every bound.
    pub counts: [u64; Self::BOUNDS.len() + 1],
    pub sum: Duration,
    /// The last ten, newest first.
    pub recent: VecDeque<Duration>,
}

impl Histogram {
    /// In seconds.
    pub const BOUNDS: [f64; 16] =
        [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 5.0, 10.0, 30.0];

    pub fn record(&mut self, duration: Duration) {
        self.counts[Self::BOUNDS.partition_point(|&bound| bound < duration.as_secs_f64())] += 1;
        self.sum = self.sum.saturating_add(duration);
        self.recent.truncate(9);
        self.recent.push_front(duration);
    }

    /// Of the recent ones.
    pub fn median(&self) -> Option<Duration> {
        let mut recent = Vec::from(self.recent.clone());
        recent.sort_unstable();
        recent.get(recent.len() / 2).copied()
    }
}
