//! One coordinator's groups, which ListGroups names and each later request fills in.

use std::collections::HashSet;
use std::sync::Arc;

use kafka_protocol::ResponseError;
use kafka_protocol::messages::GroupId;
use kafka_protocol::protocol::StrBytes;

use super::committed_topics::CommittedTopics;
use super::problem::Partial;
use crate::config::ClusterSettings;
use crate::kafka::Api;
use crate::model::{Name, ObservedGroup, Topology};

/// Keeps one request from holding a broker's handler thread, and its answer our memory, for too long.
pub const GROUPS_PER_REQUEST: usize = 1_000;

/// What every coordinator's job is given.
pub struct GroupQuery {
    pub settings: Arc<ClusterSettings>,
    pub topology: Arc<Topology>,
    /// By `denial_key`.
    pub denied: HashSet<Name>,
    pub committed_topics: Arc<CommittedTopics>,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by name.
    pub groups: Vec<ObservedGroup>,
    /// False while the coordinator is still loading some of its groups.
    pub complete: bool,
    pub share_backlogs: Vec<ShareBacklog>,
    /// A group, and a topic that it is assigned and that the topology lacks.
    pub hidden_topic: Option<(Name, String)>,
    /// How many requests in a row have failed.
    pub failures: u32,
}

/// A share group's lag on one partition, as the broker gives it.
#[derive(Debug)]
pub struct ShareBacklog {
    pub group: Name,
    pub topic: usize,
    pub partition: usize,
    pub lag: i64,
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
