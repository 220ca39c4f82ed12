//! Measures one group's partitions of one topic: the figures to report, and the `Progress` to be judged.

use super::cursor::Cursor;
use super::forecast::{Outlook, UnreadLog};
use crate::analysis::context::Moment;
use crate::analysis::logs::Log;
use crate::judge::{self, Backlog, Pace, Progress, Risk, Timescale, Unread};
use crate::model::{CursorReport, Forecast, Offset, ProgressReport, Retention};

/// Takes the partitions in order.
pub struct Summary {
    report: ProgressReport,
    partitions: Vec<Progress>,
    timescale: Timescale,
    retention: Option<Retention>,
    moment: Moment,
    is_dated: bool,
    /// Summed over all partitions, with or without a forecast of loss.
    needed_rate: f64,
    least_headroom: f64,
}

impl Summary {
    pub fn new(partitions: usize, timescale: Timescale, retention: Option<Retention>, moment: Moment) -> Self {
        Self {
            report: ProgressReport { partitions: Vec::with_capacity(partitions), ..ProgressReport::default() },
            partitions: Vec::with_capacity(partitions),
            timescale,
            retention,
            moment,
            is_dated: true,
            needed_rate: 0.0,
            least_headroom: f64::INFINITY,
        }
    }

    pub fn add_unknown(&mut self, commit: Option<Offset>) {
        self.report.unknown_partitions += 1;
        self.push(CursorReport::new(commit, None, None), Progress::Unknown);
    }

    pub fn add_uncommitted(&mut self, log: &Log) {
        self.report.uncommitted_partitions += 1;
        let has_records = log.range().is_none_or(|range| !range.is_empty());
        self.push(CursorReport::new(None, None, None), Progress::Unstarted { has_records });
    }

    pub fn add(&mut self, cursor: &Cursor, log: &Log, is_moving: bool) {
        let row = |seconds| CursorReport::new(Some(cursor.commit()), cursor.lag(), seconds);
        let (Some(size), Some(history)) = (cursor.lag(), &log.history) else {
            self.report.unknown_partitions += 1;
            return self.push(row(None), Progress::OutOfRange);
        };
        let (next_record, is_record) = log.next_record(cursor.commit());
        let (from, end, moment) = (next_record.max(cursor.log.start), cursor.log.end, self.moment);
        let (age, pace) =
            (history.age(from, end, is_moving, moment), cursor.pace(self.timescale.patience(), moment.now));

        let report = &mut self.report;
        report.lag = Some(report.lag.unwrap_or(0).saturating_add(size));
        report.expired = Some(report.expired.unwrap_or(0).saturating_add(cursor.expired()));
        report.lag_seconds = Some(report.lag_seconds.unwrap_or(0.0).max(age.seconds()));
        self.is_dated &= age.known().is_some();
        for (total, rate) in
            [(&mut report.write_rate, log.write_rate()), (&mut report.read_rate, pace.map(|pace| pace.read))]
        {
            rate.inspect(|rate| *total.get_or_insert(0.0) += rate);
        }

        let unread_log = self.retention.map(|retention| UnreadLog { log, from, end, retention, moment });
        let backlog = Backlog {
            size,
            unread: match end - next_record {
                // Without Read, one offset cannot be told from the marker that ends a transaction.
                1 if !is_record => Unread::Doubtful,
                _ if from < end => Unread::Records,
                _ => Unread::Nothing,
            },
            age,
            waiting_since: cursor.waiting_since,
            has_moved: cursor.last_gap > 0.0,
            is_owned: cursor.is_owned,
            keeps_up: cursor.keeps_up(),
            is_overtaken: next_record < cursor.log.start,
            pace,
            risk: unread_log.map(|unread_log| self.add_forecast(cursor, &unread_log, pace)),
        };
        self.push(row(age.known().map(|seconds| seconds as f32)), Progress::Known(backlog));
    }

    pub fn finish(mut self) -> (ProgressReport, Vec<Progress>) {
        self.report.lag_seconds.take_if(|_| !self.is_dated);
        if let Some(forecast) = &mut self.report.forecast {
            forecast.headroom = self.least_headroom;
            forecast.required_rate = forecast.required_rate.map(|_| self.needed_rate);
        }
        (self.report, self.partitions)
    }

    fn push(&mut self, row: CursorReport, progress: Progress) {
        self.report.partitions.push(row);
        self.partitions.push(progress);
    }

    fn add_forecast(&mut self, cursor: &Cursor, unread: &UnreadLog<'_>, pace: Option<Pace>) -> Risk {
        let pace = pace.filter(|pace| pace.measured_over >= self.timescale.window / 4).map(|pace| {
            // Its rate differs from the producers' only by where the polls fell.
            let keeps_up = cursor.keeps_up() && cursor.waited(self.moment.now).as_secs_f32() <= cursor.last_gap * 2.0;
            if keeps_up { Pace { read: pace.read.max(pace.written), ..pace } } else { pace }
        });
        let outlooks = unread.outlooks(pace);
        let mut needed = pace.map_or(0.0, |pace| pace.read.min(pace.written));
        for Outlook { forecast, .. } in outlooks.into_iter().flatten() {
            needed = needed.max(forecast.required_rate.unwrap_or(0.0));
            self.least_headroom = self.least_headroom.min(forecast.headroom);
            if self.report.forecast.is_none_or(|worst| urgency(&forecast) < urgency(&worst)) {
                self.report.forecast = Some(forecast);
            }
        }
        self.needed_rate += needed;
        let for_judge = |Outlook { forecast, used }| judge::Outlook {
            used,
            time_to_loss: forecast.time_to_loss.unwrap_or(f64::INFINITY),
        };
        Risk { outlooks: outlooks.map(|outlook| outlook.map(for_judge)), is_whole: !unread.has_gap_in(&outlooks), pace }
    }
}

/// The smaller, the worse. An unknown time to loss could be as short as the headroom.
fn urgency(forecast: &Forecast) -> (f64, f64) {
    (forecast.time_to_loss.unwrap_or(f64::MAX), forecast.headroom)
}
