//! The describe request of each type of group: who is in a group, and which partitions each member holds.

use kafka_protocol::messages::{
    ConsumerGroupDescribeRequest, DescribeGroupsRequest, GroupId, ShareGroupDescribeRequest,
};

use super::listing::{GROUPS_PER_REQUEST, GroupQuery, Listing};
use super::problem::Partial;
use crate::kafka::{Api, Link, StreamsGroupDescribe, Tree, parse_assignment};
use crate::model::{GroupState, Member, MemberIdentity, ObservedGroup};

const CONSUMER_PROTOCOL: &str = "consumer";

/// A member's id, client id and host, and its partitions by topic.
type Described<'a> = ([&'a str; 3], Option<Vec<(&'a str, Vec<i32>)>>);

struct Description<'a> {
    error_code: i16,
    group: &'a str,
    group_type: &'static str,
    state: &'a str,
    epoch: Option<i32>,
    members: Vec<Described<'a>>,
}

/// The answers for KIP-848 and share groups have the same fields in different types.
macro_rules! description {
    ($described:expr, $group_type:expr) => {
        Description {
            error_code: $described.error_code,
            group: &$described.group_id,
            group_type: $group_type,
            state: &$described.group_state,
            epoch: Some($described.group_epoch),
            members: Vec::from_iter($described.members.iter().map(|member| {
                let topics = member.assignment.topic_partitions.iter();
                let assignment = topics.map(|topic| (topic.topic_name.as_str(), topic.partitions.clone())).collect();
                ([&*member.member_id, &member.client_id, &member.client_host], Some(assignment))
            })),
        }
    };
}

/// A group that the listing has already shown to be empty is not asked about, nor is one of an unknown type.
pub async fn describe(link: &mut Link, query: &GroupQuery, listing: &mut Partial<Listing>) {
    let mut called_dead = Vec::new();
    for ids in pending::<DescribeGroupsRequest>(listing, query, ObservedGroup::CLASSIC) {
        let request = |_| DescribeGroupsRequest::default().with_groups(ids.clone());
        let Some(response) = listing.ask(link, request).await else { continue };
        for described in &response.groups {
            let has_assignments =
                described.group_state.as_str() == "Stable" && described.protocol_type.as_str() == CONSUMER_PROTOCOL;
            let members = described.members.iter().map(|member| {
                let assignment = has_assignments.then(|| parse_assignment(&member.member_assignment)).flatten();
                ([&*member.member_id, &member.client_id, &member.client_host], assignment)
            });
            let (group, state, members) = (&described.group_id, &described.group_state, members.collect());
            let error_code = described.error_code;
            let description =
                Description { error_code, group, group_type: ObservedGroup::CLASSIC, state, epoch: None, members };
            if !record::<DescribeGroupsRequest>(description, query, listing) && state.as_str() == "Dead" {
                called_dead.push(group.clone());
            }
        }
    }
    for ids in pending::<ConsumerGroupDescribeRequest>(listing, query, ObservedGroup::CONSUMER) {
        describe_kip_848(link, &ids, query, listing).await;
    }
    // A classic describe calls a live KIP-848 group dead. It may have just changed, or the listing gave no types.
    let mut maybe_kip_848 = listing.value.ids::<ConsumerGroupDescribeRequest>(query, |_| !called_dead.is_empty());
    called_dead.sort_unstable();
    maybe_kip_848.retain(|id| called_dead.binary_search(id).is_ok());
    for ids in maybe_kip_848.chunks(GROUPS_PER_REQUEST) {
        let earlier = listing.problem.clone();
        describe_kip_848(link, ids, query, listing).await;
        listing.problem = earlier;
    }
    for ids in pending::<ShareGroupDescribeRequest>(listing, query, ObservedGroup::SHARE) {
        let request = |_| ShareGroupDescribeRequest::default().with_group_ids(ids.clone());
        let Some(response) = listing.ask(link, request).await else { continue };
        for described in &response.groups {
            record::<ShareGroupDescribeRequest>(description!(described, ObservedGroup::SHARE), query, listing);
        }
    }
    for ids in pending::<StreamsGroupDescribe>(listing, query, ObservedGroup::STREAMS) {
        let request = |_| StreamsGroupDescribe(ConsumerGroupDescribeRequest::default().with_group_ids(ids.clone()));
        let Some(response) = listing.ask(link, request).await else { continue };
        for described in response["groups"].items() {
            record::<StreamsGroupDescribe>(of_streams(described), query, listing);
        }
    }
}

