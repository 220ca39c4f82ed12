//! The judge of one group on one topic.

use std::time::Duration;

use super::cadence::Cadence;
use super::limits::Limits;
use super::progress::TopicProgress;
use super::signs::Signs;
use super::trend::{Sample, Trend};
use super::verdicts::Verdicts;
use crate::config::Policy;
use crate::model::{GroupCondition, GroupVerdict, Time};
use crate::stored;

/// At each poll, ask for `limits`, measure the progress on their timescale, and hand it to `judge`.
#[derive(Debug)]
pub struct Judge {
    cadence: Cadence,
    trend: Trend,
    verdicts: Verdicts,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub verdicts: Vec<GroupVerdict>,
    pub overdue_partitions: u32,
    /// The overdue partition to look at first, and since when it has waited.
    pub longest_wait: Option<(Time, usize)>,
    pub cadence: Option<Duration>,
    /// In records a second.
    pub lag_growth: Option<f64>,
    pub catch_up_seconds: Option<f64>,
}

impl Judge {
    /// `is_new` if the group began on this topic while lagwatch watched.
    pub fn new(is_new: bool) -> Self {
        Self { cadence: Cadence::default(), trend: Trend::default(), verdicts: Verdicts::new(is_new) }
    }

    pub fn limits<'a>(&self, policy: &'a Policy, is_expected: bool, interval: Duration) -> Limits<'a> {
        Limits::new(policy, is_expected, self.cadence.get(), interval)
    }

    pub fn is_newcomer(&self) -> bool {
        self.verdicts.is_newcomer()
    }

    /// For a topic that was created again.
    pub fn forget_trend(&mut self) {
        self.trend = Trend::default();
    }

    pub fn judge(&mut self, progress: &TopicProgress<'_>, limits: &Limits<'_>, now: Time) -> Judgement {
        let signs = Signs::gather(progress.partitions, limits, self.is_newcomer(), now);
        if let Some(wait) = progress.ended_wait {
            self.cadence.observe(wait, limits.interval, now);
        }
        let mut judgement = Judgement {
            overdue_partitions: signs.overdue_partitions,
            longest_wait: signs.stalled.or(signs.stopped),
            cadence: self.cadence.get(),
            ..Judgement::default()
        };
        let mut growing = None;
        if signs.known {
            let (lag, window) = (progress.backlog, limits.timescale.window);
            self.trend.record(Sample { time: now, lag, written: progress.written }, window);
            judgement.lag_growth = self.trend.slope(now, window);
            judgement.catch_up_seconds = match judgement.lag_growth {
                _ if !signs.falling_short => Some(0.0),
                growth => growth.map(|growth| if growth < 0.0 { lag as f64 / -growth } else { f64::INFINITY }),
            };
            let already = self.verdicts.faults.holds(&GroupCondition::Growing);
            growing = self.trend.is_growing(now, window, limits.interval, already).or((lag == 0).then_some(false));
        }
        self.verdicts.judge(progress, &signs, growing, limits, now);
        Judgement { verdicts: if limits.policy.alerts { self.verdicts.list() } else { Vec::new() }, ..judgement }
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.verdicts.faults.changed)
    }

    pub fn save(&self) -> stored::Judge {
        stored::Judge { cadence: self.cadence.save(), trend: self.trend.save(), ..self.verdicts.save() }
    }

    pub fn restore(mut stored: stored::Judge) -> Self {
        let cadence = Cadence::restore(std::mem::take(&mut stored.cadence));
        Self { cadence, trend: Trend::restore(&stored.trend), verdicts: Verdicts::restore(stored) }
    }
}
