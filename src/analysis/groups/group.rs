//! One group as a whole.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::idleness::Idleness;
use super::progress::Progress;
use super::rebalances::Rebalances;
use super::view::TopicView;
use crate::analysis::context::Context;
use crate::analysis::faults::Faults;
use crate::analysis::logs::Logs;
use crate::config::Policy;
use crate::model::{
    Detail, GroupCondition, GroupReport, GroupState, GroupVerdict, Labels, Name, Observation, ObservedGroup,
    ProgressReport, Topology,
};

/// A coordinator that has just handed a group over answers without it before our view of the cluster catches up.
const ABSENCES_UNTIL_GONE: u8 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Group {
    /// Absent for an expected group that has not been seen, or has gone.
    group_type: Option<Name>,
    /// Sorted by topic.
    progress: Vec<Progress>,
    rebalances: Rebalances,
    idleness: Idleness,
    faults: Faults<GroupCondition>,
    #[serde(skip)]
    absences: u8,
    #[serde(skip)]
    policy: Option<Box<(Policy, Arc<Labels>)>>,
}

/// One poll, as it concerns one group.
pub struct Visit<'a> {
    pub name: &'a Name,
    pub observed: Option<&'a ObservedGroup>,
    pub topology: &'a Topology,
    /// Whether the poll before saw every group, so that what is new now has just begun.
    pub follows_full_poll: bool,
    pub offsets_retention: Duration,
}

impl Group {
    /// A group is gone only when the broker that would know it answers without it.
    pub fn is_gone(&mut self, visit: &Visit<'_>, seen: &Observation) -> bool {
        if visit.observed.is_some() {
            self.absences = 0;
            return false;
        }
        let topology = visit.topology;
        let answered = |broker| seen.listed_by.contains(&broker);
        let is_denied = if topology.coordinators.is_empty() {
            let mut everyone =
                topology.brokers.iter().map(|broker| broker.id).chain(topology.replica_holders.iter().copied());
            !seen.listed_by.is_empty() && everyone.all(answered)
        } else {
            topology.coordinator_of(visit.name).is_some_and(answered)
        };
        self.absences = self.absences.saturating_add(is_denied.into());
        self.absences >= ABSENCES_UNTIL_GONE
    }

    /// Forgets a group that is gone, all but that it is missing.
    pub fn bury(&mut self, visit: &Visit<'_>, context: &mut Context<'_>) {
        let topics: Vec<_> = self.shown().map(|progress| progress.topic.clone()).collect();
        let is_of_interest = self.policy.as_ref().is_none_or(|policy| policy.0.alerts) && !topics.is_empty();
        if is_of_interest && self.idleness.may_have_expired(visit.offsets_retention, context.now) {
            context.emit(Detail::OffsetsExpired { group: visit.name.clone(), topics, unread: self.lag() });
        }
        self.faults.retain(|&condition| condition == GroupCondition::Missing);
        self.faults.observe(GroupCondition::Missing, Some(true), Duration::ZERO, context.now);
        let (faults, policy) = (std::mem::take(&mut self.faults), self.policy.take());
        *self = Self { faults, policy, absences: self.absences, ..Self::default() };
    }

