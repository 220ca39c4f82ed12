//! How far apart polls really are.

use std::time::Duration;

use crate::model::Time;

/// Less than this many intervals is the ordinary jitter of polling.
const JITTER: f64 = 1.5;

#[derive(Debug, Default)]
pub struct Spacing {
    last_poll: Option<Time>,
    last_two: [Duration; 2],
}

impl Spacing {
    pub fn record(&mut self, now: Time) {
        self.last_two = [now - self.last_poll.replace(now).unwrap_or(now), self.last_two[0]];
    }

    /// One long gap is a time of not looking. Two in a row are a poll that takes that long.
    pub fn interval(&self, setting: Duration) -> Duration {
        let usual = self.last_two[0].min(self.last_two[1]);
        if usual > setting.mul_f64(JITTER) { usual } else { setting }
    }
}
