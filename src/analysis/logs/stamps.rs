//! Record timestamps, learned without reading records: ListOffsets gives the first record stamped at or after a time.
//!
//! What this finds for an offset is the largest timestamp up to it. That is its own if timestamps are in order, and in
//! any case the one that keeps it from being deleted.

use std::ops::Range;

use crate::model::{Offset, StampQuery, Time};
use crate::stored;

/// Asking for this time gives the first record.
const BEGINNING: Time = Time(0);
/// An evenly written log needs no more guesses than this. After them, every other one is a bisection.
const HOPEFUL_GUESSES: u8 = 4;
/// Not worth tidying.
const FEW: usize = 6;
/// Bisecting the logarithm of the age plus this many seconds gives the same relative accuracy at any age.
const AGE_BIAS: f64 = 100.0;

#[derive(Debug, Default)]
pub struct Stamps {
    /// Sorted by offset, and so by time.
    stamps: Vec<Stamp>,
    guesses: u8,
}

#[derive(Clone, Copy, Debug)]
struct Stamp {
    offset: Offset,
    /// Every record below `offset` is older than this.
    all_older: Time,
    /// The timestamp at `offset`. Absent if that was the end of the log.
    time: Option<Time>,
}

impl Stamp {
    fn reach(&self) -> Time {
        self.time.unwrap_or(self.all_older)
    }
}

/// What is known of one offset's timestamp.
#[derive(Clone, Copy, Debug)]
pub struct Bracket {
    pub earliest: Time,
    /// Between the other two, as far as the offset lies between theirs.
    pub likely: Time,
    /// Now, unless more is known or the record is from the future.
    pub latest: Time,
    /// At most how many seconds apart the timestamps around it are, on average.
    pub gap: f64,
}

impl Bracket {
    pub fn width(&self) -> f64 {
        self.latest.seconds_after(self.earliest)
    }
}

impl Stamps {
    pub fn learn(&mut self, query: &StampQuery, found: Option<(Offset, Time)>) {
        let offset = match found {
            // Compaction may have emptied the start. The first survivor is what a consumer would get there.
            Some(_) if query.time == BEGINNING => query.log.start,
            Some((offset, _)) => offset,
            None => query.log.end,
        };
        let mut new = Stamp { offset, all_older: query.time, time: found.map(|(_, time)| time.max(query.time)) };
        if let Some(same) = self.stamps.iter().find(|old| old.offset == offset) {
            new.all_older = new.all_older.min(same.all_older);
        }
        // Deletion and compaction can make an old answer untrue.
        self.stamps.retain(|old| {
            (old.offset < offset && (old.time.is_none() || old.reach() < new.all_older))
                || (old.offset > offset && new.time.is_none_or(|time| old.all_older > time))
        });
        let index = self.stamps.partition_point(|old| old.offset < offset);
        // A bound found at an old end is loose if records are backdated, and the search would never get past it.
        self.stamps[..index].iter_mut().for_each(|old| old.all_older = old.all_older.min(new.all_older));
        // There is a list for each partition, so spare room adds up.
        self.stamps.reserve_exact(1);
        self.stamps.insert(index, new);
    }

    /// Absent until a record at or below the offset has been found.
    pub fn bracket(&self, offset: Offset, end: Offset, now: Time) -> Option<Bracket> {
        let (below, above) = self.split_at(offset);
        let (from, earliest) = below.iter().rev().find_map(|stamp| Some((stamp.offset, stamp.time?)))?;
        let (to, latest) = above.first().map_or((end, now), |stamp| (stamp.offset, stamp.all_older));
        let gap = |to: Offset, time: Time| (time - earliest).as_secs_f64() / (to - from).max(1) as f64;
        let gap = gap(to, latest).min(gap(end, now));
        let latest = if from == offset { earliest } else { latest.min(now).max(earliest) };
        let share = (offset - from) as f64 / (to - from).max(1) as f64;
        Some(Bracket { earliest, likely: earliest.plus_seconds(latest.seconds_after(earliest) * share), latest, gap })
    }

    /// The time to ask for, unless the offset is already dated within `tolerance` seconds for its age.
    pub fn next_guess(
        &mut self,
        offset: Offset,
        end: Offset,
        arrived: Option<Time>,
        tolerance: impl Fn(f64) -> f64,
        now: Time,
    ) -> Option<Time> {
        let Some(bracket) = self.bracket(offset, end, now) else {
            let ceiling = self.split_at(offset).1.first().map(|stamp| stamp.all_older);
            let just_before = arrived.map(|time| time.plus_seconds(-tolerance(now.seconds_after(time)) / 2.0));
            // With a ceiling at the beginning, the records have no timestamps.
            return (ceiling != Some(BEGINNING)).then(|| {
                just_before.filter(|&time| ceiling.is_none_or(|ceiling| time < ceiling)).unwrap_or(BEGINNING)
            });
        };
        let Bracket { earliest, likely, latest, .. } = bracket;
        let tolerance = tolerance(now.seconds_after(latest));
        if bracket.width() <= tolerance {
            return None;
        }
        self.guesses = self.guesses.wrapping_add(1);
        let guess = if self.guesses > HOPEFUL_GUESSES && self.guesses % 2 == 1 {
            let [oldest, newest] = [earliest, latest].map(|time| now.seconds_after(time) + AGE_BIAS);
            now.plus_seconds(AGE_BIAS - (oldest * newest).sqrt())
        } else {
            // Aim a little to the far side, so that two good guesses close the bracket.
            let aim = arrived.filter(|time| (earliest..latest).contains(time)).unwrap_or(likely);
            aim.plus_seconds(tolerance * if aim - earliest > latest - aim { -0.45 } else { 0.45 })
        };
        Some(guess.max(Time(earliest.0 + 1)).min(Time(latest.0 - 1)))
    }

