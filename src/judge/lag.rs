//! Whether the age of a group's backlog is more than its policy or its routine allows.

use std::time::Duration;

use super::ages::Ages;
use super::limits::{Limits, unless_hidden};
use super::progress::Backlog;
use super::routine::{Kind, Resumption, Routine, SHORTEST_PAUSE};
use crate::model::Time;
use crate::stored;

/// A lag condition lifts below this share of its threshold.
const RELEASE: f64 = 0.9;
/// A backlog may be this many times the usual one: no two days bring the same load.
const MARGIN: f64 = 1.5;
/// A group that reads less than this share of what it needs, with no more being written, has got slower.
const SLOWER: f64 = 0.5;
/// So has one that has a backlog, and reads less than this share of what it did without.
const MUCH_SLOWER: f64 = 0.35;
/// Writes above this many times what it was reading are a surge.
const SURGE: f64 = 1.5;
/// An age can be this much too high until it has been looked up.
const AGE_ERROR: f64 = 1.15;
/// For how many polls after a pause the age of the backlog may still be coming in.
const POLLS_TO_DATE: u32 = 6;
/// Over this long, a top speed fades to about a third.
const SPEED_MEMORY: Duration = Duration::from_hours(28 * 24);

/// What is remembered of a group's lag.
#[derive(Clone, Debug, Default)]
pub struct Lag {
    /// Whether its lag has ever been within `max_lag`. Until then it is still on its way in.
    pub has_been_close: bool,
    pub catch_up: Option<CatchUp>,
    /// What it read each second when it last kept up.
    pace_when_close: f32,
    /// The best that it has done lately, as in `Ages::speeds`.
    top_speeds: [f32; 2],
    /// The age of the oldest unread record at the last poll, in seconds.
    pub last_age: f32,
}

/// A backlog that the group found when it came back from a pause, went back, or was first seen. While it does no
/// worse than that, it is at work on it, whatever a pace that still includes the pause may say.
#[derive(Clone, Copy, Debug)]
pub struct CatchUp {
    pub since: Time,
    /// In seconds, like the next.
    pub age: f32,
    /// How old a backlog the pause explains.
    pub explained: f32,
    /// How much of it is no news, since the pause was part of the routine.
    pub usual: f32,
    pub follows_pause: bool,
}

/// A group's lag in one poll, and what it is held against.
pub struct Case<'a> {
    pub lag: &'a Lag,
    pub ages: &'a Ages,
    pub routine: &'a Routine,
    pub limits: &'a Limits<'a>,
    /// Whether a partition that has no member counts. Where the group has missed a start, `stopped` says it all.
    pub counts_stopped: bool,
    /// For how many seconds it has been stopped. On a quiet topic that is longer than any record has waited.
    pub stopped_for: f64,
    pub now: Time,
}

impl Lag {
    /// False for a job that never gets to the end in its runs.
    pub fn is_explained_by_pause(&self, backlog: &Backlog, limits: &Limits<'_>, now: Time) -> bool {
        let waited = backlog.waiting_since.map_or(0.0, |since| now.seconds_after(since));
        let carried = self
            .catch_up
            .map_or(0.0, |catch_up| catch_up.usual.max(if catch_up.follows_pause { 0.0 } else { catch_up.age }));
        backlog.age.seconds() <= waited * AGE_ERROR + f64::from(carried) + limits.policy.max_lag.as_secs_f64()
    }

    pub fn note_resumption(&mut self, Resumption { length, period, was_usual }: Resumption, now: Time) {
        // A job that reads up to where the end was at its start leaves what came during its run.
        let explained = period.clamp(length, length.mul_f64(2.2)).as_secs_f32() * 1.1 + SHORTEST_PAUSE.as_secs_f32();
        let usual = if was_usual { explained } else { 0.0 };
        // A second pause does not make what it was still working off any less explained.
        let (found, was_usual) = self.catch_up.map_or((0.0, 0.0), |earlier| (earlier.age, earlier.usual));
        let (explained, usual) = (explained.max(found), usual.max(was_usual));
        self.catch_up =
            Some(CatchUp { since: now, age: self.last_age.min(explained), explained, usual, follows_pause: true });
    }

