//! Pauses that come back at the same time of the day or the week: nights, weekends, maintenance.

use std::cmp::Reverse;
use std::time::Duration;

use super::calendar::{DAY, DRIFT, HOUR, WEEK, end_of_weekend, recurrence, recurs_at};
use super::pause::{Pause, Usual};
use crate::model::Time;

const MAX_PAUSES: usize = 48;
const DAILY_MEMORY: Duration = Duration::from_hours(15 * 24);
const WEEKLY_MEMORY: Duration = Duration::from_hours(36 * 24);
/// A longer pause cannot come back every day.
const LONGEST_NIGHT: Duration = Duration::from_hours(27);
const SHORTEST_WEEKEND: Duration = Duration::from_hours(20);
const LONGEST_GRACE: Duration = Duration::from_hours(6);

#[derive(Clone, Debug, Default)]
pub struct Timetable {
    /// Oldest first.
    pub pauses: Vec<Pause>,
}

/// A pause that is going on, and the group that is making it.
pub struct Question {
    pub began: Time,
    /// On a quiet topic, or after a gap in watching, it may really have begun as early as this.
    pub idle_since: Time,
    pub tolerance: Duration,
    /// Whether it runs several times a day.
    pub runs_all_day: bool,
    pub kind: Kind,
    /// How long the group had been watched by then.
    pub record: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    RoundTheClock,
    /// It keeps up during some hours, and pauses in others.
    Service,
    Job,
}

/// What an earlier pause says of the present one.
struct Precedent<'a> {
    pause: &'a Pause,
    ends: Time,
    /// False if it shows only that the group is usually off at this time, which does not explain that it ran.
    is_same_pause: bool,
}

impl Timetable {
    pub fn add(&mut self, pause: Pause) {
        self.pauses.retain(|old| pause.ended - old.ended < WEEKLY_MEMORY);
        if self.pauses.len() >= MAX_PAUSES {
            // Those that can no longer be a daily precedent go first, and the short before the long.
            let worth = |old: &Pause| {
                (old.length() > LONGEST_NIGHT || pause.ended - old.ended < DAILY_MEMORY, old.length() >= HOUR)
            };
            let least = (0..self.pauses.len()).min_by_key(|&index| worth(&self.pauses[index]));
            least.map(|index| self.pauses.remove(index));
        }
        self.pauses.reserve_exact(1);
        self.pauses.push(pause);
    }

    /// An outage must not pass for a habit, so it takes several precedents, and more for a group that runs day and night.
    pub fn usual(&self, question: &Question) -> Option<Usual> {
        let needed = if question.kind == Kind::RoundTheClock { 3 } else { 2 };
        let daily = self.precedents(question, DAY).into_iter().nth(needed - 1);
        let mut weekly = self.precedents(question, WEEK);
        // In the second week, there can be only one.
        let is_enough = |only: &Precedent<'_>| {
            let is_telling = match question.kind {
                Kind::RoundTheClock => {
                    only.pause.length() >= SHORTEST_WEEKEND && end_of_weekend(question.began).is_some()
                }
                Kind::Service => only.pause.length() >= LONGEST_GRACE,
                Kind::Job => !question.runs_all_day || end_of_weekend(question.began).is_some(),
            };
            is_telling && only.is_same_pause && question.record < WEEK * 2 + DAY
        };
        let weekly = if weekly.len() > 1 { Some(weekly.swap_remove(1)) } else { weekly.pop().filter(is_enough) };
        let Precedent { pause, ends, .. } = daily.into_iter().chain(weekly).max_by_key(|precedent| precedent.ends)?;
        let grace = (pause.length() / 4).clamp(Duration::from_mins(10), LONGEST_GRACE);
        Some(Usual { ends, due: ends + grace, keeps_members: pause.keeps_members() })
    }

    /// Whether it made the same pause on its first day or its only weekend, so that the record cannot yet tell an outage
    /// from a habit.
    pub fn may_be_usual(&self, question: &Question, is_like: impl Fn(&Pause) -> bool, now: Time) -> bool {
        let first_day_ended = question.began - question.record + DAY;
        let excuses = |Precedent { pause, ends, .. }: &Precedent<'_>| {
            is_like(pause) && now < *ends + HOUR.max(pause.length() / 2)
        };
        let like = |period| self.precedents(question, period).into_iter().filter(excuses);
        let on_first_day = || like(DAY).any(|precedent| precedent.pause.began < first_day_ended);
        let last_weekend = || end_of_weekend(question.began).is_some() && like(WEEK).next().is_some();
        (question.record < WEEK + DAY && on_first_day()) || (question.record < WEEK * 2 + DAY && last_weekend())
    }

    /// Whether it stops by the clock, rather than when someone has finished with it.
    pub fn is_punctual(&self) -> bool {
        let long = || self.pauses.iter().filter(|pause| pause.length() >= HOUR);
        let recurs = |one: &Pause, other: &Pause| recurs_at(one.began, DAY, other.began, Duration::from_mins(25));
        let punctual = long().filter(|pause| long().any(|other| recurs(pause, other) || recurs(other, pause)));
        punctual.count() * 10 >= long().count() * 7
    }

    /// One for each earlier day or week, the latest to end first.
    fn precedents(&self, question: &Question, period: Duration) -> Vec<Precedent<'_>> {
        let Question { began, idle_since, tolerance, kind, .. } = *question;
        let can_recur =
            |pause: &&Pause| period == WEEK || (pause.length() <= LONGEST_NIGHT && began - pause.ended < DAILY_MEMORY);
        let found = self.pauses.iter().filter(can_recur).filter_map(|pause| {
            let again = recurrence(pause.began, period, began + tolerance)?;
            let is_same_pause = idle_since <= again + tolerance;
            let ends = if began - again <= tolerance { began } else { again } + pause.length();
            // One that has run so close to its usual start has started, as when the clocks have gone forward.
            let is_usually_off = kind != Kind::RoundTheClock && ends > began + DRIFT;
            let counts = (is_same_pause && ends > began) || is_usually_off;
            counts.then_some((again - pause.began, Precedent { pause, ends, is_same_pause }))
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|(ago, precedent)| (*ago, Reverse(precedent.ends)));
        found.dedup_by_key(|(ago, _)| *ago);
        found.sort_by_key(|(_, precedent)| Reverse(precedent.ends));
        found.into_iter().map(|(_, precedent)| precedent).collect()
    }
}
