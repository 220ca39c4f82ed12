//! The backlogs that a group has built up while it was reading, and then cleared by itself.

use std::time::Duration;

use super::calendar::{DAY, WEEK, recurs_at};
use crate::model::Time;
use crate::stored;

const MAX_KEPT: usize = 32;
const MEMORY: Duration = Duration::from_hours(15 * 24);
/// A load that another job makes moves with that job's start and length.
const TOLERANCE: Duration = Duration::from_hours(2);

#[derive(Clone, Debug, Default)]
pub struct Backlogs {
    /// Oldest first.
    cleared: Vec<Rise>,
    open: Option<Rise>,
    /// What the cleared ones say of the open one.
    pub usual: UsualBacklog,
}

#[derive(Clone, Copy, Debug)]
struct Rise {
    began: Time,
    /// The greatest age of its oldest record, in seconds.
    peak: f32,
    was_slower: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct UsualBacklog {
    /// In seconds. Zero if it has none at this time.
    pub peak: f64,
    /// Whether the group reads more slowly at this time of day, as during a backup.
    pub slows_down: bool,
}

impl Backlogs {
    /// `record_since` is when the group was first seen.
    pub fn rise(&mut self, age: f64, is_slower: bool, record_since: Time, now: Time) {
        if self.open.is_none() {
            self.usual = self.usual_at(now, record_since);
        }
        let open = self.open.get_or_insert(Rise { began: now, peak: 0.0, was_slower: false });
        (open.peak, open.was_slower) = (open.peak.max(age as f32), open.was_slower || is_slower);
    }

    pub fn clear(&mut self) {
        let Some(rise) = self.open.take() else { return };
        self.usual = UsualBacklog::default();
        self.cleared.retain(|old| rise.began - old.began < MEMORY);
        if self.cleared.len() >= MAX_KEPT {
            let smallest = (0..MAX_KEPT).min_by(|&a, &b| self.cleared[a].peak.total_cmp(&self.cleared[b].peak));
            smallest.map(|index| self.cleared.remove(index));
        }
        self.cleared.reserve_exact(1);
        self.cleared.push(rise);
    }

    /// For one that an outage has made, which says nothing of the routine.
    pub fn discard(&mut self) {
        (self.open, self.usual) = Default::default();
    }

    /// The second largest of all, in seconds.
    pub fn typical_peak(&self) -> Option<f64> {
        nth_largest(self.cleared.iter(), 2)
    }

    fn usual_at(&self, time: Time, record_since: Time) -> UsualBacklog {
        let at_this_time = || self.cleared.iter().filter(|rise| recurs_at(rise.began, DAY, time, TOLERANCE));
        let daily = nth_largest(at_this_time(), 2);
        let weekly = nth_largest(self.cleared.iter().filter(|rise| recurs_at(rise.began, WEEK, time, TOLERANCE)), 1);
        // Loads that come most days, though at no fixed hour.
        let this_week = || self.cleared.iter().filter(|rise| time - rise.began < WEEK && !rise.was_slower);
        let is_punctual = |rise: &&Rise| this_week().any(|other| recurs_at(other.began, DAY, rise.began, TOLERANCE));
        let is_scattered =
            this_week().count() >= 4 && this_week().filter(is_punctual).count() * 2 <= this_week().count();
        let scattered = nth_largest(this_week(), 2).filter(|_| is_scattered);

        let slower = || at_this_time().filter(|rise| rise.was_slower);
        let on_first_day = time - record_since < WEEK + DAY && slower().any(|rise| rise.began - record_since < DAY);
        UsualBacklog {
            // A heavy Monday counts once the other days have shown that there is a load.
            peak: daily.map(|daily| daily.max(weekly.unwrap_or(0.0))).into_iter().chain(scattered).fold(0.0, f64::max),
            slows_down: on_first_day || slower().count() >= 3,
        }
    }

    pub fn save(&self) -> stored::Backlogs {
        let rise = |&Rise { began, peak, was_slower }| stored::Rise { began, peak_seconds: peak, was_slower };
        stored::Backlogs { cleared: self.cleared.iter().map(rise).collect(), open: self.open.as_ref().map(rise) }
    }

    pub fn restore(stored: &stored::Backlogs, record_since: Time) -> Self {
        let rise = |&stored::Rise { began, peak_seconds, was_slower }| Rise { began, peak: peak_seconds, was_slower };
        let (cleared, open) = (stored.cleared.iter().map(rise).collect(), stored.open.as_ref().map(rise));
        let backlogs = Self { cleared, open, usual: UsualBacklog::default() };
        Self { usual: open.map(|open| backlogs.usual_at(open.began, record_since)).unwrap_or_default(), ..backlogs }
    }
}

fn nth_largest<'a>(rises: impl Iterator<Item = &'a Rise>, nth: usize) -> Option<f64> {
    let mut peaks: Vec<_> = rises.map(|rise| f64::from(rise.peak)).collect();
    peaks.sort_by(|a, b| b.total_cmp(a));
    peaks.get(nth - 1).copied()
}
