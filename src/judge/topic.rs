//! The judge of one group on one topic.

use std::time::Duration;

use super::ages::Ages;
use super::cadence::Cadence;
use super::lag::{Case, Lag};
use super::life::Life;
use super::limits::{Limits, Timescale};
use super::loss::Forecasts;
use super::progress::{Progress, TopicProgress};
use super::routine::{HOUR, Routine, SHORT_PAUSE, SHORTEST_PAUSE};
use super::trend::{Sample, Trend};
use super::verdicts::{Signs, Verdicts};
use super::waits::Waits;
use crate::config::Policy;
use crate::model::{GroupCondition, GroupVerdict, HeldAgainst, RoutineReport, Time};
use crate::stored;

/// A newcomer whose first backlog has used this share of a limit has chosen to start among records that are about to go.
const USED_AT_THE_START: f64 = 0.75;

/// At each poll, ask for `limits`, measure the progress on their timescale, and hand it to `judge`.
#[derive(Debug, Default)]
pub struct Judge {
    pub routine: Routine,
    cadence: Cadence,
    trend: Trend,
    lag: Lag,
    life: Life,
    verdicts: Verdicts,
    /// When it began on this topic, if lagwatch was watching.
    born: Option<Time>,
    /// Until when a newcomer is excused for being at the edge. Absent until its first forecast.
    excused_until: Option<Time>,
    /// Whether a partition was overdue at the last poll.
    is_late: bool,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub verdicts: Vec<GroupVerdict>,
    /// Verdicts whose evidence has stopped coming.
    pub lapsed: Vec<GroupCondition>,
    pub overdue_partitions: u32,
    /// The overdue partition to look at first, and since when it has waited.
    pub longest_wait: Option<(usize, Time)>,
    pub cadence: Option<Duration>,
    pub routine: RoutineReport,
    /// In records a second.
    pub lag_growth: Option<f64>,
    pub catch_up_seconds: Option<f64>,
    /// Whether this poll found that the group has left the topic.
    pub has_just_left: bool,
}

impl Judge {
    /// `born` is now if the group has just begun on this topic, rather than been found there.
    pub fn new(born: Option<Time>, now: Time) -> Self {
        let mut judge = Self { born, ..Self::default() };
        judge.lag.note_fresh_start(now);
        judge
    }

