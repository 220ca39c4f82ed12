//! One group on one topic: its commits are measured, the judge is given the result, and both go into a report.

use std::sync::Arc;

use super::chart::Chart;
use super::commits::{Commits, Round};
use super::observed::ObservedTopic;
use crate::analysis::context::Context;
use crate::analysis::logs::TopicLogs;
use crate::config::Policy;
use crate::judge::{Judge, Judgement, Progress, TopicProgress};
use crate::model::{Labels, Name, Owners, ProgressReport, Stall};
use crate::stored;

#[derive(Debug)]
pub struct GroupTopic {
    pub topic: Name,
    /// That of the topic to which the commits belong.
    incarnation: u32,
    pub commits: Commits,
    pub judge: Judge,
    /// While its topic is in no view.
    pub is_set_aside: bool,
    policy: Option<Arc<(Policy, Arc<Labels>)>>,
    /// Whether a commit has been read since this process started.
    is_current: bool,
    chart: Chart,
    owners: Owners,
}

impl GroupTopic {
    /// `is_new` if the group began on this topic while lagwatch watched.
    pub fn new(topic: Name, is_new: bool) -> Self {
        Self::of_parts(topic.clone(), 0, Commits::new(&topic), Judge::new(is_new))
    }

    fn of_parts(topic: Name, incarnation: u32, commits: Commits, judge: Judge) -> Self {
        let (is_set_aside, policy, is_current, chart, owners) = Default::default();
        Self { topic, incarnation, commits, judge, is_set_aside, policy, is_current, chart, owners }
    }

    pub fn update(
        &mut self,
        observed: &ObservedTopic<'_>,
        logs: &mut TopicLogs,
        context: &mut Context<'_>,
    ) -> ProgressReport {
        if std::mem::replace(&mut self.incarnation, logs.incarnation) != logs.incarnation {
            self.commits.forget_offsets();
            self.judge.forget_trend();
        }
        let resolved = Arc::clone(self.policy.get_or_insert_with(|| {
            let policy = context.settings.policies.resolve(observed.group, Some(&self.topic));
            let labels = Arc::new(policy.labels.clone());
            Arc::new((policy, labels))
        }));
        let ((policy, labels), now, interval) = (&*resolved, context.now, context.settings.poll.interval);
        let limits = self.judge.limits(policy, context.settings.expected_groups.contains(observed.group), interval);

        let round = Round {
            topic: &self.topic,
            observed,
            retention: logs.retention(),
            timescale: limits.timescale,
            is_newcomer: self.judge.is_newcomer(),
        };
        let measured = self.commits.update(&round, logs, context);
        let account = &self.commits.account;
        let progress = TopicProgress {
            partitions: &measured.partitions,
            backlog: measured.last_known_lag,
            written: logs.produced(),
            shows_life: measured.has_moved || observed.is_assigned(),
            ended_wait: measured.ended_wait,
            was_reset: account.was_reset_recently(now) || measured.is_beyond_end,
            has_lost: account.losses.is_alarmed(now),
        };
        let Judgement { verdicts, overdue_partitions, longest_wait, cadence, lag_growth, catch_up_seconds } =
            self.judge.judge(&progress, &limits, now);

        let report = measured.report;
        observed.renew_owners(&mut self.owners);
        self.is_current |=
            report.lag.is_some() || !measured.partitions.iter().any(|own| matches!(own, Progress::Unknown));
        self.chart.record(&report, [account.consumed, logs.produced()], interval, now);
        let stall = longest_wait.map(|(since, partition): (_, usize)| Stall {
            partition,
            since,
            owner: self.owners.get(partition).cloned().flatten(),
            is_behind_transaction: report.partitions[partition]
                .commit()
                .is_some_and(|commit| logs.partitions[partition].holds_back(commit)),
        });
        ProgressReport {
            topic: self.topic.clone(),
            labels: labels.clone(),
            owners: self.owners.clone(),
            history: self.chart.points.clone(),
            consumed: self.is_current.then_some(account.consumed),
            totals: account.totals,
            recently_lost: account.losses.recent(now),
            verdicts,
            overdue_partitions,
            stall,
            cadence,
            lag_growth,
            catch_up_seconds,
            ..report
        }
    }

    pub fn save(&self) -> stored::GroupTopic {
        let (topic, incarnation) = (self.topic.clone(), self.incarnation);
        stored::GroupTopic { topic, incarnation, judge: self.judge.save(), ..self.commits.save() }
    }

    pub fn restore(mut stored: stored::GroupTopic, group: &Name) -> Self {
        let judge = Judge::restore(std::mem::take(&mut stored.judge));
        Self::of_parts(stored.topic.clone(), stored.incarnation, Commits::restore(stored, group), judge)
    }
}
