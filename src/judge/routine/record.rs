//! How much of a group's life has been watched, and in which hours it has kept up.

use std::time::Duration;

use super::calendar::{DAY, HOUR, TwoWeeks, WEEK, hour_bit};
use crate::model::Time;
use crate::stored;

/// A group that never pauses for longer than this runs day and night. Nor does a shorter gap in watching hide a night.
pub const SHORT_PAUSE: Duration = Duration::from_mins(35);
/// A group that comes back after this long has run on two days.
const NIGHT: Duration = Duration::from_hours(6);
/// Fewer hours of keeping up than this can be the long tail of a job.
const HOURS_OF_A_SERVICE: u32 = 3;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Its first and its latest sign of life.
    pub since: Option<Time>,
    pub last_life: Option<Time>,
    /// For how long it has been watched since the first.
    watched: Duration,
    has_come_back: bool,
    /// For how long it has been watched since its last long pause.
    unbroken: Duration,
    /// When that was last a day or more.
    pub round_the_clock_at: Option<Time>,
    keeping_up_since: Option<Time>,
    /// A bit for each hour of the day at which it had been keeping up for an hour.
    hours: TwoWeeks<u32>,
}

impl Record {
    pub fn pass(&mut self, watched: Duration) {
        if self.since.is_some() {
            self.watched += watched.min(SHORT_PAUSE);
            self.unbroken += watched.min(SHORT_PAUSE);
        }
    }

    pub fn note_life(&mut self, now: Time) {
        self.since.get_or_insert(now);
        self.last_life = Some(now);
    }

    /// It has just moved, or has a member and nothing to read.
    pub fn note_running(&mut self, now: Time) {
        // One that has never kept up may be a job on its first backfill.
        let needed = if self.is_job() { DAY * 3 } else { DAY };
        if self.unbroken >= needed - Duration::from_mins(1) {
            self.round_the_clock_at = Some(now);
        }
    }

    pub fn note_long_pause(&mut self) {
        self.unbroken = Duration::ZERO;
    }

    pub fn note_return(&mut self, after: Duration) {
        self.has_come_back |= after >= NIGHT;
    }

    pub fn note_keeping_up(&mut self, keeps_up: bool, now: Time) {
        self.keeping_up_since.take_if(|_| !keeps_up);
        if keeps_up && now - *self.keeping_up_since.get_or_insert(now) >= HOUR {
            *self.hours.current(now) |= hour_bit(now);
        }
    }

    /// Whether it has run on two days.
    pub fn is_established(&self) -> bool {
        self.has_come_back || self.since.zip(self.last_life).is_some_and(|(first, last)| last - first >= DAY - HOUR)
    }

    pub fn has_run_round_the_clock(&self, before: Time) -> bool {
        self.round_the_clock_at.is_some_and(|time| before - time <= WEEK + DAY)
    }

    pub fn has_shown_its_week(&self, before: Time) -> bool {
        self.age(before) >= WEEK && self.watched >= WEEK - DAY
    }

    pub fn age(&self, at: Time) -> Duration {
        self.since.map_or(Duration::ZERO, |since| at - since)
    }

    pub fn hours(&self) -> u32 {
        self.hours.this_week | self.hours.last_week
    }

    /// A job works off what has gathered, and leaves. A service stays, and keeps up.
    pub fn is_job(&self) -> bool {
        self.hours().count_ones() < HOURS_OF_A_SERVICE
    }

    pub fn save(&self) -> stored::Record {
        stored::Record {
            since: self.since,
            last_life: self.last_life,
            watched_seconds: self.watched.as_secs(),
            has_come_back: self.has_come_back,
            unbroken_seconds: self.unbroken.as_secs(),
            round_the_clock_at: self.round_the_clock_at,
            keeping_up_since: self.keeping_up_since,
            week_began: self.hours.week_began,
            hours_this_week: self.hours.this_week,
            hours_last_week: self.hours.last_week,
        }
    }

    pub fn restore(stored: stored::Record) -> Self {
        let seconds = |seconds: u64| Duration::from_secs(seconds.min(u32::MAX.into()));
        Self {
            since: stored.since,
            last_life: stored.last_life,
            watched: seconds(stored.watched_seconds),
            has_come_back: stored.has_come_back,
            unbroken: seconds(stored.unbroken_seconds),
            round_the_clock_at: stored.round_the_clock_at,
            keeping_up_since: stored.keeping_up_since,
            hours: TwoWeeks {
                week_began: stored.week_began,
                this_week: stored.hours_this_week,
                last_week: stored.hours_last_week,
            },
        }
    }
}
