//! How long a group normally stands still. Only gaps that recur regularly count, so that two outages do
//! not pass for a habit.

use std::time::Duration;

use crate::model::Time;
use crate::stored;

/// Long enough to have seen a whole week.
const MEMORY: Duration = Duration::from_hours(8 * 24);
/// Gaps within this factor of each other can belong to one habit.
const SIMILAR: f32 = 2.0;
const KEPT_OF_A_KIND: usize = 4;
/// How far the spacing of three gaps may differ, beyond the blur of polling.
const JITTER: f64 = 0.1;

#[derive(Debug, Default)]
pub struct Cadence {
    /// Oldest first.
    seen: Vec<Gap>,
    /// The habits that can still become the longest: each is newer and shorter than the one before.
    habits: Vec<Gap>,
}

#[derive(Clone, Copy, Debug)]
struct Gap {
    ended: Time,
    seconds: f32,
}

impl Cadence {
    /// The group has moved, after standing this long with something to read.
    pub fn observe(&mut self, length: Duration, interval: Duration, now: Time) {
        let new = Gap { ended: now, seconds: length.as_secs_f32() };
        let is_similar = |old: &Gap| old.seconds <= new.seconds * SIMILAR && new.seconds <= old.seconds * SIMILAR;
        let similar: Vec<_> = self.seen.iter().copied().filter(is_similar).collect();
        // A job's partitions end the same pause one after another.
        if similar.last().is_some_and(|last| now - last.ended < length / 2) {
            return;
        }
        let is_regular = |first: &Gap, second: &Gap| {
            let spacing = now.seconds_after(second.ended);
            (spacing - second.ended.seconds_after(first.ended)).abs() <= spacing * JITTER + 2.0 * interval.as_secs_f64()
        };
        let mut pairs =
            similar.iter().enumerate().flat_map(|(index, a)| similar[index + 1..].iter().map(move |b| (a, b)));
        if let Some((first, second)) = pairs.rfind(|(first, second)| is_regular(first, second)) {
            let median = new.seconds.max(first.seconds.min(second.seconds)).min(first.seconds.max(second.seconds));
            self.confirm(Gap { seconds: median, ..new });
        }
        let evicted = similar.len().checked_sub(KEPT_OF_A_KIND).map(|index| similar[index].ended);
        self.seen.retain(|old| Some(old.ended) != evicted && now - old.ended < MEMORY);
        self.seen.push(new);
        self.habits.retain(|habit| now - habit.ended < MEMORY);
    }

    /// A habit fades only while the group moves in other ways: one that has stopped keeps what it had.
    pub fn get(&self) -> Option<Duration> {
        Duration::try_from_secs_f32(self.habits.first()?.seconds).ok()
    }

    fn confirm(&mut self, habit: Gap) {
        // One that is nearly as long renews the older one, which keeps the list short.
        while self.habits.pop_if(|shorter| shorter.seconds <= habit.seconds * 1.05).is_some() {}
        self.habits.push(habit);
    }

    pub fn save(&self) -> stored::Cadence {
        let gaps = |gaps: &[Gap]| gaps.iter().map(|&Gap { ended, seconds }| stored::Gap { ended, seconds }).collect();
        stored::Cadence { seen: gaps(&self.seen), habits: gaps(&self.habits) }
    }

    pub fn restore(stored: stored::Cadence) -> Self {
        let gaps =
            |gaps: Vec<_>| gaps.into_iter().map(|stored::Gap { ended, seconds }| Gap { ended, seconds }).collect();
        Self { seen: gaps(stored.seen), habits: gaps(stored.habits) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each gap is the minute in which it ended, and its length in minutes.
    fn learned(gaps: impl IntoIterator<Item = (u64, u64)>) -> Option<u64> {
        let mut cadence = Cadence::default();
        for (ended, length) in gaps {
            cadence.observe(Duration::from_mins(length), Duration::from_secs(10), Time(0) + Duration::from_mins(ended));
        }
        cadence.get().map(|cadence| cadence.as_secs() / 60)
    }

    #[test]
    fn three_regular_gaps_are_a_habit() {
        assert_eq!(learned([(60, 55), (120, 57)]), None);
        assert_eq!(learned([(60, 55), (120, 57), (180, 50)]), Some(55));
    }

    #[test]
    fn outages_are_not_even_when_each_partition_reports_its_own() {
        assert_eq!(learned([(100, 60), (101, 61), (102, 62), (1000, 60), (1001, 61), (1002, 62)]), None);
        assert_eq!(learned([(100, 60), (1000, 60), (1300, 60)]), None);
    }

    #[test]
    fn a_nightly_pause_outranks_the_days_moves_until_it_is_given_up() {
        let day = |day: u64| (0..20).map(move |run| (day * 1440 + run * 30, if run == 0 { 870 } else { 30 }));
        assert_eq!(learned((1..4).flat_map(day)), Some(870));
        let round_the_clock = (0..9 * 48).map(|run| (4 * 1440 + run * 30, 30));
        assert_eq!(learned((1..4).flat_map(day).chain(round_the_clock)), Some(30));
    }
}
