//! Times of the day and the week. They are in UTC: a group's own time zone is unknown, and shows in its routine.

use std::time::Duration;

use crate::model::Time;

pub const HOUR: Duration = Duration::from_hours(1);
pub const DAY: Duration = Duration::from_hours(24);
pub const WEEK: Duration = Duration::from_hours(7 * 24);
/// How far the time of a daily event can move: clocks change by an hour, and jobs start late.
pub const DRIFT: Duration = Duration::from_mins(70);

/// From the end of Friday's work in New Zealand, in hours since Monday, to Sunday's early hours in Hawaii.
const WEEKEND_BEGINS: std::ops::Range<u64> = 4 * 24 + 4..6 * 24 + 12;
/// Monday morning in Hawaii.
const WEEKEND_ENDS: Duration = Duration::from_hours(7 * 24 + 19);

/// The bit for its hour of the day.
pub fn hour_bit(time: Time) -> u32 {
    1 << (since_monday(time).as_secs() / 3_600 % 24)
}

/// If a weekend can begin at this time somewhere on earth, when it is over everywhere.
pub fn end_of_weekend(began: Time) -> Option<Time> {
    let into_week = since_monday(began);
    WEEKEND_BEGINS.contains(&(into_week.as_secs() / 3_600)).then(|| began - into_week + WEEKEND_ENDS)
}

/// The last time at or before `limit` that is a whole number of periods after `past`, and at least one.
pub fn recurrence(past: Time, period: Duration, limit: Time) -> Option<Time> {
    let periods = u32::try_from((limit - past).as_secs() / period.as_secs()).ok().filter(|&periods| periods > 0)?;
    Some(past + period * periods)
}

/// Whether `later` is at about the same time of another day, or week.
pub fn recurs_at(past: Time, period: Duration, later: Time, tolerance: Duration) -> bool {
    recurrence(past, period, later + tolerance).is_some_and(|time| later - time <= tolerance)
}

fn since_monday(time: Time) -> Duration {
    // The epoch was a Thursday.
    Duration::from_secs(((time - Time(0)) + DAY * 3).as_secs() % WEEK.as_secs())
}

/// The largest of what was seen this week and the one before.
#[derive(Clone, Copy, Debug, Default)]
pub struct TwoWeeks<T> {
    pub week_began: Time,
    pub this_week: T,
    pub last_week: T,
}

impl<T: Copy + Default> TwoWeeks<T> {
    /// Time ages it only through this, so a group that has stopped keeps what it had.
    pub fn current(&mut self, now: Time) -> &mut T {
        if now - self.week_began > WEEK + DAY {
            *self = Self { week_began: now, this_week: T::default(), last_week: self.this_week };
        }
        &mut self.this_week
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weekend_can_begin_from_friday_morning_to_sunday_noon() {
        let at = |text| Time::from(humantime::parse_rfc3339(text).unwrap());
        let monday = Some(at("2027-01-18T19:00:00Z"));
        assert_eq!(end_of_weekend(at("2027-01-15T17:00:00Z")), monday);
        assert_eq!(end_of_weekend(at("2027-01-17T06:00:00Z")), monday);
        assert_eq!(end_of_weekend(at("2027-01-14T17:00:00Z")), None);
        assert_eq!(end_of_weekend(at("2027-01-17T17:00:00Z")), None);
        assert_eq!(hour_bit(at("2027-01-14T17:59:00Z")), 1 << 17);
    }
}