    pub fn update(&mut self, visit: &Visit<'_>, logs: &mut Logs, context: &mut Context<'_>) -> GroupReport {
        let resolved = self.policy.take().unwrap_or_else(|| {
            let policy = context.settings.policies.resolve(visit.name, None);
            let labels = Arc::new(policy.labels.clone());
            Box::new((policy, labels))
        });
        let (policy, labels) = &*resolved;
        let topics = self.update_topics(visit, logs, context);
        if let Some(observed) = visit.observed {
            self.judge(observed, policy, visit.offsets_retention, context);
        }
        let verdicts = self.faults.verdicts().filter(|_| policy.alerts);
        let report = GroupReport {
            name: visit.name.clone(),
            has_commits_read: visit.observed.is_some_and(|observed| observed.commits.is_some()),
            is_muted: !policy.alerts,
            exists: self.group_type.is_some(),
            group_type: self.group_type.clone().unwrap_or_default(),
            labels: labels.clone(),
            state: visit.observed.and_then(|observed| observed.state.clone()),
            members: visit.observed.and_then(|observed| observed.members.as_ref()).map(|members| members.len() as u32),
            rebalances: self.rebalances.count,
            offsets_expire: self.idleness.expiry(visit.offsets_retention).filter(|_| !topics.is_empty()),
            verdicts: verdicts.map(|(&condition, since)| GroupVerdict { condition, since }).collect(),
            topics,
        };
        self.policy = Some(resolved);
        report
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        let faults = self.progress.iter_mut().map(|progress| &mut progress.verdicts.faults);
        faults.chain([&mut self.faults]).fold(false, |changed, faults| changed | std::mem::take(&mut faults.changed))
    }

    fn shown(&self) -> impl Iterator<Item = &Progress> {
        self.progress.iter().filter(|progress| !progress.is_set_aside)
    }

    fn lag(&self) -> u64 {
        self.shown().map(Progress::lag).fold(0, u64::saturating_add)
    }

    fn update_topics(&mut self, visit: &Visit<'_>, logs: &mut Logs, context: &mut Context<'_>) -> Vec<ProgressReport> {
        let mut views = visit.observed.map(|observed| TopicView::all(observed, visit.topology)).unwrap_or_default();
        for &topic in views.keys() {
            if let Err(index) = self.progress.binary_search_by(|progress| progress.topic.cmp(topic)) {
                // Most groups read one topic, and the first growth would make room for four.
                self.progress.reserve_exact(self.progress.is_empty().into());
                self.progress.insert(index, Progress::new(topic.clone(), visit.follows_full_poll));
                self.faults.changed = true;
            }
        }
        let saw_every_topic = visit.observed.is_some_and(|observed| {
            observed.commits.is_some() && !observed.state.as_ref().is_some_and(GroupState::is_rebalancing)
        });
        let mut topics = Vec::with_capacity(self.progress.len());
        self.progress.retain_mut(|progress| {
            // A stale view or a revoked right hides a topic too, and must not erase the verdicts on it.
            progress.is_set_aside = logs.is_missed(&progress.topic);
            if progress.is_set_aside {
                return true;
            }
            let bare = || (!saw_every_topic).then(|| TopicView::bare(visit.name, visit.observed));
            let view = views.remove(&progress.topic).or_else(bare);
            let report =
                view.zip(logs.get_mut(&progress.topic)).map(|(view, logs)| progress.update(&view, logs, context));
            report.map(|report| topics.push(report)).is_some()
        });
        topics
    }

    fn judge(&mut self, observed: &ObservedGroup, policy: &Policy, offsets_retention: Duration, context: &Context<'_>) {
        let now = context.now;
        if self.group_type.as_deref() != Some(&observed.group_type) {
            self.group_type = Some(observed.group_type.as_str().into());
        }
        let rebalancing = self.rebalances.observe(observed, policy.rebalance_after, now);
        let moved_at = self.progress.iter().filter_map(|progress| progress.moved_at).max();
        self.idleness.observe(observed, moved_at, offsets_retention, now);
        // A client that only commits may be renewing the same offsets, which cannot be seen.
        let is_unattended = || self.shown().next().is_some() && (observed.is_joined || self.lag() > 0);
        let expiring = self.idleness.expires_soon(offsets_retention, now) && is_unattended();

        self.faults.observe(GroupCondition::Missing, Some(false), Duration::ZERO, now);
        self.faults.observe(GroupCondition::Rebalancing, rebalancing, Duration::ZERO, now);
        self.faults.observe(GroupCondition::OffsetsExpiring, Some(expiring), Duration::ZERO, now);
    }
}
