//! What the backlogs on all of a group's partitions come to.

use super::limits::Limits;
use super::progress::{Backlog, Pace, Progress, Unread};
use super::waits::Wait;

/// The ages of a group's backlogs, in seconds.
#[derive(Debug, Default)]
pub struct Ages {
    pub is_known: bool,
    /// Whether some partition could not be read or dated.
    pub is_hidden: bool,
    /// Of the worst partition, and the same leaving out those on which it is catching up.
    pub all: f64,
    pub without_gain: f64,
    /// Leaving out batches that are being gathered.
    pub unbatched: f64,
    /// Leaving out, too, what a usual pause explains.
    pub unexplained: f64,
    /// Of those on which it is moving, or pausing with more unread than the pause explains.
    pub moving: f64,
    /// Of those that are overdue, with a member and without.
    pub stalled: f64,
    pub stopped: f64,
    pub falls_short: bool,
    pub has_unstarted: bool,
    /// Summed, in records a second.
    pub read: f64,
    pub written: f64,
    /// On the moving partition with the oldest backlog.
    pub worst_pace: Option<Pace>,
    pub is_worst_paused: bool,
    /// What it reads on all partitions and on the fastest, where that has been measured for long enough to be its speed.
    pub speeds: [f64; 2],
}

impl Ages {
    /// `is_explained` tells whether a pause accounts for the whole of a backlog.
    pub fn gather(
        partitions: &[Progress],
        waits: &[Wait],
        limits: &Limits<'_>,
        is_newcomer: bool,
        is_explained: impl Fn(&Backlog) -> bool,
    ) -> Self {
        let mut ages = Self::default();
        for (progress, wait) in partitions.iter().zip(waits) {
            match progress {
                Progress::Unknown => ages.is_hidden = true,
                Progress::OutOfRange => {}
                Progress::Unstarted(backlog) => ages.has_unstarted |= backlog.unread != Unread::Nothing,
                Progress::Known(backlog) => {
                    ages.is_known = true;
                    backlog.pace.inspect(|pace| ages.add_pace(pace, limits));
                    if backlog.unread == Unread::Records {
                        let is_overdue = matches!(wait, Wait::Overdue(_));
                        ages.add(backlog, wait, &is_explained);
                        ages.falls_short |= !backlog.keeps_up || is_overdue;
                        if !is_catching_up(backlog, limits, is_newcomer, is_overdue) {
                            ages.without_gain = ages.without_gain.max(backlog.age.seconds());
                        }
                    }
                }
            }
        }
        ages
    }

    /// Whether it reads less than this share of what is written, on the moving partition with the oldest backlog.
    pub fn reads_less_than(&self, share: f64) -> bool {
        self.worst_pace.is_some_and(|pace| pace.read < pace.written * share)
    }

    fn add_pace(&mut self, pace: &Pace, limits: &Limits<'_>) {
        (self.read, self.written) = (self.read + pace.read, self.written + pace.written);
        if pace.measured_over >= limits.timescale.window / 2 {
            self.speeds = [self.speeds[0] + pace.read, self.speeds[1].max(pace.read)];
        }
    }

    fn add(&mut self, backlog: &Backlog, wait: &Wait, is_explained: impl Fn(&Backlog) -> bool) {
        let age = backlog.age.seconds();
        self.is_hidden |= backlog.age.known().is_none();
        self.all = self.all.max(age);
        if !matches!(wait, Wait::Filling) {
            self.unbatched = self.unbatched.max(age);
        }
        if matches!(wait, Wait::Filling) || (matches!(wait, Wait::Usual(_)) && is_explained(backlog)) {
            return;
        }
        self.unexplained = self.unexplained.max(age);
        match wait {
            Wait::Filling | Wait::Starting => {}
            Wait::Overdue(_) if backlog.is_owned => self.stalled = self.stalled.max(age),
            Wait::Overdue(_) => self.stopped = self.stopped.max(age),
            Wait::Short | Wait::Usual(_) if age > self.moving => {
                self.moving = age;
                (self.worst_pace, self.is_worst_paused) = (backlog.pace, matches!(wait, Wait::Usual(_)));
            }
            Wait::Short | Wait::Usual(_) => {}
        }
    }
}

fn is_catching_up(backlog: &Backlog, limits: &Limits<'_>, is_newcomer: bool, is_overdue: bool) -> bool {
    match backlog.pace {
        // It has not had the time to show a pace.
        _ if is_newcomer && !backlog.has_moved => !is_overdue,
        Some(pace) if pace.measured_over >= (limits.interval * 6).min(limits.timescale.window / 4) => {
            let outruns_the_clock = pace.read * backlog.age.seconds() > backlog.size as f64;
            pace.is_gaining() && (is_newcomer || outruns_the_clock)
        }
        _ => true,
    }
}
