//! DescribeGroups and ConsumerGroupDescribe: who is in a group, and which partitions each member holds.

use std::sync::Arc;

use kafka_protocol::messages::{ConsumerGroupDescribeRequest, DescribeGroupsRequest, GroupId};

use super::groups::{CLASSIC, GROUPS_PER_REQUEST, Listing};
use super::problem::{Partial, Problem};
use crate::kafka::{Link, parse_assignment};
use crate::model::{GroupState, Member, MemberIdentity, Topology};

const KIP_848: &str = "consumer";
const CONSUMER_PROTOCOL: &str = "consumer";

/// A group that the listing has already shown to be empty is not asked about.
pub async fn describe(link: &mut Link, topology: &Topology, listing: &mut Partial<Listing>) -> Result<(), Problem> {
    let of_type = |wanted| listing.value.ids(|group| group.group_type == wanted && group.members.is_none());
    let (classic, modern) = (of_type(CLASSIC), of_type(KIP_848));
    for ids in classic.chunks(GROUPS_PER_REQUEST) {
        describe_classic(link, topology, ids, listing).await?;
    }
    for ids in modern.chunks(GROUPS_PER_REQUEST) {
        describe_kip_848(link, topology, ids, listing).await?;
    }
    Ok(())
}

async fn describe_classic(
    link: &mut Link,
    topology: &Topology,
    ids: &[GroupId],
    listing: &mut Partial<Listing>,
) -> Result<(), Problem> {
    for described in link.send(|_| DescribeGroupsRequest::default().with_groups(ids.to_vec())).await?.groups {
        let state = GroupState::parse(&described.group_state);
        // Dead also means that the group has just changed its type. The next listing will tell.
        if state == Some(GroupState::Dead)
            || listing.note(Problem::check("DescribeGroups", described.error_code)).is_none()
        {
            continue;
        }
        let Some(group) = listing.value.group(&described.group_id) else { continue };
        let has_assignments =
            state == Some(GroupState::Stable) && described.protocol_type.as_str() == CONSUMER_PROTOCOL;
        let members = described.members.iter().map(|member| {
            let assignment = has_assignments.then(|| parse_assignment(&member.member_assignment)).flatten();
            new_member(topology, [&member.member_id, &member.client_id, &member.client_host], assignment)
        });
        group.members = Some(members.collect());
        group.state = state;
    }
    Ok(())
}

async fn describe_kip_848(
    link: &mut Link,
    topology: &Topology,
    ids: &[GroupId],
    listing: &mut Partial<Listing>,
) -> Result<(), Problem> {
    for described in link.send(|_| ConsumerGroupDescribeRequest::default().with_group_ids(ids.to_vec())).await?.groups {
        if listing.note(Problem::check("ConsumerGroupDescribe", described.error_code)).is_none() {
            continue;
        }
        let Some(group) = listing.value.group(&described.group_id) else { continue };
        let members = described.members.iter().map(|member| {
            let topics = member.assignment.topic_partitions.iter();
            let assignment = topics.map(|topic| (topic.topic_name.as_str(), topic.partitions.clone())).collect();
            new_member(topology, [&member.member_id, &member.client_id, &member.client_host], Some(assignment))
        });
        group.members = Some(members.collect());
        group.state = GroupState::parse(&described.group_state);
        group.epoch = Some(described.group_epoch);
    }
    Ok(())
}

fn new_member(topology: &Topology, identity: [&str; 3], assignment: Option<Vec<(&str, Vec<i32>)>>) -> Member {
    let [member_id, client_id, host] = identity;
    let watched = |(name, partitions): (&str, Vec<i32>)| Some((topology.topic_index(name)?, partitions));
    Member {
        identity: Arc::new(MemberIdentity {
            member_id: member_id.to_owned(),
            client_id: client_id.to_owned(),
            // The broker prints a Java InetAddress, which puts a slash before the address.
            host: host.trim_start_matches('/').to_owned(),
        }),
        assignment: assignment.map(|topics| topics.into_iter().filter_map(watched).collect()),
    }
}