    /// A group that pauses may have begun to at any moment while lagwatch was not looking.
    pub fn note_blind_time(&mut self, length: Duration, now: Time) {
        let (found, usual) = self.catch_up.map_or((0.0, 0.0), |earlier| (earlier.age, earlier.usual));
        let usual = usual + length.as_secs_f32();
        let follows_pause = self.catch_up.is_none_or(|earlier| earlier.follows_pause);
        self.catch_up = Some(CatchUp { since: now, age: found, explained: found.max(usual), usual, follows_pause });
    }

    /// For a group that was not seen before, or has gone back.
    pub fn note_fresh_start(&mut self, now: Time) {
        self.catch_up = Some(CatchUp { since: now, age: 0.0, explained: f32::MAX, usual: 0.0, follows_pause: false });
    }

    pub fn observe(&mut self, ages: &Ages, routine: &mut Routine, limits: &Limits<'_>, is_overdue: bool, now: Time) {
        let (small, is_slower) = ((SHORTEST_PAUSE + routine.gap() * 2).as_secs_f64(), self.is_slower(ages));
        let is_close = ages.unbatched < small && !ages.is_hidden;
        self.last_age = ages.all as f32;
        match &mut self.catch_up {
            Some(catch_up) if now - catch_up.since <= limits.interval * POLLS_TO_DATE => {
                catch_up.age = catch_up.age.max(self.last_age.min(catch_up.explained));
            }
            // What a job leaves at the end of its run can be less than a step, and is still old.
            catch_up => drop(catch_up.take_if(|_| is_close && (ages.all < small || routine.kind(now) != Kind::Job))),
        }
        if is_close && ages.unbatched < small / 2.0 {
            self.pace_when_close = ages.read as f32;
        }
        let kept = 1.0 - limits.interval.div_duration_f32(SPEED_MEMORY);
        self.top_speeds = [0, 1].map(|of| (self.top_speeds[of] * kept).max(ages.speeds[of] as f32));
        let found = self.catch_up.map_or(0.0, |catch_up| catch_up.age.max(catch_up.usual).into());
        if is_overdue {
            routine.backlogs.discard();
        } else if ages.moving > small + found {
            routine.backlogs.rise(ages.moving, is_slower, routine.record.since.unwrap_or(now), now);
        } else if ages.moving < small + found / 2.0 && !ages.is_hidden {
            routine.backlogs.clear();
        }
        self.has_been_close |= ages.all <= (limits.policy.max_lag + limits.cadence).as_secs_f64()
            && !(ages.is_hidden || ages.falls_short || ages.has_unstarted);
    }

    fn is_slower(&self, ages: &Ages) -> bool {
        let before = f64::from(self.pace_when_close);
        ages.read < before * MUCH_SLOWER || (ages.written <= before * SURGE && ages.reads_less_than(SLOWER))
    }

    /// In a surge, a group that is well reads as fast as it ever has: on all partitions, or on the one that is hot.
    fn is_below_its_speed(&self, ages: &Ages) -> bool {
        let [on_all, on_one] = self.top_speeds.map(|speed| f64::from(speed) * MUCH_SLOWER);
        ages.reads_less_than(MUCH_SLOWER)
            && ages.read < on_all
            && ages.worst_pace.is_some_and(|pace| pace.read < on_one)
    }

    pub fn save(&self) -> stored::Lag {
        let catch_up = self.catch_up.map(|CatchUp { since, age, explained, usual, follows_pause }| stored::CatchUp {
            since,
            age,
            explained,
            usual,
            follows_pause,
        });
        stored::Lag {
            has_been_close: self.has_been_close,
            catch_up,
            pace_when_close: self.pace_when_close,
            top_speeds: self.top_speeds,
            last_age: self.last_age,
        }
    }

