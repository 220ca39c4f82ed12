//! When a partition's offsets were seen to arrive: a short line of points, thinned where that costs the least.

use crate::model::{Offset, Time};
use crate::stored;

const MAX_POINTS: usize = 16;
/// Beyond this many, a point is kept only if the line bends there.
const POINTS_OF_AN_EVEN_LOG: usize = 6;

#[derive(Debug, Default)]
pub struct Arrivals {
    /// Neither the ends nor the times ever fall.
    points: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Point {
    end: Offset,
    time: Time,
    /// How many seconds the straight line from the previous point can be off.
    error: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// It was already there when the line begins.
    Before(Time),
    Between {
        earliest: Time,
        likely: Time,
        latest: Time,
    },
}

impl Arrival {
    pub fn latest(self) -> Time {
        match self {
            Self::Before(latest) | Self::Between { latest, .. } => latest,
        }
    }
}

impl Arrivals {
    pub fn record(&mut self, end: Offset, now: Time) {
        let (time, error) = match self.points.as_mut_slice() {
            [.., first_seen, last_seen] if first_seen.end == end && last_seen.end == end => {
                last_seen.time = now.max(last_seen.time);
                return;
            }
            [.., last] => (last.time.max(now), if last.end == end { 0.0 } else { (now - last.time).as_secs_f32() }),
            [] => (now, 0.0),
        };
        if self.points.len() >= POINTS_OF_AN_EVEN_LOG {
            self.thin(if self.points.len() < MAX_POINTS { error * 1.2 } else { f32::INFINITY }, now);
        }
        self.points.reserve_exact(1);
        self.points.push(Point { end, time, error });
    }

    /// Absent for an offset that has not arrived.
    pub fn of(&self, offset: Offset) -> Option<Arrival> {
        let index = self.points.partition_point(|point| point.end <= offset);
        let after = *self.points.get(index)?;
        let Some(before) = self.points[..index].last() else { return Some(Arrival::Before(after.time)) };
        let likely = on_line(before, &after, (offset - before.end) as f64 + 0.5);
        Some(Arrival::Between {
            earliest: likely.plus_seconds((-after.error).into()).max(before.time),
            likely,
            latest: likely.plus_seconds(after.error.into()).min(after.time),
        })
    }

    /// The first and the last offset on the line.
    pub fn ends(&self) -> Option<(Offset, Offset)> {
        Some((self.points.first()?.end, self.points.last()?.end))
    }

    pub fn forget_below(&mut self, offset: Offset) {
        // Two points stay at the end, so that an idle log does not push and drop one at each poll.
        let unneeded = self.points.partition_point(|point| point.end <= offset).saturating_sub(2);
        self.points.drain(..unneeded);
    }

    /// Drops the point whose loss matters least for its age, if that leaves the line within this many seconds.
    fn thin(&mut self, tolerance: f32, now: Time) {
        let candidates = self.points.array_windows().zip(1..).map(|([before, point, after], index)| {
            let shortcut = on_line(before, after, (point.end - before.end) as f64);
            let error = point.error.max(after.error) + shortcut.seconds_after(point.time).abs() as f32;
            (index, error, error / ((now - after.time).as_secs_f32() + 1.0))
        });
        if let Some((index, error, _)) =
            candidates.min_by(|a, b| a.2.total_cmp(&b.2)).filter(|best| best.1 <= tolerance)
        {
            self.points.remove(index);
            self.points[index].error = error;
        }
    }

    pub fn save(&self) -> Vec<stored::Arrival> {
        self.points.iter().map(|&Point { end, time, error }| stored::Arrival { end, time, error }).collect()
    }

    pub fn restore(stored: &[stored::Arrival]) -> Self {
        Self { points: stored.iter().map(|&stored::Arrival { end, time, error }| Point { end, time, error }).collect() }
    }
}

fn on_line(from: &Point, to: &Point, offsets: f64) -> Time {
    from.time.plus_seconds(to.time.seconds_after(from.time) * offsets / (to.end - from.end).max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_arrival_stays_within_its_bounds_however_the_line_is_thinned() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut arrivals, mut ends) = (Arrivals::default(), vec![0]);
            arrivals.record(0, Time(0));
            for poll in 1..500 {
                let written = [0, 0, 1, 50, 5000][(poll as usize / 20 + random.usize(..2)) % 5];
                ends.push(ends[ends.len() - 1] + written);
                arrivals.record(ends[ends.len() - 1], Time(poll * 10_000));
            }
            assert!(arrivals.points.len() <= MAX_POINTS);
            for offset in (0..200).map(|_| random.i64(0..ends[499])) {
                let seen = Time(ends.partition_point(|&end| end <= offset) as i64 * 10_000);
                let Some(Arrival::Between { earliest, latest, .. }) = arrivals.of(offset) else { panic!("{offset}") };
                assert!(earliest.0 <= seen.0 - 9_990 && seen.0 - 10 <= latest.0, "seed {seed}, offset {offset}");
            }
        }
    }
}
