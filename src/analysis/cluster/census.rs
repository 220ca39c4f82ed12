//! Counts of partitions and replicas in one view, by broker and by topic.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::isr::IsrWatch;
use crate::model::{BrokerId, BrokerStatus, Topic, TopicReport, Topology};

#[derive(Debug)]
pub struct Census {
    pub brokers: BTreeMap<BrokerId, BrokerStatus>,
    pub topics: Arc<[TopicReport]>,
}

impl Census {
    pub fn take(topology: &Topology, isr: &IsrWatch) -> Self {
        let mut brokers: BTreeMap<_, _> =
            topology.replica_holders.iter().map(|&id| (id, BrokerStatus::default())).collect();
        for broker in &topology.brokers {
            brokers.entry(broker.id).or_default().up = true;
        }
        let topics = topology.topics.iter().map(|topic| count(topic, isr, &mut brokers)).collect();
        Self { brokers, topics }
    }
}

fn count(topic: &Topic, isr: &IsrWatch, brokers: &mut BTreeMap<BrokerId, BrokerStatus>) -> TopicReport {
    let mut report = TopicReport { name: topic.name.clone(), ..TopicReport::default() };
    for (number, partition) in (0..).zip(&topic.partitions) {
        let mut under_replicated = false;
        for &replica in &partition.replicas {
            let out_of_sync = !partition.isr.contains(&replica) && !isr.is_being_added(&topic.name, number, replica);
            let status = brokers.entry(replica).or_default();
            status.replicas += 1;
            status.out_of_sync_replicas += u32::from(out_of_sync);
            under_replicated |= out_of_sync;
        }
        report.partitions += 1;
        report.under_replicated += u32::from(under_replicated);
        match partition.leader {
            Some(leader) => {
                let status = brokers.entry(leader).or_default();
                status.leader_partitions += 1;
                status.under_replicated_partitions += u32::from(under_replicated);
            }
            None => report.offline += 1,
        }
    }
    report
}
