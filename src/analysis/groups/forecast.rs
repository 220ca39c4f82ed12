//! When retention will reach a partition's unread records.

use std::time::Duration;

use super::step::Expiry;
use crate::analysis::context::Moment;
use crate::analysis::logs::Log;
use crate::judge::Pace;
use crate::model::{Forecast, Limit, Offset, Retention, Time};

/// A group within this much of the rate of writing is keeping up, as far as can be measured.
const KEEPING_UP: f64 = 0.99;

/// The unread part of one partition.
pub struct UnreadLog<'a> {
    pub log: &'a Log,
    pub from: Offset,
    pub end: Offset,
    pub retention: Retention,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub forecast: Forecast,
    /// The share of the retention that the oldest unread record has used. Past its deadline, more than 1.
    pub used: f64,
}

impl UnreadLog<'_> {
    /// For the time limit and the size limit. Absent for a limit that is not set, or cannot be judged.
    pub fn outlooks(&self, pace: Option<Pace>) -> [Option<Outlook>; 2] {
        [
            self.retention.time.and_then(|limit| self.against_time(limit, pace)),
            self.retention.bytes.and_then(|limit| self.against_size(limit, pace)),
        ]
    }

    /// For each limit, whether it is set and missing from these.
    pub fn unjudged(&self, [time, size]: &[Option<Outlook>; 2]) -> [bool; 2] {
        [self.retention.time.is_some() && time.is_none(), self.retention.bytes.is_some() && size.is_none()]
    }

    /// Whether the limits can have deleted the first record. It errs towards yes: the size is an estimate.
    pub fn expiry(&self) -> Expiry {
        let outlooks = self.outlooks(None);
        if outlooks.iter().flatten().any(|outlook| outlook.used >= 0.75) {
            Expiry::Due
        } else if self.unjudged(&outlooks).contains(&true) {
            Expiry::Unknown
        } else {
            Expiry::NotDue
        }
    }

    /// The time from which `retention.ms` runs for the first record.
    pub fn stamped(&self) -> Option<Time> {
        self.log.history.as_ref()?.stamped(self.from, self.end, self.retention.time?, self.moment)
    }

    /// When the first record, which has this timestamp, may be deleted. The outer is absent if that cannot be told, and the
    /// inner if it will not be.
    pub fn deadline(&self, stamped: Time) -> Option<Option<Time>> {
        let by_time = self.retention.time.map(|limit| stamped + limit);
        let by_size = self.retention.bytes.map(|limit| Some(self.against_size(limit, None)?.forecast.headroom));
        let is_known = by_time.is_some() || by_size != Some(None);
        let by_size = by_size
            .flatten()
            .filter(|headroom| headroom.is_finite())
            .map(|headroom| self.moment.now.plus_seconds(headroom));
        is_known.then(|| by_time.into_iter().chain(by_size).min())
    }

    fn lag(&self) -> f64 {
        (self.end - self.from).max(0) as f64
    }

    fn against_size(&self, limit: u64, pace: Option<Pace>) -> Option<Outlook> {
        let capacity = limit as f64 / f64::from(self.log.bytes_per_offset?);
        let room = capacity - self.lag();
        let lasts = |rate: f64| {
            if room <= 0.0 && self.lag() > 0.0 {
                0.0
            } else if rate > 0.0 {
                room / rate
            } else {
                f64::INFINITY
            }
        };
        let time_to_loss = pace.map(|pace| {
            let holds_its_place = room > 0.0 && pace.read >= pace.written * KEEPING_UP;
            if pace.is_gaining() || holds_its_place { f64::INFINITY } else { lasts(pace.written - pace.read) }
        });
        let written = self.log.write_rate()?.max(pace.map_or(0.0, |pace| pace.written));
        let required_rate = pace.map(|pace| pace.written).filter(|_| time_to_loss.is_some_and(f64::is_finite));
        let forecast = Forecast { limit: Limit::Size, headroom: lasts(written), time_to_loss, required_rate };
        Some(Outlook { forecast, used: self.lag() / capacity.max(1.0) })
    }

    fn against_time(&self, limit: Duration, pace: Option<Pace>) -> Option<Outlook> {
        let history = self.log.history.as_ref()?;
        let (now, seconds) = (self.moment.now, limit.as_secs_f64());
        let stamped = history.stamped(self.from, self.end, limit, self.moment)?;
        let left = seconds + stamped.seconds_after(now);

        // How many offsets ahead each known point of the log is, and how many seconds it has left.
        let deadlines = || {
            let points = history.stamps.beyond(self.from).filter(|&(offset, _)| offset <= self.end);
            points.chain([(self.end, now)]).scan(left, |latest, (offset, time)| {
                *latest = latest.max(seconds + time.seconds_after(now));
                Some(((offset - self.from) as f64, *latest))
            })
        };
        let time_to_loss = pace.map(|pace| match self.lag() {
            0.0 => f64::INFINITY,
            _ => first_missed(left, deadlines(), pace),
        });
        let required_rate = pace.filter(|_| time_to_loss.is_some_and(f64::is_finite)).map(|pace| {
            // No pace saves what is due this very moment, so that gets a hundredth of the retention.
            deadlines().map(|(ahead, left)| ahead / left.max(seconds / 100.0).max(1.0)).fold(pace.written, f64::max)
        });
        let forecast = Forecast { limit: Limit::Time, headroom: left.max(0.0), time_to_loss, required_rate };
        Some(Outlook { forecast, used: 1.0 - left / seconds.max(0.001) })
    }
}

