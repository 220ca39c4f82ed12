//! Answers about the cluster itself.

use kafka_protocol::messages::api_versions_response::ApiVersion;
use kafka_protocol::messages::describe_cluster_response::DescribeClusterBroker;
use kafka_protocol::messages::describe_quorum_response::{PartitionData, ReplicaState, TopicData};
use kafka_protocol::messages::metadata_response::*;
use kafka_protocol::messages::*;

use super::Node;
use crate::wire::text;

/// The only version of each that is answered.
const VERSIONS: [(ApiKey, i16); 12] = [
    (ApiKey::ApiVersions, 4),
    (ApiKey::Metadata, 13),
    (ApiKey::DescribeCluster, 2),
    (ApiKey::DescribeQuorum, 2),
    (ApiKey::ListPartitionReassignments, 0),
    (ApiKey::ListOffsets, 10),
    (ApiKey::Fetch, 12),
    (ApiKey::DescribeConfigs, 4),
    (ApiKey::DescribeLogDirs, 4),
    (ApiKey::ListGroups, 5),
    (ApiKey::DescribeGroups, 6),
    (ApiKey::OffsetFetch, 9),
];

pub fn versions(_: &Node<'_>, _: ApiVersionsRequest) -> ApiVersionsResponse {
    let range = |(key, version)| {
        ApiVersion::default().with_api_key(key as i16).with_min_version(version).with_max_version(version)
    };
    ApiVersionsResponse::default().with_api_keys(VERSIONS.map(range).into()).with_finalized_features_epoch(1)
}

pub fn metadata(node: &Node<'_>, _: MetadataRequest) -> MetadataResponse {
    let brokers = (1..).zip(node.ports).map(|(id, &port)| {
        MetadataResponseBroker::default().with_node_id(BrokerId(id)).with_host(text("127.0.0.1")).with_port(port.into())
    });
    let topics = node.world.topics.iter().map(|(name, topic)| {
        let partitions = (0..topic.partitions).map(|number| {
            let replicas: Vec<_> = node.world.replicas(topic, number).map(BrokerId).collect();
            let partition = MetadataResponsePartition::default().with_partition_index(number).with_leader_epoch(0);
            partition.with_leader_id(replicas[0]).with_isr_nodes(replicas.clone()).with_replica_nodes(replicas)
        });
        let listed = MetadataResponseTopic::default().with_name(Some(text(name)));
        listed.with_topic_id(uuid::Uuid::from_u128(topic.id)).with_partitions(partitions.collect())
    });
    let response = MetadataResponse::default().with_cluster_id(Some(text("simulated"))).with_controller_id(BrokerId(1));
    response.with_brokers(brokers.collect()).with_topics(topics.collect())
}

pub fn cluster(node: &Node<'_>, _: DescribeClusterRequest) -> DescribeClusterResponse {
    let brokers = (1..=node.world.brokers).map(|id| DescribeClusterBroker::default().with_broker_id(BrokerId(id)));
    DescribeClusterResponse::default().with_brokers(brokers.collect())
}

/// Node 0 is the only voter.
pub fn quorum(_: &Node<'_>, _: DescribeQuorumRequest) -> DescribeQuorumResponse {
    let log = PartitionData::default().with_leader_epoch(1).with_current_voters(vec![ReplicaState::default()]);
    DescribeQuorumResponse::default().with_topics(vec![TopicData::default().with_partitions(vec![log])])
}

pub fn reassignments(_: &Node<'_>, _: ListPartitionReassignmentsRequest) -> ListPartitionReassignmentsResponse {
    ListPartitionReassignmentsResponse::default()
}
