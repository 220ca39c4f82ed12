//! ListPartitionReassignments: the replicas that are being added. Metadata reveals only a move that begins
//! between two polls.

use std::sync::Arc;

use kafka_protocol::messages::ListPartitionReassignmentsRequest;

use super::denials::CLUSTER;
use super::pool::Job;
use super::problem::Partial;
use crate::kafka::Link;
use crate::model::{Reassignment, Topology};

pub fn read(link: &mut Link, topology: Arc<Topology>) -> Job<'_, Vec<Reassignment>> {
    Box::pin(async move {
        let response = link.send(|_| ListPartitionReassignmentsRequest::default().with_topics(None)).await?;
        let mut answer = Partial::<Vec<_>>::default();
        answer.accepts("ListPartitionReassignments", response.error_code, CLUSTER);
        for listed in &response.topics {
            let Some(topic) = topology.topic_index(&listed.name) else { continue };
            answer.value.extend(listed.partitions.iter().map(|entry| Reassignment {
                topic,
                partition: entry.partition_index as usize,
                adding: entry.adding_replicas.iter().map(|broker| broker.0).collect(),
            }));
        }
        Ok(answer)
    })
}
