//! OffsetFetch on Kafka 0.10.1, which must be told the partitions.

use kafka_protocol::ResponseError::UnknownTopicOrPartition;
use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestTopic;
use kafka_protocol::messages::{GroupId, OffsetFetchRequest};

use super::listing::{GroupQuery, Listing};
use super::offsets::topic_name;
use super::problem::Partial;
use super::topic_commits::commits_in;
use crate::kafka::Link;

pub async fn fetch(link: &mut Link, ids: &[GroupId], query: &GroupQuery, listing: &mut Partial<Listing>) {
    let topology = &*query.topology;
    for id in ids {
        let Some(topics) = listing.value.group(id).map(|group| query.committed_topics.to_ask_about(group, topology))
        else {
            continue;
        };
        let topics = topics.into_iter().map(|index| &topology.topics[index]).map(|topic| {
            let partitions = (0..topic.partitions.len() as i32).collect();
            OffsetFetchRequestTopic::default().with_name(topic_name(&topic.name)).with_partition_indexes(partitions)
        });
        let request = OffsetFetchRequest::default().with_group_id(id.clone()).with_topics(Some(topics.collect()));
        let Some(mut answer) = listing.ask(link, |_| request.clone()).await else { continue };
        // This version has no error for the group as a whole, and repeats it on each partition.
        answer
            .topics
            .iter_mut()
            .for_each(|topic| topic.partitions.retain(|entry| entry.error_code != UnknownTopicOrPartition.code()));
        let error_code = answer
            .topics
            .iter()
            .flat_map(|topic| &topic.partitions)
            .map(|entry| entry.error_code)
            .find(|&code| code != 0);
        if let Some(group) = listing.answered::<OffsetFetchRequest>(error_code.unwrap_or(0), id) {
            group.commits = Some(commits_in!(answer, topology));
            query.committed_topics.note(group, topology);
        }
    }
}