    /// The time to ask for, unless the shape of the log over `backlog` is known in steps of about `step` seconds.
    pub fn next_on_grid(&self, backlog: Range<Offset>, step: f64, now: Time) -> Option<Time> {
        let first = self.split_at(backlog.start).0.len().checked_sub(1)?;
        let stamps = &self.stamps[first..];
        let nexts = stamps[1..].iter().map(|next| (next.offset, next.all_older.min(now))).chain([(backlog.end, now)]);
        stamps.iter().zip(nexts).find_map(|(stamp, (offset, time))| {
            (offset - stamp.offset > 1 && time.seconds_after(stamp.reach()) > step * 1.5)
                .then(|| stamp.reach().plus_seconds(step))
        })
    }

    /// Offsets beyond this one, each with the time that the log had reached there.
    pub fn beyond(&self, offset: Offset) -> impl Iterator<Item = (Offset, Time)> {
        let above = self.split_at(offset).1.iter();
        above.flat_map(|stamp| [(stamp.offset, stamp.all_older), (stamp.offset, stamp.reach())])
    }

    /// After a search: keeps the neighbours of the `readers`, which are sorted, and a grid of `step` seconds.
    pub fn tidy(&mut self, readers: &[Offset], step: f64) {
        self.guesses = 0;
        if self.stamps.len() <= FEW {
            return;
        }
        let mut kept = Vec::<Stamp>::new();
        for (index, stamp) in self.stamps.iter().enumerate() {
            if let (Some(before), Some(after)) = (kept.last(), self.stamps.get(index + 1)) {
                let next_reader = readers.get(readers.partition_point(|&reader| reader < before.offset));
                if next_reader.is_none_or(|&reader| reader >= after.offset)
                    && after.all_older.seconds_after(before.reach()) <= step * 1.5
                {
                    continue;
                }
            }
            kept.push(*stamp);
        }
        kept.shrink_to_fit();
        self.stamps = kept;
    }

    /// A deleted record's timestamp no longer protects those after it, so it goes too.
    pub fn forget_below(&mut self, slowest: Offset, start: Offset) {
        let needed = self.split_at(slowest).0.iter().rposition(|stamp| stamp.time.is_some()).unwrap_or(0);
        self.stamps.drain(..needed.max(self.stamps.partition_point(|stamp| stamp.offset < start)));
    }

    /// The first and the last offset that is dated.
    pub fn ends(&self) -> Option<(Offset, Offset)> {
        Some((self.stamps.first()?.offset, self.stamps.last()?.offset))
    }

    fn split_at(&self, offset: Offset) -> (&[Stamp], &[Stamp]) {
        self.stamps.split_at(self.stamps.partition_point(|stamp| stamp.offset <= offset))
    }

    pub fn save(&self) -> Vec<stored::Stamp> {
        let stamp = |&Stamp { offset, all_older, time }| stored::Stamp {
            offset,
            all_older: all_older.0,
            time: time.map(|time| time.0),
        };
        self.stamps.iter().map(stamp).collect()
    }

    pub fn restore(stored: &[stored::Stamp]) -> Self {
        let stamp = |&stored::Stamp { offset, all_older, time }| Stamp {
            offset,
            all_older: Time(all_older),
            time: time.map(Time),
        };
        Self { stamps: stored.iter().map(stamp).collect(), guesses: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Time = Time(1_800_000_000_000);
    const DAY: i64 = 86_400_000;

    /// Dates an offset within 1% or a second, and counts the lookups.
    fn search(timestamps: &[i64], offset: usize) -> (Option<Bracket>, usize) {
        let (mut stamps, mut lookups, log) = (Stamps::default(), 0, 0..timestamps.len() as Offset);
        while let Some(time) = stamps.next_guess(offset as Offset, log.end, None, |age| (age / 100.0).max(1.0), NOW) {
            let found = (0..).zip(timestamps).find(|(_, stamp)| **stamp >= time.0);
            stamps.learn(&StampQuery { time, log: log.clone() }, found.map(|(offset, &stamp)| (offset, Time(stamp))));
            lookups += 1;
            assert!(lookups <= 25, "the search does not end");
        }
        (stamps.bracket(offset as Offset, log.end, NOW), lookups)
    }

    #[test]
    fn an_even_log_takes_three_lookups() {
        let timestamps: Vec<_> = (0..10_000).map(|offset| NOW.0 - DAY + offset * DAY / 10_000).collect();
        for offset in (0..9_000).step_by(97) {
            assert!(search(&timestamps, offset).1 <= 3, "offset {offset}");
        }
    }

    #[test]
    fn bursts_and_disorder_give_the_largest_timestamp_so_far() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut clock = NOW.0 - DAY;
            let stamp = |_| {
                clock += if random.u32(..200) == 0 { random.i64(0..DAY / 8) } else { random.i64(0..5) };
                clock - if random.u32(..10) == 0 { random.i64(0..DAY) } else { 0 }
            };
            let timestamps: Vec<_> = (0..2_000).map(stamp).collect();
            let offset = random.usize(..timestamps.len());
            let truth = Time(*timestamps[..=offset].iter().max().unwrap());
            let bracket = search(&timestamps, offset).0.unwrap();
            assert!(bracket.earliest <= truth && truth.min(NOW) <= bracket.latest, "seed {seed}");
            assert!(bracket.width() <= (NOW.seconds_after(bracket.latest) / 100.0).max(1.0), "seed {seed}");
        }
    }

    #[test]
    fn records_without_timestamps_stay_undated_after_one_lookup() {
        assert!(matches!(search(&[-1; 100], 50), (None, 1)));
    }
}
