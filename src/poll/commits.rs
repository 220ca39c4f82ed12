//! OffsetFetch: what groups have committed.

use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestGroup;
use kafka_protocol::messages::{GroupId, OffsetFetchRequest};

use super::groups::{GROUPS_PER_REQUEST, GroupQuery, Listing};
use super::old_commits;
use super::problem::{Partial, Problem};
use crate::kafka::Link;
use crate::model::{Commit, ObservedGroup, TopicCommits, Topology};

const FIRST_FOR_ALL_TOPICS: i16 = 2;
const FIRST_BATCHED: i16 = 8;

/// The batched and the single form of the answer have the same fields in different types.
macro_rules! commits_in {
    ($answer:expr, $topology:expr) => {
        Vec::from_iter($answer.topics.iter().filter_map(|topic| {
            let entries = topic.partitions.iter().map(|p| (p.partition_index, p.committed_offset, p.error_code));
            $crate::poll::commits::topic_commits($topology, &topic.name, entries)
        }))
    };
}
pub(super) use commits_in;

pub async fn fetch(link: &mut Link, query: &GroupQuery, listing: &mut Partial<Listing>) -> Result<(), Problem> {
    let ids = listing.value.ids::<OffsetFetchRequest>(query, |group| group.group_type != ObservedGroup::SHARE);
    if query.topology.topics.is_empty() {
        // If that is because they are hidden, each commit asked for would be a line in the audit log.
        listing.value.groups.iter_mut().for_each(|group| group.commits = Some(Vec::new()));
        return Ok(());
    }
    match link.version::<OffsetFetchRequest>().await? {
        FIRST_BATCHED.. => {
            for ids in ids.chunks(GROUPS_PER_REQUEST) {
                for answer in link.send(|_| batched_request(ids)).await?.groups {
                    if let Some(group) = listing.answered::<OffsetFetchRequest>(answer.error_code, &answer.group_id) {
                        group.commits = Some(commits_in!(answer, &query.topology));
                    }
                }
            }
        }
        FIRST_FOR_ALL_TOPICS.. => {
            for id in ids {
                let answer =
                    link.send(|_| OffsetFetchRequest::default().with_group_id(id.clone()).with_topics(None)).await?;
                if let Some(group) = listing.answered::<OffsetFetchRequest>(answer.error_code, &id) {
                    group.commits = Some(commits_in!(answer, &query.topology));
                }
            }
        }
        _ => old_commits::fetch(link, &ids, query, listing).await?,
    }
    Ok(())
}

fn batched_request(ids: &[GroupId]) -> OffsetFetchRequest {
    let all_topics = |id: &GroupId| OffsetFetchRequestGroup::default().with_group_id(id.clone()).with_topics(None);
    OffsetFetchRequest::default().with_groups(ids.iter().map(all_topics).collect())
}

/// Absent for a topic that is not watched or has no commit.
pub fn topic_commits(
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
