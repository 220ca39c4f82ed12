//! Sums up one group's partitions of one topic: the figures to report, and the signs of each condition.

use std::time::Duration;

use super::cursor::Cursor;
use super::forecast::{Backlog, Outlook};
use super::limits::Limits;
use super::pace::Pace;
use crate::analysis::logs::{Log, Moment, Wait};
use crate::model::{CursorReport, Forecast, Offset, ProgressReport, Retention, Stall};

/// What the partitions that could be read show.
#[derive(Debug, Default)]
pub struct Signs {
    /// Whether some partition could not be read, dated, or forecast. Its signs may be missing from the rest.
    pub unread: bool,
    pub undated: bool,
    pub unforecast: bool,
    /// Seconds, of the worst partition.
    pub wait: f64,
    /// The same, leaving out partitions on which the group is catching up.
    pub wait_without_gain: f64,
    /// An unknown partition counts with its last lag, so that it fakes no drop.
    pub last_known_lag: u64,
    pub beyond_end: bool,
    pub stalled: bool,
    pub stopped: bool,
    /// How long the overdue partition that stopped last has stood.
    pub shortest_stop: Option<Duration>,
    /// Whether any partition is read, or could be, in good time.
    pub active: bool,
    pub falling_short: bool,
    /// Whether a partition with records has no commit yet.
    pub unstarted: bool,
    pub overdue_and_expired: bool,
    /// The largest share of the retention used, among partitions that may raise a forecast condition.
    pub used: f64,
    pub loss_ahead: bool,
    pub loss_imminent: bool,
}

pub struct Tally<'a> {
    pub report: ProgressReport,
    pub signs: Signs,
    limits: &'a Limits<'a>,
    retention: Option<Retention>,
    /// Whether the group began on this topic while lagwatch watched, and has never been close to its end.
    is_newcomer: bool,
    moment: Moment,
    /// False once a backlog turns out to be undated.
    dated: bool,
    /// Summed over all partitions, with or without a forecast of loss.
    needed_rate: f64,
    least_headroom: Option<f64>,
}

impl<'a> Tally<'a> {
    pub fn new(limits: &'a Limits<'a>, retention: Option<Retention>, is_newcomer: bool, moment: Moment) -> Self {
        let (report, signs) = Default::default();
        Self {
            report,
            signs,
            limits,
            retention,
            is_newcomer,
            moment,
            dated: true,
            needed_rate: 0.0,
            least_headroom: None,
        }
    }

    pub fn add_unknown(&mut self, commit: Option<Offset>) {
        self.report.unknown_partitions += 1;
        self.signs.unread = true;
        self.report.partitions.push(CursorReport::new(commit, None, None));
    }

    pub fn add_uncommitted(&mut self, log: &Log) {
        self.signs.unstarted |= log.range().is_none_or(|range| !range.is_empty());
        self.report.uncommitted_partitions += 1;
        self.report.partitions.push(CursorReport::new(None, None, None));
    }

    pub fn add(&mut self, cursor: &Cursor, log: &Log, has_moved: bool) {
        let row = |seconds| CursorReport::new(Some(cursor.commit()), cursor.lag(), seconds);
        let (Some(lag), Some(history)) = (cursor.lag(), &log.history) else {
            self.report.unknown_partitions += 1;
            return self.report.partitions.push(row(None));
        };
        let (next_record, is_record) = log.next_record(cursor.commit());
        let (from, end) = (next_record.max(cursor.log.start), cursor.log.end);
        let wait = history.wait(from, end, has_moved, self.moment);
        let (Wait::Known(seconds) | Wait::AtLeast(seconds)) = wait;
        let is_dated = wait == Wait::Known(seconds);

        let report = &mut self.report;
        report.lag = Some(report.lag.unwrap_or(0).saturating_add(lag));
        report.expired = Some(report.expired.unwrap_or(0).saturating_add(cursor.expired()));
        report.lag_seconds = Some(report.lag_seconds.unwrap_or(0.0).max(seconds));
        self.dated &= is_dated;

        if let Some(rate) = log.write_rate() {
            *self.report.write_rate.get_or_insert(0.0) += rate;
        }
        let pace = cursor.pace(self.limits.patience(), self.moment.now);
        if let Some(pace) = pace {
            *self.report.read_rate.get_or_insert(0.0) += pace.read;
        }
        // Without Read, one offset cannot be told from the marker that ends a transaction.
        let may_be_a_marker = end - next_record == 1 && !is_record;
        if !may_be_a_marker {
            self.signs.undated |= !is_dated;
            self.add_wait(cursor, seconds, pace);
            self.add_stall(cursor, log, next_record);
        }
        let backlog = self.retention.map(|retention| Backlog { log, from, end, retention, moment: self.moment });
        match backlog {
            Some(backlog) => self.add_forecast(
                cursor,
                &backlog,
                pace,
                !may_be_a_marker && seconds > self.limits.cadence.as_secs_f64() * 1.25,
            ),
            None => self.signs.unforecast = true,
        }
        self.report.partitions.push(row(is_dated.then_some(seconds as f32)));
    }

