//! The delay before the broker: from the creation of a batch's first record to its arrival. The two are read from
//! different clocks, so what only a wrong clock can explain is set apart as skew.

use std::collections::VecDeque;
use std::time::Duration;

use crate::model::{Arrival, ProduceDelayReport, Time};

/// Less than this is ordinary disagreement between clocks that are kept in step.
const TOLERANCE: f64 = 0.1;
/// No producer lingers this long. A queue can hold records longer, but not for the same time each.
const LONGEST_LINGER: f64 = 10.0;
const STEADY: f64 = 0.5;
/// Producers give up on a record after two minutes, unless told otherwise.
const LONGEST_DELAY: f64 = 120.0;
const SAMPLES: usize = 5;
const FORGET_AFTER: Duration = Duration::from_mins(5);

#[derive(Debug, Default)]
pub struct Producers {
    pub report: ProduceDelayReport,
    /// From each recent batch's last stamp by the producer to its arrival, newest first. Absent if it had none.
    gaps: VecDeque<Option<f64>>,
    last_seen: Time,
}

impl Producers {
    pub fn record(&mut self, arrival: &Arrival, now: Time) {
        let parts = arrival.created.zip(arrival.newest).map(|(created, newest)| match arrival.is_append_time {
            false => (newest.seconds_after(created), arrival.seen.seconds_after(newest)),
            // The first stays the producer's, even in a batch that the broker has compressed anew.
            true => (0.0, newest.seconds_after(created)),
        });
        self.last_seen = now;
        self.gaps.truncate(SAMPLES - 1);
        self.gaps.push_front(parts.map(|(_, gap)| gap));
        self.report.is_measurable = Some(self.gaps.iter().any(Option::is_some));
        let Some((filling, gap)) = parts else { return };

        let known = || self.gaps.iter().flatten().copied();
        let is_steady = known().all(|other| (other - gap).abs() < STEADY);
        let is_skew = !(-TOLERANCE..=LONGEST_DELAY).contains(&gap) || (gap > LONGEST_LINGER && is_steady);
        self.report.skew = Some(if is_skew { -gap } else { 0.0 });
        // The time that the batch took to fill is read from one clock, and so is true even then. Unless the stamps are
        // the times of events, which is what an absurd one means.
        let delay = if is_skew { filling } else { filling + gap };
        if delay <= LONGEST_DELAY {
            self.report.delay.record(Duration::from_secs_f64(delay.max(0.0)));
        }
    }

    /// A topic without batches has no delay, but only a probe that works can tell that it has none.
    pub fn is_delayed(&mut self, threshold: Duration, is_sampling: bool, now: Time) -> Option<bool> {
        if now - self.last_seen > FORGET_AFTER || self.report.is_measurable == Some(false) {
            self.report.delay.recent.clear();
            self.report.skew = None;
            self.report.is_measurable.take_if(|_| now - self.last_seen > FORGET_AFTER);
            return (is_sampling && self.report.is_measurable.is_none()).then_some(false);
        }
        self.report
            .delay
            .median()
            .filter(|_| self.report.delay.recent.len() >= SAMPLES)
            .map(|median| median > threshold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each batch took this many milliseconds to fill, and arrived this many after its last stamp.
    fn judge(batches: &[(i64, i64)]) -> (Option<u128>, Option<f64>) {
        let mut producers = Producers::default();
        for &(filling, gap) in batches {
            let (created, newest) = (Some(Time(1_000_000)), Some(Time(1_000_000 + filling)));
            producers.record(
                &Arrival {
                    topic: "t".into(),
                    created,
                    newest,
                    is_append_time: false,
                    seen: Time(1_000_000 + filling + gap),
                },
                Time(0),
            );
        }
        (producers.report.delay.median().map(|median| median.as_millis()), producers.report.skew)
    }

    #[test]
    fn lingering_and_a_queue_are_delay_and_a_wrong_clock_is_not() {
        assert_eq!(judge(&[(1_750, 250); 5]), (Some(2_000), Some(0.0)));
        assert_eq!(judge(&[(0, 2_000); 5]), (Some(2_000), Some(0.0)));
        assert_eq!(
            judge(&[(0, 15_000), (0, 17_000), (0, 20_000), (0, 24_000), (0, 25_000)]),
            (Some(20_000), Some(0.0))
        );
        assert_eq!(judge(&[(250, -30_000); 5]), (Some(250), Some(30.0)));
        assert_eq!(judge(&[(250, 30_000); 5]), (Some(250), Some(-30.0)));
    }
}
