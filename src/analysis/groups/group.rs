//! One group as a whole.

use std::sync::Arc;
use std::time::Duration;

use super::group_topic::GroupTopic;
use super::idleness::Idleness;
use super::observed::ObservedTopic;
use super::rebalances::Rebalances;
use crate::analysis::context::Context;
use crate::analysis::logs::Logs;
use crate::config::Policy;
use crate::judge::Faults;
use crate::model::{
    Detail, GroupCondition, GroupReport, GroupState, GroupVerdict, Labels, Name, Observation, ObservedGroup,
    ProgressReport, Topology,
};
use crate::stored;

/// A coordinator that has just handed a group over answers without it before our view of the cluster catches up.
const ABSENCES_UNTIL_GONE: u8 = 3;

#[derive(Debug, Default)]
pub struct Group {
    /// Absent for an expected group that has not been seen, or has gone.
    group_type: Option<Name>,
    /// Sorted by topic.
    topics: Vec<GroupTopic>,
    rebalances: Rebalances,
    idleness: Idleness,
    faults: Faults<GroupCondition>,
    absences: u8,
    policy: Option<Box<(Policy, Arc<Labels>)>>,
}

/// One poll, as it concerns one group.
pub struct GroupPoll<'a> {
    pub name: &'a Name,
    pub observed: Option<&'a ObservedGroup>,
    pub topology: &'a Topology,
    /// Whether the poll before saw every group, so that what is new now has just begun.
    pub follows_full_poll: bool,
    pub offsets_retention: Duration,
}

impl Group {
    /// A group is gone only when the broker that would know it answers without it.
    pub fn is_gone(&mut self, poll: &GroupPoll<'_>, seen: &Observation) -> bool {
        if poll.observed.is_some() {
            self.absences = 0;
            return false;
        }
        let topology = poll.topology;
        let answered = |broker| seen.listed_by.contains(&broker);
        let is_known_absent = if topology.coordinators.is_empty() {
            let mut everyone =
                topology.brokers.iter().map(|broker| broker.id).chain(topology.replica_holders.iter().copied());
            !seen.listed_by.is_empty() && everyone.all(answered)
        } else {
            topology.coordinator_of(poll.name).is_some_and(answered)
        };
        self.absences = self.absences.saturating_add(is_known_absent.into());
        self.absences >= ABSENCES_UNTIL_GONE
    }

    /// Forgets a group that is gone, all but that it is missing.
    pub fn forget(&mut self, poll: &GroupPoll<'_>, context: &mut Context<'_>) {
        let topics: Vec<_> = self.shown().map(|own| own.topic.clone()).collect();
        let is_of_interest = self.policy.as_ref().is_none_or(|policy| policy.0.alerts) && !topics.is_empty();
        if is_of_interest && self.idleness.may_have_expired(poll.offsets_retention, context.now) {
            context.emit(Detail::OffsetsExpired { group: poll.name.clone(), topics, unread: self.lag() });
        }
        self.faults.retain(|&condition| condition == GroupCondition::Missing);
        self.faults.observe(GroupCondition::Missing, Some(true), Duration::ZERO, context.now);
        let (faults, policy) = (std::mem::take(&mut self.faults), self.policy.take());
        *self = Self { faults, policy, absences: self.absences, ..Self::default() };
    }

    pub fn update(&mut self, poll: &GroupPoll<'_>, logs: &mut Logs, context: &mut Context<'_>) -> GroupReport {
        let resolved = self.policy.take().unwrap_or_else(|| {
            let policy = context.settings.policies.resolve(poll.name, None);
            let labels = Arc::new(policy.labels.clone());
            Box::new((policy, labels))
        });
        let (policy, labels) = &*resolved;
        let topics = self.update_topics(poll, logs, context);
        if let Some(observed) = poll.observed {
            self.judge(observed, policy, poll.offsets_retention, context);
        }
        let verdicts = self.faults.verdicts().filter(|_| policy.alerts);
        let report = GroupReport {
            name: poll.name.clone(),
            has_commits_read: poll.observed.is_some_and(|observed| observed.commits.is_some()),
            is_muted: !policy.alerts,
            exists: self.group_type.is_some(),
            group_type: self.group_type.clone().unwrap_or_default(),
            labels: labels.clone(),
            state: poll.observed.and_then(|observed| observed.state.clone()),
            members: poll.observed.and_then(|observed| observed.members.as_ref()).map(|members| members.len() as u32),
            rebalances: self.rebalances.count,
            offsets_expire: self.idleness.expiry(poll.offsets_retention).filter(|_| !topics.is_empty()),
            verdicts: verdicts.map(|(&condition, since)| GroupVerdict { condition, since }).collect(),
            topics,
        };
        self.policy = Some(resolved);
        report
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        let changed = std::mem::take(&mut self.faults.changed);
        self.topics.iter_mut().fold(changed, |changed, own| changed | own.judge.take_changed())
    }

