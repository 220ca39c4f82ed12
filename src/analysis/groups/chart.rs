//! The last hours of one group on one topic, thinned as they grow. Prometheus keeps the real history.

use std::sync::Arc;
use std::time::Duration;

use crate::model::{Point, ProgressReport, Time};

const POINTS: usize = 72;
/// With the above, six hours.
const WIDEST_SPACING: Duration = Duration::from_mins(5);

#[derive(Debug, Default)]
pub struct Chart {
    pub points: Arc<[Point]>,
    spacing: Duration,
    /// The offsets read and written so far, at the last point that knew them.
    totals: Option<(Time, [u64; 2])>,
}

impl Chart {
    pub fn record(&mut self, report: &ProgressReport, totals: [u64; 2], interval: Duration, now: Time) {
        self.spacing = self.spacing.max(interval);
        if self.points.last().is_some_and(|last| now - last.time + interval / 2 < self.spacing) {
            return;
        }
        let earlier = report.lag.and_then(|_| self.totals.replace((now, totals)));
        let rate = |index: usize| {
            earlier.map_or(f32::NAN, |(time, before)| {
                totals[index].saturating_sub(before[index]) as f32 / (now - time).as_secs_f32()
            })
        };
        let point = Point {
            time: now,
            lag_offsets: report.lag.map_or(f32::NAN, |lag| lag as f32),
            lag_seconds: report.lag_seconds.map_or(f32::NAN, |seconds| seconds as f32),
            read_offsets_per_second: rate(0),
            written_offsets_per_second: rate(1),
        };
        let (dropped, step) = match self.points.len() {
            ..POINTS => (0, 1),
            _ if self.spacing >= WIDEST_SPACING => (1, 1),
            _ => {
                self.spacing = WIDEST_SPACING.min(self.spacing * 2);
                (0, 2)
            }
        };
        self.points = self.points[dropped..].iter().step_by(step).copied().chain([point]).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_polls_leaves_the_last_six_hours_with_the_right_rates() {
        let (mut chart, report) = (Chart::default(), ProgressReport { lag: Some(0), ..ProgressReport::default() });
        for second in (0..86_400).step_by(10) {
            chart.record(&report, [second * 3, second * 5], Duration::from_secs(10), Time(second as i64 * 1000));
        }
        let (first, last) = (chart.points[0], chart.points[POINTS - 1]);
        assert_eq!((chart.points.len(), last.time - first.time), (POINTS, WIDEST_SPACING * 71));
        assert_eq!((last.read_offsets_per_second, last.written_offsets_per_second), (3.0, 5.0));
    }
}
