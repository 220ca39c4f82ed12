//! ListGroups, and then everything about the groups listed. The broker that lists a group is its coordinator.

use std::sync::Arc;

use kafka_protocol::messages::{GroupId, ListGroupsRequest};
use kafka_protocol::protocol::StrBytes;

use super::crew::Job;
use super::problem::{Partial, Problem};
use super::{commits, members};
use crate::config::ClusterSettings;
use crate::kafka::Link;
use crate::model::{BrokerId, GroupState, ObservedGroup, Topology};

/// Keeps one request from holding a broker's handler thread, and its answer our memory, for too long.
pub const GROUPS_PER_REQUEST: usize = 1_000;
pub const CLASSIC: &str = "classic";

pub struct Share {
    pub broker: BrokerId,
    pub settings: Arc<ClusterSettings>,
    pub topology: Arc<Topology>,
}

/// One coordinator's groups.
#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by name.
    pub groups: Vec<ObservedGroup>,
    /// False while the coordinator is still loading some of its groups.
    pub complete: bool,
}

impl Listing {
    pub fn group(&mut self, name: &str) -> Option<&mut ObservedGroup> {
        let index = self.groups.binary_search_by(|group| (*group.name).cmp(name)).ok()?;
        Some(&mut self.groups[index])
    }

    pub fn ids(&self, wanted: impl Fn(&ObservedGroup) -> bool) -> Vec<GroupId> {
        let groups = self.groups.iter().filter(|group| wanted(group));
        groups.map(|group| GroupId(StrBytes::from_string(group.name.to_string()))).collect()
    }
}

pub fn read(link: &mut Link, share: Share) -> Job<'_, Listing> {
    Box::pin(async move {
        let mut listing = list(link, &share).await?;
        let described = members::describe(link, &share.topology, &mut listing).await;
        listing.note(described);
        // Last, so that they are as fresh as can be when the end offsets are read.
        commits::fetch(link, &share.topology, &mut listing).await?;
        Ok(listing)
    })
}

async fn list(link: &mut Link, share: &Share) -> Result<Partial<Listing>, Problem> {
    let response = link.send(|_| ListGroupsRequest::default()).await?;
    let mut listing = Partial::<Listing>::default();
    listing.value.complete = listing.note(Problem::check("ListGroups", response.error_code)).is_some();
    let groups = &mut listing.value.groups;
    for listed in response.groups.iter().filter(|listed| share.settings.groups.admits(&listed.group_id)) {
        let state = GroupState::parse(&listed.group_state);
        groups.push(ObservedGroup {
            name: listed.group_id.as_str().into(),
            coordinator: share.broker,
            group_type: if listed.group_type.is_empty() { CLASSIC.into() } else { listed.group_type.to_lowercase() },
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
