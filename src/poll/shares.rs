//! DescribeShareGroupOffsets. A share group has no commit: it has a start offset, which trails by the last batch that
//! was acknowledged, and from Kafka 4.2 a lag. These are turned into a position that the analysis treats as a commit.

use std::collections::HashMap;

use kafka_protocol::messages::DescribeShareGroupOffsetsRequest;
use kafka_protocol::messages::describe_share_group_offsets_request::DescribeShareGroupOffsetsRequestGroup;

use super::listing::{GROUPS_PER_REQUEST, GroupQuery, Listing, ShareBacklog};
use super::problem::Partial;
use super::topic_commits::topic_commits;
use crate::kafka::{DescribeShareGroupOffsets, Link};
use crate::model::{Commit, Name, Observation, ObservedGroup, Offset};

/// By group, topic and partition: the start offset, and the position that it was last given.
#[derive(Default)]
pub struct Positions(HashMap<(Name, Name, usize), (Offset, Offset)>);

pub async fn fetch(link: &mut Link, query: &GroupQuery, listing: &mut Partial<Listing>) {
    let ids = listing.value.ids::<DescribeShareGroupOffsets>(query, |group| group.group_type == ObservedGroup::SHARE);
    for ids in ids.chunks(GROUPS_PER_REQUEST) {
        let groups = || {
            ids.iter()
                .map(|id| DescribeShareGroupOffsetsRequestGroup::default().with_group_id(id.clone()).with_topics(None))
        };
        let request =
            |_| DescribeShareGroupOffsets(DescribeShareGroupOffsetsRequest::default().with_groups(groups().collect()));
        let Some(response) = listing.ask(link, request).await else { continue };
        for answer in response["groups"].items() {
            let Some(group) =
                listing.answered::<DescribeShareGroupOffsets>(answer.error_code(), answer["group_id"].text())
            else {
                continue;
            };
            let (mut commits, mut backlogs) = (Vec::new(), Vec::new());
            for topic in answer["topics"].items() {
                let numbered =
                    || topic["partitions"].items().filter_map(|entry| Some((entry["partition"].number()?, entry)));
                let starts = numbered().map(|(number, entry)| {
                    (number as i32, entry["start_offset"].number().unwrap_or(-1), entry.error_code())
                });
                let Some(found) = topic_commits(&query.topology, topic["topic"].text(), starts) else { continue };
                backlogs.extend(numbered().filter_map(|(number, entry)| {
                    let lag = entry["lag"].number().filter(|&lag| lag >= 0)?;
                    Some(ShareBacklog {
                        group: group.name.clone(),
                        topic: found.topic,
                        partition: number as usize,
                        lag,
                    })
                }));
                commits.push(found);
            }
            commits.sort_by_key(|commits| commits.topic);
            group.commits = Some(commits);
            listing.value.share_backlogs.extend(backlogs);
        }
    }
}

impl Positions {
    /// Replaces each start offset with the end less the lag. The ends are a moment newer than the lags, so a group
    /// that stands still keeps its last position: working it out again would make it seem to move.
    pub fn fill_in(&mut self, seen: &mut Observation, backlogs: Vec<ShareBacklog>) {
        for ShareBacklog { group, topic, partition, lag } in backlogs {
            let Ok(index) = seen.groups.binary_search_by(|observed| observed.name.cmp(&group)) else { continue };
            let commits = seen.groups[index].commits.as_deref_mut().unwrap_or_default();
            let commits = commits.binary_search_by_key(&topic, |commits| commits.topic).ok().map(|at| &mut commits[at]);
            let Some(commit @ &mut Commit::At(start)) = commits.and_then(|commits| commits.commits.get_mut(partition))
            else {
                continue;
            };
            let Some(end) = seen.logs[topic][partition].end() else {
                *commit = Commit::Unknown;
                continue;
            };
            let key = (group, seen.topology.topics[topic].name.clone(), partition);
            let computed = start.max(end - lag);
            let position = match self.0.get(&key) {
                Some(&(last_start, last)) if start == last_start && lag > 0 && last <= end => last,
                Some(&(last_start, last)) if start > last_start && last <= end => computed.max(last),
                _ => computed,
            };
            self.0.insert(key, (start, position));
            *commit = Commit::At(position);
        }
    }

    pub fn keep(&mut self, exists: impl Fn(&Name) -> bool) {
        self.0.retain(|(group, ..), _| exists(group));
    }
}
