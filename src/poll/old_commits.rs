//! OffsetFetch on Kafka 0.10.1, which must be told the partitions. A group is asked about all of them only now and
//! then, and otherwise about the topics that it is assigned or has committed on.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use kafka_protocol::ResponseError::UnknownTopicOrPartition;
use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestTopic;
use kafka_protocol::messages::{GroupId, OffsetFetchRequest};

use super::commits::commits_in;
use super::groups::{GroupQuery, Listing};
use super::offsets::topic_name;
use super::problem::{Partial, Problem};
use crate::kafka::Link;
use crate::model::{Name, ObservedGroup, Topology};

const POLLS_PER_SWEEP: u32 = 30;

/// By group: the topics with commits, and the polls since it was asked about all.
#[derive(Default)]
pub struct Sweeps(Mutex<HashMap<Name, (Vec<Name>, u32)>>);

impl Sweeps {
    pub fn keep(&self, exists: impl Fn(&Name) -> bool) {
        self.lock().retain(|group, _| exists(group));
    }

    /// Topic indices.
    fn next(&self, group: &ObservedGroup, topology: &Topology) -> BTreeSet<usize> {
        match self.lock().get(&group.name) {
            Some((committed, polls)) if polls % POLLS_PER_SWEEP != 0 => {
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

    fn note(&self, group: &ObservedGroup, topology: &Topology) {
        let names = group.commits.iter().flatten().map(|commits| topology.topics[commits.topic].name.clone());
        let mut sweeps = self.lock();
        let (committed, polls) = sweeps.entry(group.name.clone()).or_default();
        *committed = names.collect();
        // One with none may have been listed just before its first commit, or before the view had its topic.
        *polls = if committed.is_empty() && !group.is_joined { 0 } else { polls.wrapping_add(1) };
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Name, (Vec<Name>, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn fetch(
    link: &mut Link,
    ids: &[GroupId],
    query: &GroupQuery,
    listing: &mut Partial<Listing>,
) -> Result<(), Problem> {
    let topology = &*query.topology;
    for id in ids {
        let Some(topics) = listing.value.group(id).map(|group| query.sweeps.next(group, topology)) else { continue };
        let topics = topics.into_iter().map(|index| &topology.topics[index]).map(|topic| {
            let partitions = (0..topic.partitions.len() as i32).collect();
            OffsetFetchRequestTopic::default().with_name(topic_name(&topic.name)).with_partition_indexes(partitions)
        });
        let request = OffsetFetchRequest::default().with_group_id(id.clone()).with_topics(Some(topics.collect()));
        let mut answer = link.send(|_| request.clone()).await?;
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
            query.sweeps.note(group, topology);
        }
    }
    Ok(())
}
