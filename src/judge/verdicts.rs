//! The conditions of one group on one topic.

use std::convert::identity;
use std::time::Duration;

use super::faults::Faults;
use super::limits::Limits;
use super::progress::TopicProgress;
use super::signs::Signs;
use crate::model::GroupCondition::{self, *};
use crate::model::{GroupVerdict, Time};
use crate::stored;

/// A group without members that has stood still for this long is taken to be retired.
const RETIRED_AFTER: Duration = Duration::from_hours(6);
/// Records can outlive their deadline by days, and a retired group must not page for all of them.
const RETIRED_PAGES_FOR: Duration = Duration::from_hours(3);
/// A lag condition lifts below this share of its threshold.
const RELEASE: f64 = 0.9;

#[derive(Debug)]
pub struct Verdicts {
    pub faults: Faults<GroupCondition>,
    /// Whether it has ever shown life.
    is_alive: bool,
    approach: Approach,
    imminent_since: Option<Time>,
}

/// Until its lag has been within `max_lag`, a group is still on its way in.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Approach {
    /// It began while lagwatch watched.
    Newcomer,
    NotYetClose,
    HasBeenClose,
}

impl Verdicts {
    pub fn new(is_new: bool) -> Self {
        let approach = if is_new { Approach::Newcomer } else { Approach::NotYetClose };
        Self { faults: Faults::default(), is_alive: false, approach, imminent_since: None }
    }

    pub fn is_newcomer(&self) -> bool {
        self.approach == Approach::Newcomer
    }

    pub fn judge(
        &mut self,
        progress: &TopicProgress<'_>,
        signs: &Signs,
        growing: Option<bool>,
        limits: &Limits<'_>,
        now: Time,
    ) {
        self.is_alive |= progress.shows_life;
        let is_alive = self.is_alive || limits.is_expected;
        let is_idle = !signs.active && signs.stalled.is_none();
        let is_retired = is_idle
            && !limits.is_expected
            && signs.shortest_stop.is_some_and(|stop| stop >= RETIRED_AFTER.max(limits.timescale.overdue_after * 2));
        let [behind, far_behind] = self.judge_lag(signs, is_retired, limits);
        let if_alive = |present| if is_alive { present } else { Some(false) };
        for (condition, present) in [
            (Dormant, Some(!is_alive)),
            (Reset, Some(progress.was_reset)),
            (Behind, if_alive(behind)),
            (FarBehind, if_alive(far_behind)),
            (Growing, if_alive(growing)),
            (Stalled, if_alive(unless_hidden(signs.stalled.is_some(), signs.unknown))),
            (Stopped, if_alive(unless_hidden(signs.stopped.is_some(), signs.unknown))),
            (Lost, if_alive(Some(progress.has_lost))),
        ] {
            self.faults.observe(condition, present, Duration::ZERO, now);
        }

        let is_too_late = signs.overdue_and_overtaken && !signs.active;
        if signs.active {
            self.imminent_since = None;
        }
        let has_paged = signs.loss_imminent && now - *self.imminent_since.get_or_insert(now) >= RETIRED_PAGES_FOR;
        let may_page = is_alive && !(is_retired && has_paged);
        let forecasts = [(LossAhead, signs.loss_ahead, 0.25, true), (LossImminent, signs.loss_imminent, 0.5, may_page)];
        for (condition, present, needs_used, allowed) in forecasts {
            let present = unless_hidden(present, signs.unknown || signs.unforecast);
            if is_too_late || !allowed {
                self.faults.observe(condition, Some(false), Duration::ZERO, now);
            } else if signs.used >= needs_used {
                // A pace wavers from one window to the next. The share that is used does not.
                self.faults.observe_lingering(condition, present, limits.timescale.window / 2, now);
            } else {
                self.faults.observe(condition, present, Duration::ZERO, now);
            }
        }
    }

    pub fn list(&self) -> Vec<GroupVerdict> {
        self.faults.verdicts().map(|(&condition, since)| GroupVerdict { condition, since }).collect()
    }

    fn judge_lag(&mut self, signs: &Signs, is_retired: bool, limits: &Limits<'_>) -> [Option<bool>; 2] {
        let is_hidden = signs.unknown || signs.undated;
        let exceeds = |condition, age: f64, threshold: Duration| {
            let share = if self.faults.holds(&condition) { RELEASE } else { 1.0 };
            unless_hidden(age > threshold.as_secs_f64() * share + limits.cadence.as_secs_f64(), is_hidden)
        };
        let behind = exceeds(Behind, signs.age, limits.policy.max_lag);
        let age = if self.approach == Approach::HasBeenClose { signs.age } else { signs.age_without_gain };
        let far_behind = if is_retired { Some(false) } else { exceeds(FarBehind, age, limits.policy.critical_lag()) };
        if behind == Some(false) && !signs.falling_short && !signs.unstarted {
            self.approach = Approach::HasBeenClose;
        }
        [behind, far_behind]
    }

    pub fn save(&self) -> stored::Judge {
        let approach = match self.approach {
            Approach::Newcomer => stored::Approach::Newcomer,
            Approach::NotYetClose => stored::Approach::NotYetClose,
            Approach::HasBeenClose => stored::Approach::HasBeenClose,
        };
        let (is_alive, imminent_since) = (self.is_alive, self.imminent_since);
        stored::Judge { is_alive, approach, faults: self.faults.save(|&key| key), imminent_since, ..Default::default() }
    }

    pub fn restore(stored::Judge { is_alive, approach, faults, imminent_since, .. }: stored::Judge) -> Self {
        let approach = match approach {
            stored::Approach::Newcomer => Approach::Newcomer,
            stored::Approach::NotYetClose => Approach::NotYetClose,
            stored::Approach::HasBeenClose => Approach::HasBeenClose,
        };
        Self { faults: Faults::restore(faults, identity), is_alive, approach, imminent_since }
    }
}

/// A sign that is absent proves nothing while part of the picture is hidden.
fn unless_hidden(sign: bool, is_hidden: bool) -> Option<bool> {
    (sign || !is_hidden).then_some(sign)
}
