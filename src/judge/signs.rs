//! What a group's partitions show, taken together.

use std::time::Duration;

use super::limits::Limits;
use super::progress::{Backlog, Outlook, Pace, Progress, Unread};
use crate::model::Time;

#[derive(Debug, Default)]
pub struct Signs {
    /// Whether any partition could be read.
    pub known: bool,
    /// Whether some partition could not be read, dated, or forecast. Its signs may be missing from the rest.
    pub unknown: bool,
    pub undated: bool,
    pub unforecast: bool,
    /// Seconds, of the worst partition.
    pub age: f64,
    /// The same, leaving out partitions on which the group is catching up.
    pub age_without_gain: f64,
    pub overdue_partitions: u32,
    /// The overdue partition that has stood longest, among those with a member and those without.
    pub stalled: Option<(Time, usize)>,
    pub stopped: Option<(Time, usize)>,
    /// How long the overdue partition that stopped last has stood.
    pub shortest_stop: Option<Duration>,
    /// Whether any partition is read, or could be, in good time.
    pub active: bool,
    pub falling_short: bool,
    /// Whether the group has yet to start on a partition with records.
    pub unstarted: bool,
    pub overdue_and_overtaken: bool,
    /// The largest share of a limit used, among partitions that may raise a forecast condition.
    pub used: f64,
    pub loss_ahead: bool,
    pub loss_imminent: bool,
}

/// One partition, and what it is held against.
struct Case<'a> {
    backlog: &'a Backlog,
    limits: &'a Limits<'a>,
    is_newcomer: bool,
    is_overdue: bool,
}

impl Signs {
    pub fn gather(partitions: &[Progress], limits: &Limits<'_>, is_newcomer: bool, now: Time) -> Self {
        let mut signs = Self::default();
        for (partition, progress) in partitions.iter().enumerate() {
            match progress {
                Progress::Unknown => signs.unknown = true,
                Progress::OutOfRange => {}
                Progress::Unstarted { has_records } => signs.unstarted |= has_records,
                Progress::Known(backlog) => {
                    let is_overdue =
                        backlog.waiting_since.is_some_and(|since| now - since >= limits.timescale.overdue_after);
                    let case = Case { backlog, limits, is_newcomer, is_overdue };
                    signs.known = true;
                    if backlog.unread != Unread::Doubtful {
                        signs.add_age(&case);
                        signs.add_wait(&case, partition, now);
                    }
                    signs.add_risk(&case);
                }
            }
        }
        signs
    }

    fn add_age(&mut self, case: &Case<'_>) {
        let age = case.backlog.age;
        self.undated |= age.known().is_none();
        self.age = self.age.max(age.seconds());
        if !case.is_catching_up() {
            self.age_without_gain = self.age_without_gain.max(age.seconds());
        }
        self.falling_short |= !case.backlog.keeps_up || case.is_overdue;
    }

    fn add_wait(&mut self, case: &Case<'_>, partition: usize, now: Time) {
        let Some(since) = case.backlog.waiting_since else { return };
        if !case.is_overdue {
            self.active = true;
            return;
        }
        self.overdue_partitions += 1;
        let longest = if case.backlog.is_owned { &mut self.stalled } else { &mut self.stopped };
        *longest = longest.iter().copied().chain([(since, partition)]).min();
        self.shortest_stop = self.shortest_stop.into_iter().chain([now - since]).min();
        self.overdue_and_overtaken |= case.backlog.is_overtaken;
    }

    fn add_risk(&mut self, case: &Case<'_>) {
        let Backlog { unread, age, risk, is_overtaken, .. } = *case.backlog;
        let Some(risk) = risk else { return self.unforecast = true };
        self.unforecast |= unread != Unread::Nothing && (!risk.is_whole || risk.pace.is_none());
        let is_unusual = unread == Unread::Records && age.seconds() > case.limits.cadence.as_secs_f64() * 1.25;
        let is_too_late = case.is_overdue && is_overtaken;
        if let Some(pace) = risk.pace.filter(|_| is_unusual && !is_too_late) {
            risk.outlooks.into_iter().flatten().for_each(|outlook| self.add_outlook(case, outlook, pace));
        }
    }

    fn add_outlook(&mut self, case: &Case<'_>, Outlook { used, time_to_loss }: Outlook, pace: Pace) {
        let policy = case.limits.policy;
        let is_gaining = pace.is_gaining() && time_to_loss.is_infinite();
        let is_imminent =
            (used >= 0.5 && time_to_loss < policy.loss_critical.as_secs_f64()) || (used >= 0.9 && !is_gaining);
        // Whoever starts at the oldest record is at the edge by choice.
        let is_excused = case.is_newcomer && (pace.is_gaining() || (!case.backlog.has_moved && !case.is_overdue));
        self.used = self.used.max(used);
        self.loss_ahead |= used >= 0.25 && time_to_loss < policy.loss_warning.as_secs_f64();
        self.loss_imminent |= is_imminent && !is_excused;
    }
}

impl Case<'_> {
    fn is_catching_up(&self) -> bool {
        let Self { backlog, limits, is_newcomer, is_overdue } = *self;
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
}