    pub fn limits<'a>(&self, policy: &'a Policy, is_expected: bool, interval: Duration, now: Time) -> Limits<'a> {
        let cadence = self.cadence.get().unwrap_or_default().min(policy.stall_after.unwrap_or(Duration::MAX));
        let learned = self.routine.patience().max(cadence.min(SHORT_PAUSE) * 2).max(self.routine.longest_hold(now) * 2);
        let timescale = Timescale {
            overdue_after: policy.stall_after.unwrap_or(learned),
            window: policy.trend_window.max(cadence.max(interval).saturating_mul(5)),
            is_late: self.is_late,
        };
        Limits { policy, is_expected, cadence, interval, timescale }
    }

    pub fn judge(&mut self, progress: &TopicProgress<'_>, limits: &Limits<'_>, now: Time) -> Judgement {
        let unknown = progress.partitions.iter().filter(|own| matches!(own, Progress::Unknown)).count();
        let (is_seen, had_left) = (unknown < progress.partitions.len(), self.life.has_left());
        if is_seen {
            self.learn_from_moves(progress, limits, now);
        }
        let (each_wait, waits) =
            Waits { routine: &self.routine, limits, attendance: progress.attendance, now }.judge(progress.partitions);
        let is_explained = |backlog: &_| self.lag.is_explained_by_pause(backlog, limits, now);
        let ages = Ages::gather(progress.partitions, &each_wait, limits, self.is_newcomer(), is_explained);
        if is_seen {
            self.is_late = waits.overdue_partitions > 0;
            self.lag.observe(&ages, &mut self.routine, limits, self.is_late, now);
            self.routine.observe_pace(progress, waits.longest, ages.unbatched, now);
            self.life.observe(progress, &self.routine, &waits, limits, now);
        }
        let mut judgement = Judgement {
            overdue_partitions: waits.overdue_partitions,
            longest_wait: waits.stalled.or(waits.stopped).map(|(partition, overdue)| (partition, overdue.since)),
            cadence: self.cadence.get(),
            routine: RoutineReport { resumes_at: waits.resumes_at, ..self.routine.report(now) },
            has_just_left: self.life.has_left() && !had_left,
            ..Judgement::default()
        };
        let is_growing =
            ages.is_known.then(|| self.follow_trend(progress, &ages, limits, &mut judgement, now)).flatten();
        self.notice_start_at_the_edge(progress, &ages, limits);

        let (routine, lag, is_newcomer) = (&self.routine, &self.lag, self.is_newcomer());
        let has_paged = self.verdicts.faults.holds(&GroupCondition::LossImminent);
        let forecasts = Forecasts {
            routine,
            lag,
            limits,
            is_newcomer,
            starts_at_the_edge: self.starts_at_the_edge(now),
            has_paged,
            now,
        };
        let has_left_named_topic = self.life.has_left() && limits.policy.promises.names_topic;
        let stop = waits.stopped.map(|(_, overdue)| overdue);
        let has_missed_a_start =
            stop.is_some_and(|stop| matches!(stop.against, HeldAgainst::Schedule(_) | HeldAgainst::NoSchedule));
        let counts_stopped =
            limits.is_expected || has_left_named_topic || (routine.record.is_established() && !has_missed_a_start);
        let stopped_for = stop.map_or(0.0, |stop| now.seconds_after(stop.began));
        let is_young = self.born.is_some_and(|born| now - born < HOUR);
        let may_have_successor = progress.has_successor.is_none() && self.seeks_successor(now);
        let verdicts = self.verdicts.judge(&Signs {
            progress,
            standing: self.life.standing(routine, limits, now),
            waits: &waits,
            lag: Case { lag, ages: &ages, routine, limits, counts_stopped, stopped_for, now },
            loss: forecasts.judge(progress.partitions, &each_wait),
            is_growing,
            is_hidden: unknown > 0,
            is_warming_up: is_young && !limits.is_promised() && !limits.policy.promises.trend && !self.is_late,
            has_left_named_topic,
            may_have_successor,
        });
        if limits.policy.alerts {
            judgement.verdicts = verdicts;
            judgement.lapsed = self.verdicts.faults.lapsed().map(|(&condition, _)| condition).collect();
        }
        judgement
    }

    fn learn_from_moves(&mut self, progress: &TopicProgress<'_>, limits: &Limits<'_>, now: Time) {
        if let Some(wait) = progress.ended_wait.filter(|wait| wait.was_reading) {
            self.cadence.observe((now - wait.since).max(limits.interval), limits.interval, now);
        }
        let (age, patience) =
            (Duration::try_from_secs_f32(self.lag.last_age).unwrap_or_default(), self.routine.patience());
        let unwatched = self.routine.unwatched_for(now);
        if unwatched >= SHORTEST_PAUSE.max(limits.interval * 2) && self.routine.may_pause(now) {
            self.lag.note_blind_time(unwatched, now);
        }
        let resumption = self.routine.observe(progress, age, self.verdicts.faults.holds(&GroupCondition::Stalled), now);
        if progress.went_back {
            self.lag.note_fresh_start(now);
        } else if let Some(resumption) = resumption.filter(|resumption| resumption.length > patience) {
            self.lag.note_resumption(resumption, now);
        }
    }

    /// Gives whether its lag is growing, if that can be told.
    fn follow_trend(
        &mut self,
        progress: &TopicProgress<'_>,
        ages: &Ages,
        limits: &Limits<'_>,
        judgement: &mut Judgement,
        now: Time,
    ) -> Option<bool> {
        let (lag, window) = (progress.backlog, limits.timescale.window);
        self.trend.record(Sample { time: now, lag, written: progress.written }, window);
        judgement.lag_growth = self.trend.slope(now, window);
        judgement.catch_up_seconds = match judgement.lag_growth {
            _ if !ages.falls_short => Some(0.0),
            growth => growth.map(|growth| if growth < 0.0 { lag as f64 / -growth } else { f64::INFINITY }),
        };
        let already = self.verdicts.faults.holds(&GroupCondition::Growing);
        self.trend.is_growing(now, window, limits.interval, already).or((lag == 0).then_some(false))
    }

    /// Once, at a newcomer's first forecast. On a short retention its excuse is short too.
    fn notice_start_at_the_edge(&mut self, progress: &TopicProgress<'_>, ages: &Ages, limits: &Limits<'_>) {
        let (Some(born), None) = (self.born, self.excused_until) else { return };
        let Some(used) = progress.partitions.iter().filter_map(Progress::used).reduce(f64::max) else { return };
        let excuse =
            (limits.policy.trend_window * 2).min(Duration::try_from_secs_f64(ages.all / 2.0).unwrap_or_default());
        self.excused_until = Some(if used >= USED_AT_THE_START { born + excuse } else { born });
    }

    /// Whether it began on this topic while lagwatch watched, and has never been close to its end.
    pub fn is_newcomer(&self) -> bool {
        self.born.is_some() && !self.lag.has_been_close
    }

    /// The excuse outlasts its time for a group that has gone again, as someone's quick look at a topic has.
    pub fn starts_at_the_edge(&self, now: Time) -> bool {
        let last_seen = if self.routine.absent_since.is_some() { self.routine.record.last_life } else { Some(now) };
        self.is_newcomer() && self.excused_until > self.born && last_seen < self.excused_until
    }

    pub fn born(&self) -> Option<Time> {
        self.born
    }

    /// When it began on this topic, or else was first seen alive there.
    pub fn began(&self) -> Option<Time> {
        self.born.or(self.routine.record.since)
    }

    /// From the group that this one has taken over from.
    pub fn inherit(&mut self, routine: &Routine) {
        self.born = self.began();
        self.routine.inherit(routine);
    }

    pub fn last_life(&self) -> Option<Time> {
        self.routine.record.last_life
    }

    /// Then what is deleted there is no loss, unless it comes back.
    pub fn has_left(&self, policy: &Policy) -> bool {
        self.life.has_left() && !policy.promises.names_topic
    }

    pub fn is_superseded(&self) -> bool {
        self.life.is_superseded()
    }

    /// Whether it matters if another group has taken over from this one.
    pub fn seeks_successor(&self, now: Time) -> bool {
        let has_stopped = self.routine.absent_since.is_some() || self.is_late;
        has_stopped && !self.life.is_settled() && self.last_life().is_some_and(|time| now > time)
    }

    /// Whether it is abandoned and has had its one warning, or needs none.
    pub fn has_said_enough(&self) -> bool {
        self.is_superseded() || (self.verdicts.has_warned && !self.routine.record.is_established())
    }

    /// For a topic that was created again.
    pub fn forget_trend(&mut self) {
        self.trend = Trend::default();
    }

    /// For a group whose positions are gone. Its routine is kept, in case it comes back.
    pub fn forget_verdicts(&mut self) {
        self.verdicts.faults.retain(|_| false);
        self.forget_trend();
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.verdicts.faults.changed)
    }

    pub fn save(&self) -> stored::Judge {
        stored::Judge {
            routine: self.routine.save(),
            cadence: self.cadence.save(),
            trend: self.trend.save(),
            lag: self.lag.save(),
            life: self.life.save(),
            verdicts: self.verdicts.save(),
            born: self.born,
            excused_until: self.excused_until,
        }
    }

    pub fn restore(stored: stored::Judge) -> Self {
        Self {
            routine: Routine::restore(stored.routine),
            cadence: Cadence::restore(stored.cadence),
            trend: Trend::restore(&stored.trend),
            lag: Lag::restore(stored.lag),
            life: Life::restore(stored.life),
            verdicts: Verdicts::restore(stored.verdicts),
            born: stored.born,
            excused_until: stored.excused_until,
            is_late: false,
        }
    }
}
