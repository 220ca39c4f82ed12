//! A group's policy, adjusted for its cadence.

use std::time::Duration;

use crate::config::Policy;

const DEFAULT_STALL: Duration = Duration::from_mins(10);

pub struct Limits<'a> {
    pub policy: &'a Policy,
    pub is_expected: bool,
    /// The part of its lag that is only the wait for its next move.
    pub cadence: Duration,
    pub interval: Duration,
    pub timescale: Timescale,
}

/// How long things take for this group. It is all that measuring its progress needs to know of the judge.
#[derive(Clone, Copy, Debug)]
pub struct Timescale {
    /// How long it may stand still with something to read.
    pub overdue_after: Duration,
    /// Over which trends and paces are measured.
    pub window: Duration,
}

impl<'a> Limits<'a> {
    pub(super) fn new(policy: &'a Policy, is_expected: bool, learned: Option<Duration>, interval: Duration) -> Self {
        let cadence = learned.unwrap_or_default().min(policy.stall_after.unwrap_or(Duration::MAX));
        let timescale = Timescale {
            overdue_after: policy.stall_after.unwrap_or(DEFAULT_STALL.max(cadence * 2)),
            window: policy.trend_window.max(cadence.max(interval) * 5),
        };
        Self { policy, is_expected, cadence, interval, timescale }
    }
}

impl Timescale {
    /// How long the group may stand still before it is taken to read nothing.
    pub fn patience(&self) -> Duration {
        (self.window / 2).min(self.overdue_after)
    }
}
