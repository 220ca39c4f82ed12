//! A group's policy, and the times that follow from it.

use std::time::Duration;

use crate::config::Policy;

/// How long a group may stand still with something to read, unless its routine or its policy says otherwise.
pub const DEFAULT_STALL: Duration = Duration::from_mins(10);
/// A group that pages for having stopped is taken to be retired after this much longer.
pub const PAGES_FOR: Duration = Duration::from_hours(5);

pub struct Limits<'a> {
    pub policy: &'a Policy,
    pub is_expected: bool,
    /// The part of its lag that is only the wait for its next move, as a promise counts it.
    pub cadence: Duration,
    pub interval: Duration,
    pub timescale: Timescale,
}

/// How long things take for this group. It is all that measuring its progress needs to know of thresholds.
#[derive(Clone, Copy, Debug)]
pub struct Timescale {
    /// After standing this long, it cannot be assumed to be reading ahead of its position.
    pub overdue_after: Duration,
    /// Over which trends and paces are measured.
    pub window: Duration,
    /// Whether it was overdue at the last poll, so that its usual pace says nothing.
    pub is_late: bool,
}

impl Limits<'_> {
    /// Whether the user has said anything to show that this group matters.
    pub fn is_promised(&self) -> bool {
        self.is_expected || self.policy.promises.any_threshold
    }
}

impl Timescale {
    /// How long the group may stand still before it is taken to read nothing.
    pub fn patience(&self) -> Duration {
        (self.window / 2).min(self.overdue_after)
    }
}

/// A sign that is absent proves nothing while part of the picture is hidden.
pub fn unless_hidden(sign: bool, is_hidden: bool) -> Option<bool> {
    (sign || !is_hidden).then_some(sign)
}
