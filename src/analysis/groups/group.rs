//! One group as a whole.

use std::sync::Arc;
use std::time::Duration;

use super::follower::WholeGroup;
use super::group_topic::{GroupTopic, Presence};
use super::idleness::Idleness;
use super::observed::ObservedTopic;
use super::rebalances::Rebalances;
use crate::analysis::context::Context;
use crate::analysis::logs::Logs;
use crate::config::Policy;
use crate::judge::Faults;
use crate::model::{
    Detail, GroupCondition, GroupReport, GroupVerdict, Labels, Name, Observation, ObservedGroup, ProgressReport, Time,
    Topology,
};
use crate::stored;

/// A coordinator that has just handed a group over answers without it before our view of the cluster catches up.
const ABSENCES_UNTIL_GONE: u8 = 3;
/// For how long it is remembered where a group stood after its commits went.
const REMEMBER: Duration = Duration::from_hours(30 * 24);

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
        if self.group_type.is_none() && self.is_remembered() {
            return true;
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

    /// For a group that is gone. What is left of it is that it is missing, and where it stood.
    pub fn forget(&mut self, poll: &GroupPoll<'_>, context: &mut Context<'_>) {
        let now = context.now;
        if self.group_type.take().is_some() {
            self.emit_commits_gone(self.committed_topics(), self.lag(), poll, context);
            let is_of_interest = self.is_of_interest();
            self.topics.retain_mut(|own| is_of_interest && own.remember(now));
            (self.rebalances, self.idleness) = Default::default();
            self.faults.changed = true;
        }
        self.topics.retain(|own| !has_been_gone_too_long(own, now));
        self.faults.retain(|&condition| condition == GroupCondition::Missing);
        self.faults.observe(GroupCondition::Missing, Some(true), Duration::ZERO, now);
    }

    /// Whether there is anything to keep of a group that is gone.
    pub fn is_remembered(&self) -> bool {
        self.topics.iter().any(|own| matches!(own.presence, Presence::Gone(_)))
    }

    pub fn topic_mut(&mut self, topic: &Name) -> Option<&mut GroupTopic> {
        self.topics.iter_mut().find(|own| own.topic == *topic)
    }

    pub fn update(&mut self, poll: &GroupPoll<'_>, logs: &mut Logs, context: &mut Context<'_>) -> GroupReport {
        let resolved = self.policy.take().unwrap_or_else(|| {
            let policy = context.settings.policies.resolve(poll.name, None);
            let labels = Arc::new(policy.labels.clone());
            Box::new((policy, labels))
        });
        let (policy, labels) = &*resolved;
        let lag = self.lag();
        let (topics, emptied) = self.update_topics(poll, logs, context);
        if policy.alerts && !self.topics.iter().any(has_commits) {
            self.emit_commits_gone(emptied, lag, poll, context);
        }
        if let Some(observed) = poll.observed {
            self.judge(observed, policy, poll.offsets_retention, context);
        }
        if context.is_reachable {
            self.faults.lapse(context.interval, context.now)
        } else {
            self.faults.interrupt()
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
            verdicts: verdicts.map(|(&condition, since)| GroupVerdict { condition, since, against: None }).collect(),
            lapsed: self.faults.lapsed().filter(|_| policy.alerts).map(|(&condition, _)| condition).collect(),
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

    pub fn shown(&self) -> impl Iterator<Item = &GroupTopic> {
        self.topics.iter().filter(|own| own.presence == Presence::Shown)
    }

    fn lag(&self) -> u64 {
        self.shown().map(|own| own.commits.overview.lag).fold(0, u64::saturating_add)
    }

    fn is_of_interest(&self) -> bool {
        self.policy.as_ref().is_none_or(|policy| policy.0.alerts)
    }

    fn committed_topics(&self) -> Vec<Name> {
        self.shown().filter(|own| has_commits(own)).map(|own| own.topic.clone()).collect()
    }

    fn whole(&self) -> WholeGroup {
        let mut whole = WholeGroup::default();
        for GroupTopic { commits, judge, .. } in self.shown() {
            whole.totals.backlog += commits.overview.totals.backlog;
            whole.totals.batches += commits.overview.totals.batches;
            whole.moved_at = whole.moved_at.max(commits.moved_at);
            whole.alive_at = whole.alive_at.max(judge.last_life());
            whole.skipped_at = whole.skipped_at.max(commits.shared.account.skips.latest);
        }
        whole
    }

    fn emit_commits_gone(&self, topics: Vec<Name>, unread: u64, poll: &GroupPoll<'_>, context: &mut Context<'_>) {
        if topics.is_empty() || !self.is_of_interest() {
            return;
        }
        let group = poll.name.clone();
        context.emit(match self.idleness.may_have_expired(poll.offsets_retention, context.now) {
            true => Detail::OffsetsExpired { group, topics, unread },
            false => Detail::GroupDeleted { group, unread },
        });
    }

    /// Also gives the topics on which its last commit has just gone.
    fn update_topics(
        &mut self,
        poll: &GroupPoll<'_>,
        logs: &mut Logs,
        context: &mut Context<'_>,
    ) -> (Vec<ProgressReport>, Vec<Name>) {
        let mut observed_topics =
            poll.observed.map(|observed| ObservedTopic::all(observed, poll.topology)).unwrap_or_default();
        for &topic in observed_topics.keys() {
            if let Err(index) = self.topics.binary_search_by(|own| own.topic.cmp(topic)) {
                // Most groups read one topic, and the first growth would make room for four.
                self.topics.reserve_exact(self.topics.is_empty().into());
                self.topics.insert(index, GroupTopic::new(topic.clone(), poll.follows_full_poll, context.now));
                self.faults.changed = true;
            }
        }
        let saw_every_topic =
            poll.observed.is_some_and(|observed| observed.commits.is_some() && !observed.is_rebalancing());
        let (whole, mut reports, mut emptied) = (self.whole(), Vec::with_capacity(self.topics.len()), Vec::new());
        self.topics.retain_mut(|own| {
            let (observed, is_gone) = (observed_topics.remove(&own.topic), matches!(own.presence, Presence::Gone(_)));
            if logs.is_missed(&own.topic) {
                own.presence = if is_gone { own.presence } else { Presence::SetAside };
                return true;
            }
            let Some(logs) = logs.get_mut(&own.topic) else { return false };
            if is_gone && observed.is_none() {
                return !has_been_gone_too_long(own, context.now);
            }
            let had_commits = has_commits(own) && own.belongs_to(logs);
            // Commits vanish from the answer first when a topic is deleted or hidden, and then its logs cannot be read either.
            let is_sure = saw_every_topic && logs.partitions.iter().any(|log| log.range().is_some());
            let is_kept = match observed.or_else(|| (!is_sure).then(|| ObservedTopic::bare(poll.name, poll.observed))) {
                Some(observed) => {
                    reports.push(own.update(&observed, whole, logs, context));
                    true
                }
                None => own.remember(context.now) && own.belongs_to(logs),
            };
            emptied.extend((had_commits && !has_commits(own)).then(|| own.topic.clone()));
            is_kept
        });
        self.faults.changed |= !emptied.is_empty();
        (reports, emptied)
    }

    fn judge(&mut self, observed: &ObservedGroup, policy: &Policy, offsets_retention: Duration, context: &Context<'_>) {
        let now = context.now;
        if self.group_type.as_deref() != Some(&observed.group_type) {
            self.group_type = Some(observed.group_type.as_str().into());
        }
        let rebalancing = self.rebalances.observe(observed, policy.rebalance_after, now);
        let moved_at = self.topics.iter().filter_map(|own| own.commits.moved_at).max();
        let oldest_commit = self
            .shown()
            .filter(|own| !own.judge.has_left(policy))
            .filter_map(|own| own.commits.overview.oldest_commit)
            .min();
        self.idleness.observe(observed, moved_at, oldest_commit, offsets_retention, now);
        // A client that only commits may be renewing the same offsets, which cannot be seen.
        let is_unattended = observed.is_joined || self.lag() > 0 || self.idleness.quiet_since.is_some();
        let matters = || {
            self.shown().any(|own| !own.judge.has_said_enough())
                || context.settings.expected_groups.contains(&observed.name)
        };
        let expiring = self.idleness.expires_soon(offsets_retention, now)
            && is_unattended
            && self.shown().next().is_some()
            && matters();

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
            renews_commits: self.idleness.renews_commits,
            faults: self.faults.save(|&condition| condition),
        }
    }

    pub fn restore(stored: stored::Group, name: &Name) -> Self {
        Self {
            group_type: stored.group_type,
            topics: stored.topics.into_iter().map(|topic| GroupTopic::restore(topic, name)).collect(),
            rebalances: Rebalances::restore(stored.rebalances, stored.rebalancing),
            idleness: Idleness {
                since: stored.idle_since,
                has_been_active: stored.has_been_active,
                renews_commits: stored.renews_commits,
                quiet_since: None,
            },
            faults: Faults::restore(stored.faults, |condition| condition),
            ..Self::default()
        }
    }
}

fn has_commits(own: &GroupTopic) -> bool {
    own.commits.overview.oldest_commit.is_some()
}

fn has_been_gone_too_long(own: &GroupTopic, now: Time) -> bool {
    matches!(own.presence, Presence::Gone(since) if now - since > REMEMBER)
}
