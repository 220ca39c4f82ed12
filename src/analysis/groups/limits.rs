//! A group's policy, adjusted for its cadence.

use std::time::Duration;

use crate::config::Policy;

const DEFAULT_STALL: Duration = Duration::from_mins(10);

pub struct Limits<'a> {
    pub policy: &'a Policy,
    /// The part of its lag that is only the wait for its next commit.
    pub cadence: Duration,
    pub overdue_after: Duration,
    /// Over which trends and paces are measured.
    pub window: Duration,
}

impl<'a> Limits<'a> {
    pub fn new(policy: &'a Policy, learned: Option<Duration>, interval: Duration) -> Self {
        let cadence = learned.unwrap_or_default().min(policy.stall_after.unwrap_or(Duration::MAX));
        Self {
            policy,
            cadence,
            overdue_after: policy.stall_after.unwrap_or(DEFAULT_STALL.max(cadence * 2)),
            window: policy.trend_window.max(cadence.max(interval) * 5),
        }
    }

    /// How long a commit may stand before its group is taken to read nothing.
    pub fn patience(&self) -> Duration {
        (self.window / 2).min(self.overdue_after)
    }
}