/// In the pieces that one request takes.
fn pending<R: Api>(listing: &Partial<Listing>, query: &GroupQuery, group_type: &str) -> Vec<Vec<GroupId>> {
    let ids = listing.value.ids::<R>(query, |group| group.group_type == group_type && group.members.is_none());
    ids.chunks(GROUPS_PER_REQUEST).map(<[_]>::to_vec).collect()
}

async fn describe_kip_848(link: &mut Link, ids: &[GroupId], query: &GroupQuery, listing: &mut Partial<Listing>) {
    let request = |_| ConsumerGroupDescribeRequest::default().with_group_ids(ids.to_vec());
    let Some(response) = listing.ask(link, request).await else { return };
    for described in &response.groups {
        record::<ConsumerGroupDescribeRequest>(description!(described, ObservedGroup::CONSUMER), query, listing);
    }
}

/// A member is assigned tasks, and a task reads one partition of each source of its subtopology.
fn of_streams(described: &Tree) -> Description<'_> {
    let sources = |tasks: &Tree| {
        let parts = described["topology"]["subtopologies"].items();
        let part = parts.into_iter().find(|part| part["subtopology_id"].text() == tasks["subtopology_id"].text());
        part.into_iter().flat_map(|part| {
            part["source_topics"]
                .items()
                .chain(part["repartition_source_topics"].items().map(|internal| &internal["topic"]))
        })
    };
    let members = described["members"].items().map(|member| {
        let assignment = member["assignment"]["active_tasks"].items().flat_map(|tasks| {
            let partitions: Vec<_> =
                tasks["partitions"].items().filter_map(|number| Some(number.number()? as i32)).collect();
            sources(tasks).map(move |topic| (topic.text(), partitions.clone()))
        });
        (["member_id", "client_id", "client_host"].map(|name| member[name].text()), Some(assignment.collect()))
    });
    Description {
        error_code: described.error_code(),
        group: described["group_id"].text(),
        group_type: ObservedGroup::STREAMS,
        state: described["group_state"].text(),
        epoch: described["group_epoch"].number().map(|epoch| epoch as i32),
        members: members.collect(),
    }
}

/// False if it tells nothing about the group.
fn record<R: Api>(description: Description<'_>, query: &GroupQuery, listing: &mut Partial<Listing>) -> bool {
    let state = GroupState::parse(description.state);
    let group = listing.answered::<R>(description.error_code, description.group);
    let Some(group) = group.filter(|_| state != Some(GroupState::Dead)) else { return false };
    let mut hidden_topic = None;
    let mut watched = |(name, partitions): (&str, Vec<i32>)| {
        let index = query.topology.topic_index(name);
        if index.is_none() && hidden_topic.is_none() && !name.is_empty() && query.settings.topics.admits(name) {
            hidden_topic = Some((group.name.clone(), name.to_owned()));
        }
        Some((index?, partitions.into_boxed_slice()))
    };
    let members = description.members.into_iter().map(|([member_id, client_id, host], assignment)| Member {
        // The broker prints a Java InetAddress, which puts a slash before the address.
        identity: MemberIdentity::new(member_id, client_id, host.trim_start_matches('/')),
        assignment: assignment.map(|topics| topics.into_iter().filter_map(&mut watched).collect()),
    });
    group.members = Some(members.collect());
    (group.state, group.epoch) = (state, description.epoch);
    description.group_type.clone_into(&mut group.group_type);
    listing.value.hidden_topic = listing.value.hidden_topic.take().or(hidden_topic);
    true
}