/// Walks the log at the group's pace, to the first record that it reaches too late. Counting offsets would not do: after
/// a bulk load the lag falls steadily while a great many records share one deadline.
fn first_missed(left: f64, deadlines: impl Iterator<Item = (f64, f64)>, pace: Pace) -> f64 {
    if pace.read <= 0.0 {
        return left.max(0.0);
    }
    let (mut reached, mut slack) = (0.0, left);
    for (ahead, left) in deadlines {
        let next_reached = ahead / pace.read;
        let next_slack = left - next_reached;
        if slack > 0.0 && next_slack < 0.0 {
            return reached + (next_reached - reached) * slack / (slack - next_slack);
        }
        // Segments outlive their deadline for a while, so a group that starts among them is fine as long as it gains.
        if slack <= 0.0 && next_slack < slack * 1.1 - 1.0 {
            return 0.0;
        }
        (reached, slack) = (next_reached, next_slack);
    }
    match pace.read / pace.written {
        _ if slack <= 0.0 => 0.0,
        ratio if ratio < KEEPING_UP => reached + slack / (1.0 - ratio),
        _ => f64::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace(read: f64, written: f64) -> Pace {
        Pace { read, written, measured_over: Duration::ZERO }
    }

    #[test]
    fn on_an_even_log_the_headroom_shrinks_by_the_share_left_unread() {
        // 100 a second, kept for 1,000 s, and 400 s behind.
        let walk = |read| first_missed(600.0, [(40_000.0, 1000.0)].into_iter(), pace(read, 100.0));
        assert_eq!([0.0, 25.0, 75.0, 100.0, 200.0].map(walk), [600.0, 800.0, 2400.0, f64::INFINITY, f64::INFINITY]);
    }

    #[test]
    fn a_bulk_load_is_lost_at_its_deadline_unless_it_is_finished_by_then() {
        let walk = |read| first_missed(600.0, [(60_000.0, 600.0), (60_000.0, 1000.0)].into_iter(), pace(read, 0.0));
        assert_eq!([50.0, 101.0].map(walk), [600.0, f64::INFINITY]);
    }

    #[test]
    fn past_the_deadline_only_a_group_that_gains_is_safe() {
        let walk = |read| first_missed(-100.0, [(5_000.0, -50.0), (110_000.0, 1000.0)].into_iter(), pace(read, 100.0));
        assert_eq!([50.0, 100.0, 300.0].map(walk), [0.0, 0.0, f64::INFINITY]);
    }
}
