//! Measures one group's partitions of one topic: the figures to report, and the `Progress` to be judged.

use std::ops::Range;

use super::batch::Trigger;
use super::cursor::{Commitment, Cursor};
use super::ending::Ending;
use super::follower::{Round, Shared};
use super::forecast::{Outlook, UnreadLog};
use crate::analysis::context::Moment;
use crate::analysis::logs::Log;
use crate::judge::{self, Age, Backlog, Pace, Progress, Risk, Timescale, Unread};
use crate::model::{Commit, CursorReport, Forecast, Offset, ProgressReport, Retention};

/// Takes the partitions in order.
pub struct Summary {
    report: ProgressReport,
    partitions: Vec<Progress>,
    timescale: Timescale,
    retention: Option<Retention>,
    ending: Ending,
    trigger: Trigger,
    moment: Moment,
    is_dated: bool,
    /// Summed over all partitions, with or without a forecast of loss.
    needed_rate: f64,
    least_headroom: f64,
}

impl Summary {
    pub fn new(partitions: usize, round: &Round<'_>, shared: &Shared, moment: Moment) -> Self {
        Self {
            report: ProgressReport { partitions: Vec::with_capacity(partitions), ..ProgressReport::default() },
            partitions: Vec::with_capacity(partitions),
            timescale: round.timescale,
            retention: round.retention,
            ending: shared.ending,
            trigger: shared.trigger,
            moment,
            is_dated: true,
            needed_rate: 0.0,
            least_headroom: f64::INFINITY,
        }
    }

    pub fn add_unknown(&mut self, commit: Commit) {
        let (count, commit) = match commit {
            Commit::At(commit) => (&mut self.report.unknown_partitions, Some(commit)),
            Commit::Unknown => (&mut self.report.unknown_partitions, None),
            Commit::Missing => (&mut self.report.uncommitted_partitions, None),
        };
        *count += 1;
        self.push(CursorReport::new(commit, None, None), Progress::Unknown);
    }

    pub fn add(&mut self, cursor: &Cursor, log: &Log, is_moving: bool) {
        if cursor.commitment != Commitment::Committed {
            return self.add_uncommitted(cursor, log);
        }
        let row = |seconds| CursorReport::new(Some(cursor.commit()), cursor.lag(), seconds);
        let Some(lag) = cursor.lag() else {
            self.report.unknown_partitions += 1;
            return self.push(row(None), Progress::OutOfRange);
        };
        let from = self.ending.next_to_read(cursor.commit()).min(cursor.log.end);
        let backlog = self.backlog(cursor, log, from, from, is_moving);
        let report = &mut self.report;
        report.lag = Some(report.lag.unwrap_or(0).saturating_add(lag));
        report.expired = Some(report.expired.unwrap_or(0).saturating_add(cursor.expired()));
        report.lag_seconds = Some(report.lag_seconds.unwrap_or(0.0).max(backlog.age.seconds()));
        self.is_dated &= backlog.age.known().is_some();
        let read_rate = backlog.pace.map(|pace| pace.read);
        for (total, rate) in [(&mut report.write_rate, log.write_rate()), (&mut report.read_rate, read_rate)] {
            rate.inspect(|rate| *total.get_or_insert(0.0) += rate);
        }
        self.push(row(backlog.age.known().map(|seconds| seconds as f32)), Progress::Known(backlog));
    }

    /// It adds to the forecast, and not to the lag. Only what was written for this group is a risk to alert on.
    fn add_uncommitted(&mut self, cursor: &Cursor, log: &Log) {
        let from = cursor.meant_to_read_from(log).min(cursor.log.end);
        let backlog = self.backlog(cursor, log, cursor.commit().min(cursor.log.end), from, false);
        let risk = backlog.risk.filter(|_| from >= cursor.counted_until);
        let is_overtaken = backlog.is_overtaken && cursor.counted_until <= cursor.log.start;
        self.report.uncommitted_partitions += 1;
        self.push(CursorReport::new(None, None, None), Progress::Unstarted(Backlog { risk, is_overtaken, ..backlog }));
    }

    /// What lies from `position` on. Its age and its forecast are those of the part from `dated_from` on.
    fn backlog(
        &mut self,
        cursor: &Cursor,
        log: &Log,
        position: Offset,
        dated_from: Offset,
        is_moving: bool,
    ) -> Backlog {
        let (moment, Range { start, end }) = (self.moment, cursor.log.clone());
        let (next_record, is_record) = log.next_record(position);
        let from = log.next_record(dated_from).0.max(start);
        let pace = cursor.pace(&self.timescale, moment.now);
        let retention = self.retention.filter(|_| cursor.commitment != Commitment::Unassigned);
        let unread_log = retention.map(|retention| UnreadLog { log, from, end, retention, moment });
        Backlog {
            size: end.abs_diff(position.max(start)),
            unread: match end - next_record {
                _ if next_record.max(start) >= end => Unread::Nothing,
                _ if log.history.as_ref().is_some_and(|history| history.markers.is_growing(position)) => {
                    Unread::Doubtful
                }
                // Without Read, one offset cannot be told from the marker that ends a transaction.
                1 if !is_record => Unread::Doubtful,
                1 if self.ending.may_commit_last_read() && position == cursor.commit() => Unread::Doubtful,
                _ => Unread::Records,
            },
            age: log.history.as_ref().map_or(Age::AtLeast(0.0), |history| history.age(from, end, is_moving, moment)),
            waiting_since: cursor.readable_since(),
            held: cursor.hold.time(),
            last_held: cursor.hold.last_time(),
            is_filling: cursor.batch.is_filling(moment.now),
            moves_by_size: self.trigger == Trigger::Size,
            has_moved: cursor.last_gap > 0.0,
            is_owned: cursor.is_owned,
            keeps_up: cursor.keeps_up(),
            is_overtaken: next_record < start,
            pace,
            risk: unread_log.map(|unread_log| self.add_forecast(cursor, &unread_log, pace)),
        }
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
            let keeps_up = cursor.keeps_up() && cursor.is_between_moves(self.moment.now) && !self.timescale.is_late;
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
            headroom: forecast.headroom,
            time_to_loss: forecast.time_to_loss.unwrap_or(f64::INFINITY),
        };
        Risk { outlooks: outlooks.map(|outlook| outlook.map(for_judge)), is_unjudged: unread.unjudged(&outlooks), pace }
    }
}

/// The smaller, the worse. An unknown time to loss could be as short as the headroom.
fn urgency(forecast: &Forecast) -> (f64, f64) {
    (forecast.time_to_loss.unwrap_or(f64::MAX), forecast.headroom)
}