    pub fn restore(
        stored::Lag { has_been_close, catch_up, pace_when_close, top_speeds, last_age }: stored::Lag,
    ) -> Self {
        let catch_up = catch_up.map(|stored::CatchUp { since, age, explained, usual, follows_pause }| CatchUp {
            since,
            age,
            explained,
            usual,
            follows_pause,
        });
        Self { has_been_close, catch_up, pace_when_close, top_speeds, last_age }
    }
}

impl Case<'_> {
    /// The age that needs no explaining now, in seconds.
    pub fn usual_age(&self) -> f64 {
        let carried = self.lag.catch_up.map_or(0.0, |catch_up| catch_up.usual.into());
        (self.routine.gap() * 2).as_secs_f64() + (self.routine.backlogs.usual.peak * MARGIN).max(carried)
    }

    /// Whether growth would be more than the routine, or a ripple.
    pub fn is_unusual(&self) -> bool {
        self.ages.moving.max(self.ages.stalled) > SHORTEST_PAUSE.as_secs_f64() + self.usual_age()
    }

    pub fn is_behind(&self, already: bool) -> Option<bool> {
        self.exceeds(self.excess(f64::INFINITY), self.limits.policy.max_lag, already)
    }

    /// A group that is on its way in may be far behind, as long as it gains.
    pub fn breaks_promise(&self, already: bool) -> Option<bool> {
        let at_most = if self.lag.has_been_close { f64::INFINITY } else { self.ages.without_gain };
        self.exceeds(self.excess(at_most), self.limits.policy.critical_lag(), already)
    }

    /// Once it has paged, only catching up ends that.
    pub fn is_still_far_behind(&self) -> Option<bool> {
        self.exceeds(
            self.ages.unexplained.max(self.stopped_for) - self.routine.gap().as_secs_f64(),
            self.limits.policy.critical_lag(),
            true,
        )
    }

    /// Whether it is moving, far behind, and not going to catch up by itself.
    pub fn is_losing_ground(&self) -> bool {
        let Self { lag, ages, routine, limits, now, .. } = *self;
        let (critical, has_shown_its_week) =
            (limits.policy.critical_lag().as_secs_f64(), routine.record.has_shown_its_week(now));
        let found = lag.catch_up.map_or(0.0, |catch_up| f64::from(catch_up.age) + limits.policy.max_lag.as_secs_f64());
        let is_running = !ages.is_worst_paused && routine.absent_since.is_none();
        if !is_running || ages.moving <= found.max(critical + routine.gap().as_secs_f64()) {
            return false;
        }
        let can_tell = match routine.kind(now) {
            Kind::RoundTheClock => true,
            Kind::Service => has_shown_its_week,
            Kind::Job => false,
        };
        // A surge may be a bulk load, which ends. Before its week has shown, it may also be the daily peak.
        let is_outrun = ages.reads_less_than(if has_shown_its_week { 1.0 } else { SLOWER });
        let has_surge_lasted = ages.moving > self.usual_age().max(found) + critical * 2.0;
        let is_slower = lag.is_slower(ages) || lag.is_below_its_speed(ages);
        can_tell && ((is_slower && !routine.backlogs.usual.slows_down) || (is_outrun && has_surge_lasted))
    }

    /// By how much the age that counts, cut to `at_most`, is more than is allowed for.
    fn excess(&self, at_most: f64) -> f64 {
        let Self { ages, limits, counts_stopped, .. } = *self;
        if limits.policy.promises.lag {
            return ages.all.min(at_most) - limits.cadence.as_secs_f64();
        }
        let overdue = ages.stalled.max(if counts_stopped { ages.stopped } else { 0.0 });
        ages.moving.max(overdue).min(at_most) - self.usual_age()
    }

    fn exceeds(&self, age: f64, threshold: Duration, already: bool) -> Option<bool> {
        unless_hidden(age > threshold.as_secs_f64() * if already { RELEASE } else { 1.0 }, self.ages.is_hidden)
    }
}