    pub fn finish(mut self) -> (ProgressReport, Signs) {
        self.report.lag_seconds.take_if(|_| !self.dated);
        if let Some(forecast) = &mut self.report.forecast {
            forecast.headroom = self.least_headroom.unwrap_or(forecast.headroom);
            forecast.required_rate = forecast.required_rate.map(|_| self.needed_rate);
        }
        (self.report, self.signs)
    }

    fn add_wait(&mut self, cursor: &Cursor, seconds: f64, pace: Option<Pace>) {
        self.signs.wait = self.signs.wait.max(seconds);
        let is_catching_up = match pace {
            // It has not had the time to show a pace.
            _ if self.is_newcomer && cursor.last_gap == 0.0 => !self.is_overdue(cursor),
            Some(pace) if pace.measured_over >= (self.moment.interval * 6).min(self.limits.window / 4) => {
                let outruns_the_clock = pace.read * seconds > cursor.lag().unwrap_or(0) as f64;
                pace.is_gaining() && (self.is_newcomer || outruns_the_clock)
            }
            _ => true,
        };
        if !is_catching_up {
            self.signs.wait_without_gain = self.signs.wait_without_gain.max(seconds);
        }
        self.signs.falling_short |= !cursor.keeps_up() || self.is_overdue(cursor);
    }

    fn is_overdue(&self, cursor: &Cursor) -> bool {
        cursor.waited(self.moment.now) >= self.limits.overdue_after
    }

    fn add_stall(&mut self, cursor: &Cursor, log: &Log, next_record: i64) {
        let Some(since) = cursor.waiting_since else { return };
        if !self.is_overdue(cursor) {
            self.signs.active = true;
            return;
        }
        let (signs, waited) = (&mut self.signs, self.moment.now - since);
        self.report.overdue_partitions += 1;
        let is_first_stall = cursor.owned && !signs.stalled;
        let is_longest =
            cursor.owned == signs.stalled && self.report.stall.as_ref().is_none_or(|stall| since < stall.since);
        if is_first_stall || is_longest {
            let partition = self.report.partitions.len();
            self.report.stall = Some(Stall {
                partition,
                since,
                owner: self.report.owner(partition).cloned(),
                is_behind_transaction: log.holds_back(next_record),
            });
        }
        signs.stalled |= cursor.owned;
        signs.stopped |= !cursor.owned;
        signs.shortest_stop = Some(signs.shortest_stop.map_or(waited, |shortest| shortest.min(waited)));
        signs.overdue_and_expired |= next_record < cursor.log.start;
    }

    fn add_forecast(&mut self, cursor: &Cursor, backlog: &Backlog<'_>, pace: Option<Pace>, may_alert: bool) {
        let pace = pace.filter(|pace| pace.measured_over >= self.limits.window / 4).map(|pace| {
            // Its rate differs from the producers' only by where the polls fell.
            let keeps_up = cursor.keeps_up() && cursor.waited(self.moment.now).as_secs_f32() <= cursor.last_gap * 2.0;
            if keeps_up { Pace { read: pace.read.max(pace.written), ..pace } } else { pace }
        });
        let outlooks = backlog.outlooks(pace);
        let has_backlog = backlog.from < backlog.end;
        self.signs.unforecast |= has_backlog && (backlog.has_gap_in(&outlooks) || pace.is_none());
        let mut needed = pace.map_or(0.0, |pace| pace.read.min(pace.written));
        for outlook in outlooks.into_iter().flatten() {
            let Outlook { forecast, .. } = outlook;
            needed = needed.max(forecast.required_rate.unwrap_or(0.0));
            self.least_headroom = Some(forecast.headroom.min(self.least_headroom.unwrap_or(f64::INFINITY)));
            if self.report.forecast.is_none_or(|worst| urgency(&forecast) < urgency(&worst)) {
                self.report.forecast = Some(forecast);
            }
            let is_too_late = self.is_overdue(cursor) && cursor.expired() > 0;
            if let Some(pace) = pace.filter(|_| may_alert && has_backlog && !is_too_late) {
                self.add_danger(cursor, outlook, pace);
            }
        }
        self.needed_rate += needed;
    }

    fn add_danger(&mut self, cursor: &Cursor, Outlook { forecast, used }: Outlook, pace: Pace) {
        let (policy, time_to_loss) = (self.limits.policy, forecast.time_to_loss.unwrap_or(f64::INFINITY));
        let is_gaining = pace.is_gaining() && time_to_loss.is_infinite();
        let is_imminent =
            (used >= 0.5 && time_to_loss < policy.loss_critical.as_secs_f64()) || (used >= 0.9 && !is_gaining);
        // Whoever starts at the oldest record is at the edge by choice.
        let is_excused =
            self.is_newcomer && (pace.is_gaining() || (cursor.last_gap == 0.0 && !self.is_overdue(cursor)));
        self.signs.used = self.signs.used.max(used);
        self.signs.loss_ahead |= used >= 0.25 && time_to_loss < policy.loss_warning.as_secs_f64();
        self.signs.loss_imminent |= is_imminent && !is_excused;
    }
}

/// The smaller, the worse. An unknown time to loss could be as short as the headroom.
fn urgency(forecast: &Forecast) -> (f64, f64) {
    (forecast.time_to_loss.unwrap_or(f64::MAX), forecast.headroom)
}
