//! Whether lag is growing. Only the low points count, so a sawtooth that keeps its floor is flat.

use std::collections::VecDeque;
use std::time::Duration;

use crate::model::Time;
use crate::stored;

const SLOTS_PER_WINDOW: u32 = 16;
/// A smaller rise is noise, both in records and as a share of what was written meanwhile.
const MIN_RISE: f64 = 50.0;
const MIN_SHARE_OF_TRAFFIC: f64 = 0.02;

#[derive(Debug, Default)]
pub struct Trend {
    slots: VecDeque<Slot>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    opened: Time,
    low: Sample,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: Time,
    pub lag: u64,
    /// The running total of records written to the topic.
    pub written: u64,
}

impl Trend {
    pub fn record(&mut self, sample: Sample, window: Duration) {
        match self.slots.back_mut() {
            Some(slot) if sample.time - slot.opened < window / SLOTS_PER_WINDOW => {
                if sample.lag < slot.low.lag {
                    slot.low = sample;
                }
            }
            _ => {
                self.slots.reserve_exact(1);
                self.slots.push_back(Slot { opened: sample.time, low: sample });
            }
        }
        while self.slots.get(1).is_some_and(|next| next.opened <= sample.time - window) {
            self.slots.pop_front();
        }
    }

    /// Records per second, once a quarter of the window has been seen.
    pub fn slope(&self, now: Time, window: Duration) -> Option<f64> {
        let span = Some(self.span(now).min(window)).filter(|&span| span >= window / 4)?;
        let [first, .., last] = self.lows(now, span)?;
        let seconds = last.time.seconds_after(first.time);
        (seconds > 0.0).then(|| (last.lag as f64 - first.lag as f64) / seconds)
    }

    /// Unknown until the whole window has been seen. It takes less to go on growing than to start.
    pub fn is_growing(&self, now: Time, window: Duration, interval: Duration, already: bool) -> Option<bool> {
        let lows = self.lows(now, window).filter(|_| self.span(now) >= window)?;
        let [first, .., last] = lows;
        let [a, b, c, d] = lows.map(|low| low.lag as f64);
        // Where a poll falls between two moves moves the lag by up to an interval of traffic.
        let sampling_noise = interval.div_duration_f64((last.time - first.time).max(interval));
        let traffic = last.written.saturating_sub(first.written) as f64;
        let enough = MIN_RISE.max(traffic * MIN_SHARE_OF_TRAFFIC.max(sampling_noise));
        Some(if already {
            d - a >= enough / 2.0 && d > b.min(c)
        } else {
            d - a >= enough && [b - a, c - b, d - c].iter().all(|&rise| rise >= (d - a) / 10.0)
        })
    }

    fn span(&self, now: Time) -> Duration {
        self.slots.front().map_or(Duration::ZERO, |slot| now - slot.opened)
    }

    /// The lowest sample in each quarter of `span`, oldest first.
    fn lows(&self, now: Time, span: Duration) -> Option<[Sample; 4]> {
        let mut lows = [None::<Sample>; 4];
        for Slot { low, .. } in &self.slots {
            let quarters_ago = ((now - low.time).div_duration_f64(span) * 4.0) as usize;
            let lowest = &mut lows[3 - quarters_ago.min(3)];
            if lowest.is_none_or(|lowest| low.lag < lowest.lag) {
                *lowest = Some(*low);
            }
        }
        Some([lows[0]?, lows[1]?, lows[2]?, lows[3]?])
    }

    pub fn save(&self) -> Vec<stored::TrendSlot> {
        let slot =
            |&Slot { opened, low: Sample { time, lag, written } }| stored::TrendSlot { opened, time, lag, written };
        self.slots.iter().map(slot).collect()
    }

    pub fn restore(stored: &[stored::TrendSlot]) -> Self {
        let slot =
            |&stored::TrendSlot { opened, time, lag, written }| Slot { opened, low: Sample { time, lag, written } };
        Self { slots: stored.iter().map(slot).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Duration = Duration::from_mins(15);
    const INTERVAL: Duration = Duration::from_secs(10);

    /// The verdict at each poll of an hour in which 100 records a second are written, and the last slope.
    fn judge(mut lag_at: impl FnMut(u64) -> u64) -> (Vec<bool>, f64) {
        let (mut trend, mut growing, mut verdicts) = (Trend::default(), false, Vec::new());
        for second in (0..=3600).step_by(10) {
            let time = Time(second as i64 * 1000);
            trend.record(Sample { time, lag: lag_at(second), written: second * 100 }, WINDOW);
            growing = trend.is_growing(time, WINDOW, INTERVAL, growing).unwrap_or(growing);
            verdicts.push(growing);
        }
        (verdicts, trend.slope(Time(3_600_000), WINDOW).unwrap())
    }

    #[test]
    fn a_rising_sawtooth_is_growing_without_a_break() {
        for period in [30, 48, 120, 200] {
            let (verdicts, slope) = judge(|second| second * 20 + second % period * 80);
            assert!(!verdicts[..90].contains(&true), "before the window is full, period {period}");
            assert!(!verdicts[110..].contains(&false), "period {period}");
            assert!((slope - 20.0).abs() < 2.0, "slope {slope}, period {period}");
        }
    }

    #[test]
    fn a_sawtooth_that_keeps_its_floor_is_not() {
        for period in [25, 48, 120, 300, 600] {
            assert!(!judge(|second| second % period * 100).0.contains(&true), "period {period}");
        }
    }

    #[test]
    fn a_burst_that_is_being_absorbed_is_not() {
        let lag_at = |second: u64| match second {
            ..1200 => 0,
            1200..1500 => (second - 1200) * 1000,
            _ => 300_000u64.saturating_sub((second - 1500) * 100),
        };
        assert!(!judge(lag_at).0.contains(&true));
    }

    #[test]
    fn noise_is_not() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            assert!(!judge(|_| random.u64(200..1200)).0.contains(&true), "seed {seed}");
        }
    }

    #[test]
    fn growth_ends_when_the_lag_levels_off() {
        let (verdicts, slope) = judge(|second| second.min(1800) * 50);
        assert!(verdicts[180] && !verdicts[270]);
        assert_eq!(slope, 0.0);
    }
}
