//! The conditions of one group on one topic.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::tally::Signs;
use crate::analysis::faults::Faults;
use crate::model::GroupCondition::{self, *};
use crate::model::{GroupVerdict, Time};

/// A group without members that has stood still for this long is taken to be retired.
const RETIRED_AFTER: Duration = Duration::from_hours(6);
/// Segments can outlive their deadline by days, and a retired group must not page for all of them.
const RETIRED_PAGES_FOR: Duration = Duration::from_hours(3);
/// A lag condition lifts below this share of its threshold.
const RELEASE: f64 = 0.9;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Verdicts {
    pub faults: Faults<GroupCondition>,
    /// Whether its lag has ever been within `max_lag`. Until then it is still on its way in.
    pub has_been_close: bool,
    imminent_since: Option<Time>,
}

/// What is known of the group on the topic, beyond the signs on its partitions.
pub struct Standing {
    pub is_alive: bool,
    pub is_expected: bool,
    pub growing: Option<bool>,
    pub reset: bool,
    pub lost: bool,
}

impl Verdicts {
    pub fn judge(&mut self, signs: &Signs, standing: &Standing, limits: &Limits<'_>, now: Time) {
        let is_idle = !signs.active && !signs.stalled;
        let is_retired = is_idle
            && !standing.is_expected
            && signs.shortest_stop.is_some_and(|stop| stop >= RETIRED_AFTER.max(limits.overdue_after * 2));
        let [behind, far_behind] = self.judge_lag(signs, is_retired, limits);
        let mut observe = |condition, present: Option<bool>| {
            let allowed = standing.is_alive || matches!(condition, Dormant | Reset);
            self.faults.observe(condition, if allowed { present } else { Some(false) }, Duration::ZERO, now);
        };
        observe(Dormant, Some(!standing.is_alive));
        observe(Behind, behind);
        observe(FarBehind, far_behind);
        observe(Growing, standing.growing);
        observe(Stalled, unless_hidden(signs.stalled, signs.unread));
        observe(Stopped, unless_hidden(signs.stopped, signs.unread));
        observe(Reset, Some(standing.reset));
        observe(Lost, Some(standing.lost));

        let is_too_late = signs.overdue_and_expired && !signs.active;
        if signs.active {
            self.imminent_since = None;
        }
        let has_paged = signs.loss_imminent && now - *self.imminent_since.get_or_insert(now) >= RETIRED_PAGES_FOR;
        let may_page = standing.is_alive && !(is_retired && has_paged);
        let forecasts = [(LossAhead, signs.loss_ahead, 0.25, true), (LossImminent, signs.loss_imminent, 0.5, may_page)];
        for (condition, present, needs_used, allowed) in forecasts {
            let present = unless_hidden(present, signs.unread || signs.unforecast);
            if is_too_late || !allowed {
                self.faults.observe(condition, Some(false), Duration::ZERO, now);
            } else if signs.used >= needs_used {
                // A pace wavers from one window to the next. The share that is used does not.
                self.faults.observe_lingering(condition, present, limits.window / 2, now);
            } else {
                self.faults.observe(condition, present, Duration::ZERO, now);
            }
        }
    }

    pub fn list(&self) -> Vec<GroupVerdict> {
        self.faults.verdicts().map(|(&condition, since)| GroupVerdict { condition, since }).collect()
    }

    fn judge_lag(&mut self, signs: &Signs, is_retired: bool, limits: &Limits<'_>) -> [Option<bool>; 2] {
        let is_hidden = signs.unread || signs.undated;
        let exceeds = |condition, wait: f64, threshold: Duration| {
            let share = if self.faults.holds(&condition) { RELEASE } else { 1.0 };
            unless_hidden(wait > threshold.as_secs_f64() * share + limits.cadence.as_secs_f64(), is_hidden)
        };
        let behind = exceeds(Behind, signs.wait, limits.policy.max_lag);
        let wait = if self.has_been_close { signs.wait } else { signs.wait_without_gain };
        let far_behind = if is_retired { Some(false) } else { exceeds(FarBehind, wait, limits.policy.critical_lag()) };
        self.has_been_close |= behind == Some(false) && !signs.falling_short && !signs.unstarted;
        [behind, far_behind]
    }
}

/// A sign that is absent proves nothing while part of the picture is hidden.
fn unless_hidden(sign: bool, is_hidden: bool) -> Option<bool> {
    (sign || !is_hidden).then_some(sign)
}
