//! ListGroups, and then everything about the groups listed. The broker that lists a group is its coordinator.

use std::sync::Arc;

use kafka_protocol::messages::ListGroupsRequest;

use super::denials::CLUSTER;
use super::listing::{GroupQuery, Listing};
use super::pool::Job;
use super::problem::{Partial, Problem};
use super::{commits, members, shares};
use crate::kafka::Link;
use crate::model::{BrokerId, GroupState, ObservedGroup};

pub fn read(link: &mut Link, (broker, query): (BrokerId, Arc<GroupQuery>)) -> Job<'_, Listing> {
    Box::pin(async move {
        let mut listing = list(link, broker, &query).await?;
        members::describe(link, &query, &mut listing).await;
        // Last, so that they are as fresh as can be when the end offsets are read.
        shares::fetch(link, &query, &mut listing).await;
        commits::fetch(link, &query, &mut listing).await;
        Ok(listing)
    })
}

async fn list(link: &mut Link, broker: BrokerId, query: &GroupQuery) -> Result<Partial<Listing>, Problem> {
    let mut listing = Partial::<Listing>::default();
    if query.denied.contains(CLUSTER) {
        return Ok(listing);
    }
    let response = link.send(|_| ListGroupsRequest::default()).await?;
    listing.value.complete = listing.accepts("ListGroups", response.error_code, CLUSTER);
    let groups = &mut listing.value.groups;
    for listed in response.groups.iter().filter(|listed| query.settings.groups.admits(&listed.group_id)) {
        let state = GroupState::parse(&listed.group_state);
        // Older versions give no type, but the protocol still identifies share and streams groups.
        let group_type = match (listed.group_type.as_str(), listed.protocol_type.as_str()) {
            ("", protocol @ (ObservedGroup::SHARE | ObservedGroup::STREAMS)) => protocol.to_owned(),
            ("", _) => ObservedGroup::CLASSIC.to_owned(),
            (given, _) => given.to_lowercase(),
        };
        groups.push(ObservedGroup {
            name: listed.group_id.as_str().into(),
            coordinator: broker,
            group_type,
            is_joined: !listed.protocol_type.is_empty(),
            members: (state == Some(GroupState::Empty)).then(Vec::new),
            state,
            ..ObservedGroup::default()
        });
    }
    groups.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    groups.dedup_by(|a, b| a.name == b.name);
    Ok(listing)
}
