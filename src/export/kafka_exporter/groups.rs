//! Which of a group's members and partitions kafka_exporter would see.

use std::collections::HashSet;

use crate::model::{Commit, Member, Observation, ObservedGroup, Offset, TopicCommits};

pub struct Position {
    pub partition: usize,
    pub commit: Option<Offset>,
    pub end: Option<Offset>,
}

impl Position {
    pub fn offset(&self) -> Option<Offset> {
        self.commit.or(Some(-1))
    }

    pub fn lag(&self) -> Option<Offset> {
        Some(self.end? - self.commit?)
    }
}

/// It knows only the classic describe, which calls every other kind of group dead.
pub fn members(group: &ObservedGroup) -> Option<&[Member]> {
    if group.group_type == ObservedGroup::CLASSIC { group.members.as_deref() } else { Some(&[]) }
}

/// By topic index. A topic counts only if one of the partitions asked about has a commit.
pub fn positions(
    group: &ObservedGroup,
    seen: &Observation,
    assigned_only: bool,
) -> impl Iterator<Item = (usize, Vec<Position>)> {
    let holders = members(group).filter(|_| assigned_only).unwrap_or_default();
    let assigned: HashSet<_> = (holders.iter().flat_map(|member| member.assignment.iter().flatten()))
        .flat_map(|(topic, partitions)| partitions.iter().map(|&partition| (*topic, partition as usize)))
        .collect();
    let has_commits = members(group).is_some() && group.group_type != ObservedGroup::SHARE;
    group.commits.iter().flatten().filter(move |_| has_commits).filter_map(move |TopicCommits { topic, commits }| {
        let all = commits.iter().zip(&seen.logs[*topic]).enumerate().filter_map(|(partition, (commit, log))| {
            let commit = match *commit {
                Commit::At(offset) => Some(offset),
                Commit::Missing => None,
                Commit::Unknown => return None,
            };
            Some(Position { partition, commit, end: log.end() })
        });
        let was_asked_for = |position: &Position| match assigned_only {
            false => position.end.is_some(),
            // An empty list of partitions is sent as "all that have a commit".
            true if assigned.is_empty() => position.commit.is_some(),
            true => assigned.contains(&(*topic, position.partition)),
        };
        let positions: Vec<_> = all.filter(was_asked_for).collect();
        positions.iter().any(|position| position.commit.is_some()).then_some((*topic, positions))
    })
}
