//! Counts of partitions and replicas in one view, by broker and by topic.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::minimums::Minimums;
use super::moves::Moves;
use super::suspects::Pair;
use crate::analysis::context::Context;
use crate::analysis::logs::Logs;
use crate::model::{BrokerId, BrokerStatus, Topic, TopicReport, Topology};

#[derive(Debug, Default)]
pub struct ReplicaCounts {
    pub brokers: BTreeMap<BrokerId, BrokerStatus>,
    pub topics: Arc<[TopicReport]>,
    /// Who is out of sync with whom.
    pub pairs: BTreeSet<Pair>,
}

impl ReplicaCounts {
    pub fn take(topology: &Topology, moves: &Moves, minimums: &Minimums, logs: &Logs, context: &Context<'_>) -> Self {
        let mut counts = Self::default();
        counts.brokers.extend(topology.replica_holders.iter().map(|&id| (id, BrokerStatus::default())));
        for broker in &topology.brokers {
            counts.brokers.entry(broker.id).or_default().up = true;
        }
        let count = |topic: &Arc<Topic>| counts.count(topic, moves, minimums, minimums.of(&topic.name, logs, context));
        counts.topics = topology.topics.iter().map(count).collect();
        counts.measure_skew();
        counts
    }

    fn count(&mut self, topic: &Topic, moves: &Moves, minimums: &Minimums, min_isr: Option<u32>) -> TopicReport {
        let partitions = topic.partitions.len() as u32;
        let mut report = TopicReport {
            name: topic.name.clone(),
            partitions,
            min_isr,
            under_min_isr: Some(0),
            ..TopicReport::default()
        };
        for (number, partition) in topic.partitions.iter().enumerate() {
            partition.replicas.iter().for_each(|&replica| self.brokers.entry(replica).or_default().replicas += 1);
            let mut missing = 0;
            for follower in partition.outsiders().filter(|replica| !moves.adding(&topic.name, number).contains(replica))
            {
                let status = self.brokers.entry(follower).or_default();
                status.out_of_sync_replicas += 1;
                missing += 1;
                // A live replica of a partition without a leader has nobody to follow, and is not to blame.
                if partition.leader.is_some() || !status.up {
                    self.pairs.insert(Pair { leader: partition.leader, follower });
                }
            }
            report.under_replicated += u32::from(missing > 0);
            let Some(leader) = partition.leader else {
                report.offline += 1;
                continue;
            };
            let status = self.brokers.entry(leader).or_default();
            status.leader_partitions += 1;
            status.non_preferred += u32::from(partition.replicas.first() != Some(&leader));
            let in_sync = partition.isr.len() as u32;
            let is_under = if missing > 0 {
                status.under_replicated_partitions += 1;
                report.on_last_replica += u32::from(in_sync == 1 && missing >= 2);
                min_isr.map(|min| in_sync < min)
            } else {
                let is_short = minimums.is_short(&topic.name, min_isr, in_sync, leader);
                report.short_of_replicas += u32::from(is_short == Some(true));
                is_short
            };
            report.under_min_isr =
                report.under_min_isr.zip(is_under).map(|(count, is_under)| count + u32::from(is_under));
        }
        report
    }

    fn measure_skew(&mut self) {
        let live = || self.brokers.values().filter(|status| status.up);
        let mean = |count: fn(&BrokerStatus) -> u32| {
            live().map(|status| f64::from(count(status))).sum::<f64>() / live().count() as f64
        };
        let (leaders, replicas) = (mean(|status| status.leader_partitions), mean(|status| status.replicas));
        let skew = |own: u32, mean: f64| (mean > 0.0).then(|| f64::from(own) / mean - 1.0);
        for status in self.brokers.values_mut().filter(|status| status.up) {
            status.leader_skew = skew(status.leader_partitions, leaders);
            status.replica_skew = skew(status.replicas, replicas);
        }
    }
}
