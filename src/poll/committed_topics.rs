//! Which topics to ask a group about on Kafka 0.10.1, where OffsetFetch must be told the partitions: all of them now
//! and then, and otherwise those that the group is assigned or has committed on.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::model::{Name, ObservedGroup, Topology};

const POLLS_PER_FULL_FETCH: u32 = 30;

/// By group: the topics with commits, and the polls since it was asked about all.
#[derive(Default)]
pub struct CommittedTopics(Mutex<HashMap<Name, (Vec<Name>, u32)>>);

impl CommittedTopics {
    pub fn keep(&self, exists: impl Fn(&Name) -> bool) {
        self.lock().retain(|group, _| exists(group));
    }

    /// Topic indices.
    pub fn to_ask_about(&self, group: &ObservedGroup, topology: &Topology) -> BTreeSet<usize> {
        match self.lock().get(&group.name) {
            Some((committed, polls)) if polls % POLLS_PER_FULL_FETCH != 0 => {
                let assigned = group.members.iter().flatten().flat_map(|member| member.assignment.iter().flatten());
                committed
                    .iter()
                    .filter_map(|name| topology.topic_index(name))
                    .chain(assigned.map(|(topic, _)| *topic))
                    .collect()
            }
            _ => (0..topology.topics.len()).collect(),
        }
    }

    pub fn note(&self, group: &ObservedGroup, topology: &Topology) {
        let names = group.commits.iter().flatten().map(|commits| topology.topics[commits.topic].name.clone());
        let mut groups = self.lock();
        let (committed, polls) = groups.entry(group.name.clone()).or_default();
        *committed = names.collect();
        // One with none may have been listed just before its first commit, or before the topology had its topic.
        *polls = if committed.is_empty() && !group.is_joined { 0 } else { polls.wrapping_add(1) };
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Name, (Vec<Name>, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
