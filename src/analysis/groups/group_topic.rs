//! One group on one topic: its commits are measured, the judge is given the result, and both go into a report.

use std::sync::Arc;

use super::chart::Chart;
use super::commits::{Commits, Measured};
use super::follower::{Arrival, Round, WholeGroup};
use super::observed::ObservedTopic;
use crate::analysis::context::Context;
use crate::analysis::logs::TopicLogs;
use crate::config::Policy;
use crate::judge::{Judge, Judgement, Limits, Progress, TopicProgress, is_generated};
use crate::model::{Detail, Labels, Name, Owners, ProgressReport, Stall, Time};
use crate::stored;

#[derive(Debug, Default)]
pub struct GroupTopic {
    pub topic: Name,
    /// That of the topic to which the commits belong.
    incarnation: u32,
    pub commits: Commits,
    pub judge: Judge,
    pub presence: Presence,
    /// For the next poll, if anyone has looked.
    pub has_successor: Option<bool>,
    settings: Option<Arc<Resolved>>,
    /// Whether a commit has been read since this process started.
    is_current: bool,
    chart: Chart,
    owners: Owners,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Presence {
    #[default]
    Shown,
    /// Its topic cannot be seen. A stale view or a revoked right does that too, and must not erase the verdicts.
    SetAside,
    /// Since then it has had no commit or member here. Where it stood is remembered, in case it comes back.
    Gone(Time),
}

/// What follows from the names, and costs too much to work out at each poll.
#[derive(Debug)]
struct Resolved {
    policy: Policy,
    labels: Arc<Labels>,
    has_generated_name: bool,
}

impl GroupTopic {
    /// `is_new` if the group has just begun on this topic, rather than been found there.
    pub fn new(topic: Name, is_new: bool, now: Time) -> Self {
        Self { topic, judge: Judge::new(is_new.then_some(now), now), ..Self::default() }
    }

    /// For when its commits are gone. False if there is nothing to remember.
    pub fn remember(&mut self, now: Time) -> bool {
        if !matches!(self.presence, Presence::Gone(_)) {
            (self.presence, self.chart, self.owners) = (Presence::Gone(now), Chart::default(), Owners::default());
            self.judge.forget_verdicts();
            return self.commits.remember() && !self.judge.is_superseded();
        }
        true
    }

    pub fn belongs_to(&self, logs: &TopicLogs) -> bool {
        self.incarnation == logs.incarnation
    }

    pub fn is_promised(&self) -> bool {
        self.settings.as_ref().is_some_and(|resolved| resolved.policy.promises.any_threshold)
    }

    pub fn update(
        &mut self,
        observed: &ObservedTopic<'_>,
        group: WholeGroup,
        logs: &mut TopicLogs,
        context: &mut Context<'_>,
    ) -> ProgressReport {
        if !self.belongs_to(logs) {
            self.incarnation = logs.incarnation;
            self.commits.forget_offsets();
            self.judge.forget_trend();
        }
        self.presence = Presence::Shown;
        let resolved = Arc::clone(self.settings.get_or_insert_with(|| {
            let policy = context.settings.policies.resolve(observed.group, Some(&self.topic));
            Arc::new(Resolved {
                labels: Arc::new(policy.labels.clone()),
                policy,
                has_generated_name: is_generated(observed.group),
            })
        }));
        let (now, is_expected) = (context.now, context.settings.expected_groups.contains(observed.group));
        let limits = self.judge.limits(&resolved.policy, is_expected, context.interval, now);
        let arrival = match self.judge.is_newcomer() {
            true if self.judge.starts_at_the_edge(now) => Arrival::AtTheEdge,
            true => Arrival::OnItsWayIn,
            false => Arrival::Settled,
        };
        let round = Round {
            topic: &self.topic,
            observed,
            group,
            retention: logs.retention(),
            timescale: limits.timescale,
            arrival,
            is_fresh_pod: resolved.has_generated_name && self.judge.born().is_some(),
            has_left: self.judge.has_left(&resolved.policy),
        };
        let measured = self.commits.update(&round, logs, context);
        let progress = self.progress(&measured, observed, group, logs, context);
        let judgement = self.judge.judge(&progress, &limits, now);
        if judgement.has_just_left && resolved.policy.alerts {
            context.emit(Detail::TopicLeft { group: observed.group.clone(), topic: self.topic.clone() });
        }
        observed.renew_owners(&mut self.owners);
        ProgressReport { labels: resolved.labels.clone(), ..self.report(measured, judgement, &limits, logs, now) }
    }

    fn progress<'a>(
        &mut self,
        measured: &'a Measured,
        observed: &ObservedTopic<'_>,
        group: WholeGroup,
        logs: &TopicLogs,
        context: &Context<'_>,
    ) -> TopicProgress<'a> {
        let (account, overview) = (&self.commits.shared.account, self.commits.overview);
        TopicProgress {
            partitions: &measured.partitions,
            backlog: overview.lag,
            written: logs.produced(),
            attendance: observed.attendance(overview.is_owned),
            has_moved: measured.has_moved,
            ended_wait: measured.ended_wait,
            went_back: measured.went_back,
            was_reset: account.was_reset_recently(context.now) || overview.is_beyond_end,
            has_lost: account.losses.is_alarmed(context.now),
            active_elsewhere_at: group.alive_at,
            has_successor: self.has_successor.take(),
            is_reachable: context.is_reachable,
        }
    }

    fn report(
        &mut self,
        measured: Measured,
        judgement: Judgement,
        limits: &Limits<'_>,
        logs: &TopicLogs,
        now: Time,
    ) -> ProgressReport {
        let (report, account) = (measured.report, &self.commits.shared.account);
        self.is_current |=
            report.lag.is_some() || !measured.partitions.iter().any(|own| matches!(own, Progress::Unknown));
        self.chart.record(&report, [account.consumed, logs.produced()], limits.interval, now);
        let stall = judgement.longest_wait.map(|(partition, since)| Stall {
            partition,
            since,
            owner: self.owners.get(partition).cloned().flatten(),
            is_behind_transaction: report.partitions[partition]
                .commit()
                .is_some_and(|commit| logs.partitions[partition].holds_back(commit)),
        });
        ProgressReport {
            topic: self.topic.clone(),
            owners: self.owners.clone(),
            history: self.chart.points.clone(),
            consumed: self.is_current.then_some(account.consumed),
            totals: account.totals,
            recently_lost: account.losses.recent(now),
            verdicts: judgement.verdicts,
            lapsed: judgement.lapsed,
            overdue_partitions: judgement.overdue_partitions,
            stall,
            cadence: judgement.cadence,
            routine: judgement.routine,
            lag_growth: judgement.lag_growth,
            catch_up_seconds: judgement.catch_up_seconds,
            ..report
        }
    }

    pub fn save(&self) -> stored::GroupTopic {
        let (topic, incarnation) = (self.topic.clone(), self.incarnation);
        let gone_since = if let Presence::Gone(since) = self.presence { Some(since) } else { None };
        stored::GroupTopic { topic, incarnation, gone_since, judge: self.judge.save(), ..self.commits.save() }
    }

    pub fn restore(mut stored: stored::GroupTopic, group: &Name) -> Self {
        Self {
            topic: stored.topic.clone(),
            incarnation: stored.incarnation,
            presence: stored.gone_since.map_or(Presence::Shown, Presence::Gone),
            judge: Judge::restore(std::mem::take(&mut stored.judge)),
            commits: Commits::restore(stored, group),
            ..Self::default()
        }
    }
}