    fn shown(&self) -> impl Iterator<Item = &GroupTopic> {
        self.topics.iter().filter(|own| !own.is_set_aside)
    }

    fn lag(&self) -> u64 {
        self.shown().map(|own| own.commits.lag()).fold(0, u64::saturating_add)
    }

    fn update_topics(
        &mut self,
        poll: &GroupPoll<'_>,
        logs: &mut Logs,
        context: &mut Context<'_>,
    ) -> Vec<ProgressReport> {
        let mut observed_topics =
            poll.observed.map(|observed| ObservedTopic::all(observed, poll.topology)).unwrap_or_default();
        for &topic in observed_topics.keys() {
            if let Err(index) = self.topics.binary_search_by(|own| own.topic.cmp(topic)) {
                // Most groups read one topic, and the first growth would make room for four.
                self.topics.reserve_exact(self.topics.is_empty().into());
                self.topics.insert(index, GroupTopic::new(topic.clone(), poll.follows_full_poll));
                self.faults.changed = true;
            }
        }
        let saw_every_topic = poll.observed.is_some_and(|observed| {
            observed.commits.is_some() && !observed.state.as_ref().is_some_and(GroupState::is_rebalancing)
        });
        let mut topics = Vec::with_capacity(self.topics.len());
        self.topics.retain_mut(|own| {
            // A stale view or a revoked right hides a topic too, and must not erase the verdicts on it.
            own.is_set_aside = logs.is_missed(&own.topic);
            if own.is_set_aside {
                return true;
            }
            let bare = || (!saw_every_topic).then(|| ObservedTopic::bare(poll.name, poll.observed));
            let observed = observed_topics.remove(&own.topic).or_else(bare);
            let report =
                observed.zip(logs.get_mut(&own.topic)).map(|(observed, logs)| own.update(&observed, logs, context));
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
        let moved_at = self.topics.iter().filter_map(|own| own.commits.moved_at).max();
        self.idleness.observe(observed, moved_at, offsets_retention, now);
        // A client that only commits may be renewing the same offsets, which cannot be seen.
        let is_unattended = || self.shown().next().is_some() && (observed.is_joined || self.lag() > 0);
        let expiring = self.idleness.expires_soon(offsets_retention, now) && is_unattended();

        self.faults.observe(GroupCondition::Missing, Some(false), Duration::ZERO, now);
        self.faults.observe(GroupCondition::Rebalancing, rebalancing, Duration::ZERO, now);
        self.faults.observe(GroupCondition::OffsetsExpiring, Some(expiring), Duration::ZERO, now);
    }

    pub fn save(&self) -> stored::Group {
        stored::Group {
            group_type: self.group_type.clone(),
            topics: self.topics.iter().map(GroupTopic::save).collect(),
            rebalances: self.rebalances.count,
            rebalancing: self.rebalances.save(),
            idle_since: self.idleness.since,
            has_been_active: self.idleness.has_been_active,
            faults: self.faults.save(|&condition| condition),
        }
    }

    pub fn restore(stored: stored::Group, name: &Name) -> Self {
        Self {
            group_type: stored.group_type,
            topics: stored.topics.into_iter().map(|topic| GroupTopic::restore(topic, name)).collect(),
            rebalances: Rebalances::restore(stored.rebalances, stored.rebalancing),
            idleness: Idleness { since: stored.idle_since, has_been_active: stored.has_been_active },
            faults: Faults::restore(stored.faults, |condition| condition),
            ..Self::default()
        }
    }
}
