//! Answers about topics.

use kafka_protocol::ResponseError::UnknownTopicOrPartition;
use kafka_protocol::messages::describe_configs_response::{DescribeConfigsResourceResult, DescribeConfigsResult};
use kafka_protocol::messages::describe_log_dirs_response::*;
use kafka_protocol::messages::fetch_response::{FetchableTopicResponse, PartitionData};
use kafka_protocol::messages::list_offsets_response::{ListOffsetsPartitionResponse, ListOffsetsTopicResponse};
use kafka_protocol::messages::*;

use super::Node;
use crate::wire::{self, text};

const BYTES_PER_RECORD: i64 = 84;
const DISK_BYTES: i64 = 1 << 50;
/// Kafka's defaults, for topics and brokers alike.
const SETTINGS: [(&str, &str); 5] = [
    ("cleanup.policy", "delete"),
    ("retention.ms", "604800000"),
    ("retention.bytes", "-1"),
    ("min.insync.replicas", "1"),
    ("offsets.retention.minutes", "10080"),
];

pub fn offsets(node: &Node<'_>, request: ListOffsetsRequest) -> ListOffsetsResponse {
    let topics = request.topics.into_iter().map(|asked| {
        let topic = node.world.topics.get(asked.name.as_str());
        let partitions = asked.partitions.iter().map(|asked| {
            let answer = ListOffsetsPartitionResponse::default().with_partition_index(asked.partition_index);
            let Some(topic) = topic else { return answer.with_error_code(UnknownTopicOrPartition.code()) };
            let end = topic.end(node.now);
            match asked.timestamp {
                -1 => answer.with_offset(end),
                ..0 => answer.with_offset(0),
                time => match topic.end(time - 1) {
                    offset if offset < end => answer.with_offset(offset).with_timestamp(topic.timestamp(offset)),
                    _ => answer,
                },
            }
        });
        ListOffsetsTopicResponse::default().with_partitions(partitions.collect()).with_name(asked.name)
    });
    ListOffsetsResponse::default().with_topics(topics.collect())
}

pub fn fetch(node: &Node<'_>, request: FetchRequest) -> FetchResponse {
    let topics = request.topics.into_iter().map(|asked| {
        let topic = node.world.topics.get(asked.topic.as_str());
        let partitions = asked.partitions.iter().map(|asked| {
            let answer = PartitionData::default().with_partition_index(asked.partition);
            let Some(topic) = topic else { return answer.with_error_code(UnknownTopicOrPartition.code()) };
            let (offset, end) = (asked.fetch_offset, topic.end(node.now));
            let records = wire::batch(offset, topic.timestamp(offset)).ok().filter(|_| offset < end);
            answer.with_high_watermark(end).with_last_stable_offset(end).with_records(records)
        });
        FetchableTopicResponse::default().with_partitions(partitions.collect()).with_topic(asked.topic)
    });
    FetchResponse::default().with_responses(topics.collect())
}

pub fn configs(_: &Node<'_>, request: DescribeConfigsRequest) -> DescribeConfigsResponse {
    let setting =
        |(key, value)| DescribeConfigsResourceResult::default().with_name(text(key)).with_value(Some(text(value)));
    let results = request.resources.into_iter().map(|asked| {
        let result = DescribeConfigsResult::default().with_resource_type(asked.resource_type);
        result.with_resource_name(asked.resource_name).with_configs(SETTINGS.map(setting).into())
    });
    DescribeConfigsResponse::default().with_results(results.collect())
}

pub fn dirs(node: &Node<'_>, _: DescribeLogDirsRequest) -> DescribeLogDirsResponse {
    let topics = node.world.topics.iter().map(|(name, topic)| {
        let held = (0..topic.partitions).filter(|&number| node.world.replicas(topic, number).any(|id| id == node.id));
        let replica = DescribeLogDirsPartition::default().with_partition_size(topic.end(node.now) * BYTES_PER_RECORD);
        let partitions = held.map(|number| replica.clone().with_partition_index(number));
        DescribeLogDirsTopic::default().with_name(text(name)).with_partitions(partitions.collect())
    });
    let dir = DescribeLogDirsResult::default().with_log_dir(text("/data")).with_topics(topics.collect());
    DescribeLogDirsResponse::default()
        .with_results(vec![dir.with_total_bytes(DISK_BYTES).with_usable_bytes(DISK_BYTES / 2)])
}
