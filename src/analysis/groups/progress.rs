//! One group on one topic.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Habits, Step};
use super::trend::{Sample, Trend};
use super::view::TopicView;
use crate::analysis::latch::Latches;
use crate::analysis::logs::{Log, TopicLogs};
use crate::analysis::tracker::Context;
use crate::config::Policy;
use crate::model::{
    Commit, CommitMove, CursorReport, Detail, GroupCondition, GroupVerdict, Labels, Name, ProgressReport,
    ProgressTotals, ResetKind,
};

/// How long `reset` holds.
const RECENT: Duration = Duration::from_hours(1);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub topic: Name,
    incarnation: u32,
    /// By partition. Absent where there is no commit.
    cursors: Vec<Option<Cursor>>,
    trend: Trend,
    totals: ProgressTotals,
    latches: Latches<GroupCondition>,
    #[serde(skip)]
    policy: Option<(Policy, Arc<Labels>)>,
}

impl Progress {
    pub fn new(topic: Name) -> Self {
        Self { topic, ..Self::default() }
    }

    pub fn update(&mut self, view: &TopicView<'_>, logs: &mut TopicLogs, context: &mut Context<'_>) -> ProgressReport {
        if self.incarnation != logs.incarnation {
            *self = Self { incarnation: logs.incarnation, totals: self.totals, ..Self::new(self.topic.clone()) };
        }
        let (policy, labels) = self.policy.take().unwrap_or_else(|| {
            let policy = context.settings.policies.resolve(view.group, Some(&self.topic));
            let labels = Arc::new(policy.labels.clone());
            (policy, labels)
        });
        self.cursors.resize_with(logs.partitions.len(), || None);
        let mut report = ProgressReport { topic: self.topic.clone(), labels: labels.clone(), ..Default::default() };
        for (partition, log) in logs.partitions.iter().enumerate() {
            let cursor = self.update_partition(partition, view, log, &mut report, context);
            report.partitions.push(CursorReport { owner: view.owner(partition), ..cursor });
        }
        self.judge(&policy, logs.produced(), &mut report, context);
        self.policy = Some((policy, labels));
        report
    }

    fn update_partition(
        &mut self,
        partition: usize,
        view: &TopicView<'_>,
        log: &Log,
        report: &mut ProgressReport,
        context: &mut Context<'_>,
    ) -> CursorReport {
        let commit = match view.commit(partition) {
            Commit::At(commit) => Some(commit),
            Commit::Unknown => None,
            Commit::Missing => {
                self.cursors[partition] = None;
                report.uncommitted_partitions += 1;
                return CursorReport::default();
            }
        };
        let (Some(offset), Some(range)) = (commit, log.range()) else {
            report.unknown_partitions += 1;
            return CursorReport { commit, ..CursorReport::default() };
        };
        let now = context.now;
        let cursor = self.cursors[partition].get_or_insert_with(|| Cursor::new(offset, range.clone(), now));
        let (from_offset, truncated) = (cursor.commit, log.truncated_at.is_some_and(|at| at >= cursor.moved_at));
        let habits = Habits {
            has_members: view.has_members,
            polls_per_second: context.settings.poll.interval.as_secs_f64().recip(),
        };
        let step = cursor.advance(offset, range, &habits, now);
        let moved = || CommitMove {
            group: view.group.clone(),
            topic: self.topic.clone(),
            partition: partition as i32,
            from_offset,
            to_offset: offset,
        };
        let reset = match step {
            Step::Still => None,
            Step::Read => {
                self.totals.consumed = self.totals.consumed.saturating_add(offset.abs_diff(from_offset));
                None
            }
            Step::Replay | Step::Rewind => {
                context.emit(Detail::Rewind(moved()));
                (step == Step::Rewind).then_some(ResetKind::Rewind)
            }
            Step::Jump => {
                context.emit(Detail::JumpForward(moved()));
                None
            }
            Step::OutOfRange => {
                context.emit(Detail::OutOfRangeReset(moved()));
                Some(if truncated { ResetKind::Truncation } else { ResetKind::OutOfRange })
            }
        };
        if let Some(kind) = reset {
            self.totals.resets += 1;
            self.totals.last_reset = Some((now, kind));
        }
        match cursor.lag() {
            Some(lag) => {
                report.lag = Some(report.lag.unwrap_or(0).saturating_add(lag));
                report.expired = Some(report.expired.unwrap_or(0).saturating_add(cursor.expired()));
            }
            None => report.unknown_partitions += 1,
        }
        CursorReport { commit, lag: cursor.lag(), ..CursorReport::default() }
    }

    fn judge(&mut self, policy: &Policy, produced: u64, report: &mut ProgressReport, context: &Context<'_>) {
        let (now, interval) = (context.now, context.settings.poll.interval);
        let window = policy.trend_window.max(interval * 5);
        let growing = report.lag.and_then(|_| {
            // An unknown partition counts with its last lag, so that it fakes no drop.
            let lag = self.cursors.iter().flatten().filter_map(Cursor::lag).fold(0, u64::saturating_add);
            self.trend.record(Sample { time: now, lag, produced }, window);
            report.lag_growth = self.trend.slope(now, window);
            self.trend.is_growing(now, window, interval, self.latches.holds(&GroupCondition::Growing))
        });
        let reset = self.totals.last_reset.is_some_and(|(time, _)| now - time < RECENT)
            || self.cursors.iter().flatten().any(|cursor| cursor.beyond_end);
        self.latches.observe(GroupCondition::Growing, growing, Duration::ZERO, now);
        self.latches.observe(GroupCondition::Reset, Some(reset), Duration::ZERO, now);

        report.totals = self.totals;
        let verdicts = self.latches.verdicts().filter(|_| policy.alerts);
        report.verdicts = verdicts.map(|(&condition, since)| GroupVerdict { condition, since }).collect();
    }
}
