//! Answers about groups, all of which are classic.

use bytes::BufMut;
use kafka_protocol::ResponseError::GroupIdNotFound;
use kafka_protocol::messages::consumer_protocol_assignment::TopicPartition;
use kafka_protocol::messages::describe_groups_response::{DescribedGroup, DescribedGroupMember};
use kafka_protocol::messages::list_groups_response::ListedGroup;
use kafka_protocol::messages::offset_fetch_response::*;
use kafka_protocol::messages::*;
use kafka_protocol::protocol::Encodable;

use super::{Group, Node};
use crate::wire::text;

pub fn list(node: &Node<'_>, _: ListGroupsRequest) -> ListGroupsResponse {
    let own = node.world.groups.iter().filter(|(name, _)| node.world.coordinator(name) == Some(node.id));
    let groups = own.map(|(name, group)| {
        let (state, protocol) = if group.members > 0 { ("Stable", "consumer") } else { ("Empty", "") };
        let listed = ListedGroup::default().with_group_id(text(name)).with_group_type(text("classic"));
        listed.with_group_state(text(state)).with_protocol_type(text(protocol))
    });
    ListGroupsResponse::default().with_groups(groups.collect())
}

pub fn describe(node: &Node<'_>, request: DescribeGroupsRequest) -> DescribeGroupsResponse {
    let groups = request.groups.into_iter().map(|id| {
        let described = DescribedGroup::default().with_group_id(id.clone());
        let Some(group) = node.world.groups.get(id.as_str()) else {
            return described.with_error_code(GroupIdNotFound.code());
        };
        let partitions = node.world.topics.get(&group.topic).map_or(0, |topic| topic.partitions);
        let members = (0..group.members).map(|number| member(&id, group, number, partitions));
        described.with_group_state(text("Stable")).with_protocol_type(text("consumer")).with_members(members.collect())
    });
    DescribeGroupsResponse::default().with_groups(groups.collect())
}

fn member(name: &str, group: &Group, number: i32, partitions: i32) -> DescribedGroupMember {
    let own = (number..partitions).step_by(group.members as usize).collect();
    let topic = TopicPartition::default().with_topic(text(&group.topic)).with_partitions(own);
    let mut assignment = Vec::new();
    assignment.put_i16(0);
    let encoded =
        ConsumerProtocolAssignment::default().with_assigned_partitions(vec![topic]).encode(&mut assignment, 0);
    encoded.expect("every field is in version 0");
    // As long as the ids that the Java client makes.
    let client = format!("consumer-{name}-{number}");
    DescribedGroupMember::default()
        .with_member_id(text(&format!("{client}-{}", uuid::Uuid::nil())))
        .with_client_id(text(&client))
        .with_client_host(text(&format!("/10.0.0.{number}")))
        .with_member_assignment(assignment.into())
}

pub fn commits(node: &Node<'_>, request: OffsetFetchRequest) -> OffsetFetchResponse {
    let groups = request.groups.into_iter().map(|asked| {
        let topic = node.world.groups.get(asked.group_id.as_str()).and_then(|group| {
            let topic = node.world.topics.get(&group.topic)?;
            let commit =
                OffsetFetchResponsePartitions::default().with_committed_offset(group.reading.commit(topic, node.now));
            let partitions = (0..topic.partitions).map(|number| commit.clone().with_partition_index(number));
            Some(
                OffsetFetchResponseTopics::default()
                    .with_name(text(&group.topic))
                    .with_partitions(partitions.collect()),
            )
        });
        OffsetFetchResponseGroup::default().with_group_id(asked.group_id).with_topics(Vec::from_iter(topic))
    });
    OffsetFetchResponse::default().with_groups(groups.collect())
}
