//! ListGroups, and then everything about the groups listed. The broker that lists a group is its coordinator.

use std::collections::HashSet;
use std::sync::Arc;

use kafka_protocol::ResponseError;
use kafka_protocol::messages::{GroupId, ListGroupsRequest};
use kafka_protocol::protocol::StrBytes;

use super::denials::CLUSTER;
use super::old_commits::Sweeps;
use super::pool::Job;
use super::problem::{Partial, Problem};
use super::shares::Backlog;
use super::{commits, members, shares};
use crate::config::ClusterSettings;
use crate::kafka::{Api, Link};
use crate::model::{BrokerId, GroupState, Name, ObservedGroup, Topology};

/// Keeps one request from holding a broker's handler thread, and its answer our memory, for too long.
pub const GROUPS_PER_REQUEST: usize = 1_000;

/// What every coordinator's job is given.
pub struct GroupQuery {
    pub settings: Arc<ClusterSettings>,
    pub topology: Arc<Topology>,
    /// By `denial_key`.
    pub denied: HashSet<Name>,
    pub sweeps: Arc<Sweeps>,
}

/// One coordinator's groups.
#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by name.
    pub groups: Vec<ObservedGroup>,
    /// False while the coordinator is still loading some of its groups.
    pub complete: bool,
    pub share_backlogs: Vec<Backlog>,
    /// A group, and a topic that it is assigned and that no view has shown.
    pub hidden_topic: Option<(Name, String)>,
}

impl Listing {
    pub fn group(&mut self, name: &str) -> Option<&mut ObservedGroup> {
        let index = self.groups.binary_search_by(|group| (*group.name).cmp(name)).ok()?;
        Some(&mut self.groups[index])
    }

    /// Leaves out those for which `R` has been denied.
    pub fn ids<R: Api>(&self, query: &GroupQuery, wanted: impl Fn(&ObservedGroup) -> bool) -> Vec<GroupId> {
        let is_allowed = |name| query.denied.is_empty() || !query.denied.contains(&denial_key::<R>(name));
        let groups = self.groups.iter().filter(|group| wanted(group) && is_allowed(&group.name));
        groups.map(|group| GroupId(StrBytes::from_string(group.name.to_string()))).collect()
    }
}

impl Partial<Listing> {
    /// The group, if the part of an answer that is about it is a success.
    pub fn answered<R: Api>(&mut self, error_code: i16, name: &str) -> Option<&mut ObservedGroup> {
        use ResponseError::{GroupIdNotFound, NotCoordinator};
        // Another broker has it, or it has just gone or changed its type. The poll judges that as a whole.
        if matches!(ResponseError::try_from_code(error_code), Some(NotCoordinator | GroupIdNotFound)) {
            return None;
        }
        let denied_before = self.denied.len();
        if self.accepts(R::NAME, error_code, name) {
            return self.value.group(name);
        }
        self.denied[denied_before..].fill(denial_key::<R>(name));
        None
    }
}

/// A group can be denied to one request and not to another.
fn denial_key<R: Api>(group: &str) -> Name {
    format!("{} {group}", R::NAME).into()
}

pub fn read(link: &mut Link, (broker, query): (BrokerId, Arc<GroupQuery>)) -> Job<'_, Listing> {
    Box::pin(async move {
        let mut listing = list(link, broker, &query).await?;
        let described = members::describe(link, &query, &mut listing).await;
        listing.note(described);
        // Last, so that they are as fresh as can be when the end offsets are read.
        let shared = shares::fetch(link, &query, &mut listing).await;
        listing.note(shared);
        commits::fetch(link, &query, &mut listing).await?;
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
        // A version of the request that gives no type still gives the protocol of the two newest kinds away.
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
