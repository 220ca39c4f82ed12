//! Creates the canary's topic and grows it, so that it has a partition whose preferred leader is each broker.

use std::sync::Arc;

use kafka_protocol::ResponseError::{InvalidPartitions, TopicAlreadyExists};
use kafka_protocol::messages::create_partitions_request::{CreatePartitionsAssignment, CreatePartitionsTopic};
use kafka_protocol::messages::create_topics_request::{
    CreatableReplicaAssignment, CreatableTopic, CreatableTopicConfig,
};
use kafka_protocol::messages::{BrokerId, CreatePartitionsRequest, CreateTopicsRequest};

use crate::kafka::{Api, Dialer, Link};
use crate::model::{Name, Topology};
use crate::poll::Problem;
use crate::poll::offsets::topic_name;

const COPIES: usize = 3;
/// An hour of records is a few hundred kilobytes for each partition.
const SETTINGS: [(&str, &str); 4] = [
    ("cleanup.policy", "delete"),
    ("retention.ms", "3600000"),
    ("segment.ms", "3600000"),
    ("message.timestamp.type", "CreateTime"),
];
const TIMEOUT_MS: i32 = 5_000;

/// The replicas of each partition that is missing. Empty too while there are too few live brokers to hold them.
pub fn missing_partitions(topology: &Topology, topic: &str) -> Vec<Vec<BrokerId>> {
    let (live, partitions) = (&topology.brokers, topology.topic(topic).map_or(&[][..], |topic| &topic.partitions));
    let copies = partitions
        .first()
        .map_or(live.len().max(topology.replica_holders.len()).min(COPIES), |first| first.replicas.len());
    let lacks_one = |&index: &usize| {
        copies <= live.len() && partitions.iter().all(|partition| partition.replicas.first() != Some(&live[index].id))
    };
    let replicas = |first| live.iter().cycle().skip(first).take(copies).map(|broker| BrokerId(broker.id)).collect();
    (0..live.len()).filter(lacks_one).map(replicas).collect()
}

pub async fn add_partitions(topology: Arc<Topology>, topic: Name, dialer: Arc<Dialer>) -> Result<(), Problem> {
    let Some(controller) = topology.controller.and_then(|id| topology.broker(id)).or(topology.brokers.first()) else {
        return Ok(());
    };
    let (mut link, missing) = (Link::new(controller.address.clone(), dialer), missing_partitions(&topology, &topic));
    let (api, error_code) = match topology.topic(&topic) {
        None => {
            let assignments = (0..).zip(missing).map(|(index, ids)| {
                CreatableReplicaAssignment::default().with_partition_index(index).with_broker_ids(ids)
            });
            let settings = SETTINGS.map(|(name, value)| {
                CreatableTopicConfig::default().with_name(name.into()).with_value(Some(value.into()))
            });
            let new = CreatableTopic::default()
                .with_name(topic_name(&topic))
                .with_num_partitions(-1)
                .with_replication_factor(-1);
            let new = new.with_assignments(assignments.collect()).with_configs(settings.into());
            let answer = link
                .send(|_| CreateTopicsRequest::default().with_topics(vec![new.clone()]).with_timeout_ms(TIMEOUT_MS))
                .await?;
            (CreateTopicsRequest::NAME, answer.topics.first().map(|topic| topic.error_code))
        }
        Some(existing) => {
            let more = CreatePartitionsTopic::default()
                .with_name(topic_name(&topic))
                .with_count((existing.partitions.len() + missing.len()) as i32);
            let more = more.with_assignments(Some(
                missing.into_iter().map(|ids| CreatePartitionsAssignment::default().with_broker_ids(ids)).collect(),
            ));
            let answer = link
                .send(|_| {
                    CreatePartitionsRequest::default().with_topics(vec![more.clone()]).with_timeout_ms(TIMEOUT_MS)
                })
                .await?;
            (CreatePartitionsRequest::NAME, answer.results.first().map(|topic| topic.error_code))
        }
    };
    // Another replica of lagwatch was quicker, or the topology has yet to show our own last change.
    let is_failure = |code: &i16| ![TopicAlreadyExists.code(), InvalidPartitions.code()].contains(code);
    Problem::check_topic(api, error_code.filter(is_failure).unwrap_or(0), &topic)
}
