//! The conditions of a cluster and its brokers.

use std::time::Duration;

use super::Cluster;
use super::counts::ReplicaCounts;
use crate::analysis::context::Context;
use crate::model::ClusterCondition::{self, *};
use crate::model::{BrokerId, BrokerStatus, Hold, LogReport, Name, Subject, TopicReport};

impl Cluster {
    pub(super) fn judge(&mut self, counts: &ReplicaCounts, context: &Context<'_>) {
        let any = |count: fn(&TopicReport) -> Option<u32>| {
            let is_present = counts.topics.iter().any(|topic| count(topic) > Some(0));
            (is_present || counts.topics.iter().all(|topic| count(topic).is_some())).then_some(is_present)
        };
        let signs = [
            (ClusterUnreachable, Some(false)),
            (PartitionsOffline, any(|topic| Some(topic.offline))),
            (PartitionsUnderMinIsr, any(|topic| topic.under_min_isr)),
            (PartitionsOnLastReplica, any(|topic| Some(topic.on_last_replica))),
            (UncleanElection, Some(!self.unclean.recent.is_empty())),
            (QuorumLeaderless, self.control.is_leaderless()),
            (ReassignmentStuck, self.moves.is_stuck(context.settings.cluster_policy.reassignment_stuck)),
        ];
        signs.into_iter().for_each(|(condition, present)| self.observe(condition, Subject::Cluster, present, context));
        counts.brokers.iter().for_each(|(&id, status)| self.judge_broker(id, status, context));
        self.faults.retain(|(_, subject)| !matches!(subject, Subject::Broker(id) if !counts.brokers.contains_key(id)));
    }

    pub(super) fn judge_topics(&mut self, logs: &[LogReport], context: &Context<'_>) {
        for log in logs {
            let hanging = log.open_transaction.map(|open| open >= context.settings.cluster_policy.transaction_hanging);
            self.observe(TransactionHanging, Subject::Topic(log.topic.clone()), hanging, context);
            let (policy, is_probed) = (
                &context.settings.cluster_policy,
                context.settings.produce_delay.iter().any(|probe| probe.topics.contains(&log.topic)),
            );
            let delayed = self
                .producers
                .get_mut(&log.topic)
                .map(|producers| producers.is_delayed(policy.producer_delayed, context.now));
            self.observe(
                ProducerDelayed,
                Subject::Topic(log.topic.clone()),
                delayed.unwrap_or((!is_probed).then_some(false)),
                context,
            );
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

    fn judge_broker(&mut self, id: BrokerId, status: &BrokerStatus, context: &Context<'_>) {
        let (policy, suspicion) = (&context.settings.cluster_policy, self.suspicions.get(&id));
        let was_slow = self.faults.holds(&(BrokerSlow, Subject::Broker(id)));
        let signs = [
            (BrokerDown, Some(!status.up)),
            (PartitionsUnderReplicated, Some(suspicion.is_some_and(|suspicion| suspicion.is_current))),
            (IsrFlapping, Some(suspicion.is_some_and(|suspicion| suspicion.dips >= policy.flapping.dips))),
            (BrokerSlow, if status.up { self.delays.is_slow(id, policy.broker_slow, was_slow) } else { Some(false) }),
            (BrokerMetadataStuck, Some(self.control.is_stale(id))),
            (
                CanaryFailing,
                self.canaries
                    .get(&id)
                    .map(|canary| canary.is_failing)
                    .or((context.settings.canary.is_none() || !status.up).then_some(false)),
            ),
            (LogDirOffline, self.disks.has_offline(id)),
            (DiskFilling, self.disks.is_filling(id, policy.disk_filling)),
        ];
        signs
            .into_iter()
            .for_each(|(condition, present)| self.observe(condition, Subject::Broker(id), present, context));
    }
}
