//! The conditions of a cluster and its brokers.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Cluster;
use super::counts::ReplicaCounts;
use super::sight::only_source;
use crate::analysis::context::Context;
use crate::config::ClusterSettings;
use crate::model::ClusterCondition::{self, *};
use crate::model::{BrokerId, BrokerStatus, Collector, Hold, LogReport, Name, Outcome, Subject, Time, TopicReport};

impl Cluster {
    /// Call it before each finding. Holds start again if lagwatch itself was down or suspended.
    pub fn wake(&mut self, settings: &ClusterSettings, now: Time) {
        if self.sight.wake(settings, now) {
            self.faults.interrupt();
        }
    }

    /// Call it after each finding. No verdict waits for evidence that has been turned off.
    pub fn follow_collectors(&mut self, collectors: &BTreeMap<Collector, Outcome>, settings: &ClusterSettings) {
        let failing = collectors.iter().filter(|(_, outcome)| **outcome != Outcome::Success);
        self.sight.failing = failing.map(|(&collector, _)| collector).collect();
        let is_off = |collector| matches!(collectors.get(&collector), Some(Outcome::Unsupported(_)));
        self.faults.lapse_at_once(|(condition, subject)| match (condition, subject) {
            (CanaryFailing, _) => settings.canary.is_none(),
            (ProducerDelayed, Subject::Topic(topic)) => {
                !settings.produce_delay.iter().any(|probe| probe.topics.contains(topic))
            }
            _ => only_source(*condition).is_some_and(is_off),
        });
    }

    pub(super) fn judge(&mut self, counts: &ReplicaCounts, context: &Context<'_>) {
        let any = |count: fn(&TopicReport) -> u32| Some(counts.topics.iter().any(|topic| count(topic) > 0));
        let signs = [
            (ClusterUnreachable, Some(false)),
            (PartitionsOffline, any(|topic| topic.offline)),
            (PartitionsUnderMinIsr, self.is_under_min_isr(counts)),
            (PartitionsOnLastReplica, any(|topic| topic.on_last_replica)),
            (UncleanElection, Some(!self.unclean.recent.is_empty())),
            (QuorumLeaderless, self.control.is_leaderless()),
            (ReassignmentStuck, self.moves.is_stuck(context.settings.cluster_policy.reassignment_stuck)),
        ];
        signs.into_iter().for_each(|(condition, present)| self.observe(condition, Subject::Cluster, present, context));
        counts.brokers.iter().for_each(|(&id, status)| self.judge_broker(id, status, context));
        self.faults.retain(|(_, subject)| !matches!(subject, Subject::Broker(id) if !counts.brokers.contains_key(id)));
        self.faults.lapse(context.settings.poll.interval, context.now);
    }

    pub(super) fn judge_topics(&mut self, logs: &[LogReport], context: &Context<'_>) {
        let (policy, is_sampling) =
            (&context.settings.cluster_policy, !self.sight.failing.contains(&Collector::ProduceDelay));
        for log in logs {
            let hanging = log.open_transaction.map(|open| open >= policy.transaction_hanging);
            let hanging = hanging.filter(|&hangs| !hangs || self.transactions.is_in_sight(&log.topic));
            self.observe(TransactionHanging, Subject::Topic(log.topic.clone()), hanging, context);
            let producers = self.producers.get_mut(&log.topic);
            let delayed = producers.and_then(|own| own.is_delayed(policy.producer_delayed, is_sampling, context.now));
            self.observe(ProducerDelayed, Subject::Topic(log.topic.clone()), delayed, context);
        }
        // It rests on the logs too, and `status` takes no view after them.
        if let Some(counts) = &self.counts {
            self.observe(PartitionsUnderMinIsr, Subject::Cluster, self.is_under_min_isr(counts), context);
        }
        let exists = |name: &Name| logs.binary_search_by(|log| log.topic.cmp(name)).is_ok();
        self.faults.retain(|(_, subject)| !matches!(subject, Subject::Topic(name) if !exists(name)));
    }

    pub(super) fn observe(
        &mut self,
        condition: ClusterCondition,
        subject: Subject,
        present: Option<bool>,
        context: &Context<'_>,
    ) {
        let policy = &context.settings.cluster_policy;
        let hold = match condition.row().hold {
            Hold::None => Duration::ZERO,
            Hold::Ordinary => policy.hold,
            Hold::Short => policy.hold_critical,
            Hold::Canary => policy.canary_failing,
        };
        self.faults.observe((condition, subject), present, hold, context.now);
    }

    fn is_under_min_isr(&self, counts: &ReplicaCounts) -> Option<bool> {
        let mut signs = counts.topics.iter().map(|topic| self.minimums.is_failing(topic));
        let is_present = signs.clone().any(|sign| sign == Some(true));
        (is_present || signs.all(|sign| sign.is_some())).then_some(is_present)
    }

    fn judge_broker(&mut self, id: BrokerId, status: &BrokerStatus, context: &Context<'_>) {
        let (policy, suspicion) = (&context.settings.cluster_policy, self.suspicions.get(&id));
        let was_slow = self.faults.holds(&(BrokerSlow, Subject::Broker(id)));
        let canary = self.canaries.get(&id).filter(|_| self.canary_tried_at.contains_key(&id));
        // `broker_down` says all that there is to say of one that is silent.
        let unless_up = (!status.up).then_some(false);
        let signs = [
            (BrokerDown, Some(!status.up)),
            (PartitionsUnderReplicated, Some(suspicion.is_some_and(|suspicion| suspicion.is_current))),
            (IsrFlapping, Some(suspicion.is_some_and(|suspicion| suspicion.dips >= policy.flapping.dips))),
            (BrokerSlow, unless_up.or(self.delays.is_slow(id, policy.broker_slow, was_slow))),
            (BrokerMetadataStuck, self.control.is_stuck(id).or(unless_up)),
            (CanaryFailing, unless_up.or(canary.map(|canary| canary.is_failing))),
            (LogDirOffline, self.disks.has_offline(id)),
            (DiskFilling, self.disks.is_filling(id, policy.disk_filling)),
        ];
        signs
            .into_iter()
            .for_each(|(condition, present)| self.observe(condition, Subject::Broker(id), present, context));
    }
}
