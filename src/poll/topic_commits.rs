//! A group's commits on one topic, from any of the answers that carry them.

use crate::model::{Commit, TopicCommits, Topology};

/// The batched and the single form of OffsetFetch's answer have the same fields in different types.
macro_rules! commits_in {
    ($answer:expr, $topology:expr) => {
        Vec::from_iter($answer.topics.iter().filter_map(|topic| {
            let entries = topic.partitions.iter().map(|p| (p.partition_index, p.committed_offset, p.error_code));
            $crate::poll::topic_commits::topic_commits($topology, &topic.name, entries)
        }))
    };
}
pub(super) use commits_in;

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
