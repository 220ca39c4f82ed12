//! OffsetFetch: what groups have committed.

use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestGroup;
use kafka_protocol::messages::{GroupId, OffsetFetchRequest};

use super::groups::{GROUPS_PER_REQUEST, Listing};
use super::problem::{Partial, Problem};
use crate::kafka::Link;
use crate::model::{Commit, TopicCommits, Topology};

const FIRST_BATCHED_VERSION: i16 = 8;

/// The batched and the single form of the answer have the same fields in different types.
macro_rules! record {
    ($listing:expr, $topology:expr, $group:expr, $answer:expr) => {
        if $listing.note(Problem::check("OffsetFetch", $answer.error_code)).is_some() {
            let topics = $answer.topics.iter().filter_map(|topic| {
                let entries = topic.partitions.iter().map(|p| (p.partition_index, p.committed_offset, p.error_code));
                topic_commits($topology, &topic.name, entries)
            });
            if let Some(group) = $listing.value.group($group) {
                group.commits = Some(topics.collect());
            }
        }
    };
}

pub async fn fetch(link: &mut Link, topology: &Topology, listing: &mut Partial<Listing>) -> Result<(), Problem> {
    let ids = listing.value.ids(|_| true);
    if link.version::<OffsetFetchRequest>().await? >= FIRST_BATCHED_VERSION {
        for ids in ids.chunks(GROUPS_PER_REQUEST) {
            for answer in link.send(|_| batched_request(ids)).await?.groups {
                record!(listing, topology, &answer.group_id, answer);
            }
        }
    } else {
        for id in ids {
            let answer =
                link.send(|_| OffsetFetchRequest::default().with_group_id(id.clone()).with_topics(None)).await?;
            record!(listing, topology, &id, answer);
        }
    }
    Ok(())
}

fn batched_request(ids: &[GroupId]) -> OffsetFetchRequest {
    let all_topics = |id: &GroupId| OffsetFetchRequestGroup::default().with_group_id(id.clone()).with_topics(None);
    OffsetFetchRequest::default().with_groups(ids.iter().map(all_topics).collect())
}

/// Absent for a topic that is not watched or has no commit.
fn topic_commits(
    topology: &Topology,
    name: &str,
    entries: impl Iterator<Item = (i32, i64, i16)>,
) -> Option<TopicCommits> {
    let topic = topology.topic_index(name)?;
    let mut commits = vec![Commit::Missing; topology.topics[topic].partitions.len()];
    for (partition, offset, error_code) in entries {
        if let Some(commit) = commits.get_mut(partition as usize) {
            *commit = match (error_code, offset) {
                (0, 0..) => Commit::At(offset),
                (0, _) => Commit::Missing,
                _ => Commit::Unknown,
            };
        }
    }
    commits.iter().any(|&commit| commit != Commit::Missing).then_some(TopicCommits { topic, commits })
}
