//! What one poll saw of a group, arranged by topic.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::step::Membership;
use crate::judge::Attendance;
use crate::model::{Commit, MemberIdentity, Name, ObservedGroup, Owners, Topology};

pub struct ObservedTopic<'a> {
    pub group: &'a Name,
    pub membership: Membership,
    /// Whether a partition without an owner here truly has none.
    shows_owners: bool,
    /// False during a rebalance, when a topic can be between two members.
    is_settled: bool,
    /// What goes for each partition that `commits` lacks.
    otherwise: Commit,
    commits: &'a [Commit],
    owners: Vec<Option<&'a MemberIdentity>>,
}

impl<'a> ObservedTopic<'a> {
    /// A topic on which the poll saw neither a commit nor an assignment.
    pub fn bare(group: &'a Name, seen: Option<&ObservedGroup>) -> Self {
        let answered = seen.is_some_and(|seen| seen.commits.is_some());
        let members = seen.and_then(|seen| seen.members.as_ref());
        Self {
            group,
            membership: match members {
                Some(members) if !members.is_empty() => Membership::HasMembers,
                Some(_) if seen.is_some_and(|seen| seen.is_joined) => Membership::Deserted,
                _ => Membership::Unknown,
            },
            shows_owners: members.is_some_and(|members| members.iter().all(|member| member.assignment.is_some())),
            is_settled: !seen.is_some_and(ObservedGroup::is_rebalancing),
            otherwise: if answered { Commit::Missing } else { Commit::Unknown },
            commits: &[],
            owners: Vec::new(),
        }
    }

    /// Every topic that the group has committed on or is assigned to.
    pub fn all(seen: &'a ObservedGroup, topology: &'a Topology) -> BTreeMap<&'a Name, Self> {
        let mut topics = BTreeMap::new();
        let bare = || Self::bare(&seen.name, Some(seen));
        for committed in seen.commits.iter().flatten() {
            topics.entry(&topology.topics[committed.topic].name).or_insert_with(bare).commits = &committed.commits;
        }
        for member in seen.members.iter().flatten() {
            for (topic, partitions) in member.assignment.iter().flatten() {
                let topic = &topology.topics[*topic];
                let owners = &mut topics.entry(&topic.name).or_insert_with(bare).owners;
                owners.resize(topic.partitions.len(), None);
                for &partition in partitions {
                    if let Some(owner) = owners.get_mut(partition as usize) {
                        *owner = Some(&member.identity);
                    }
                }
            }
        }
        topics
    }

    pub fn commit(&self, partition: usize) -> Commit {
        self.commits.get(partition).copied().unwrap_or(self.otherwise)
    }

    /// Absent while the broker hides the assignments.
    pub fn is_owned(&self, partition: usize) -> Option<bool> {
        let is_owned = self.owners.get(partition).is_some_and(Option::is_some);
        (is_owned || self.shows_owners).then_some(is_owned)
    }

    /// `was_owned` is what could last be seen, for while the assignments are hidden.
    pub fn attendance(&self, was_owned: bool) -> Attendance {
        match self.membership {
            _ if self.owners.iter().any(Option::is_some) => Attendance::Assigned,
            Membership::HasMembers if self.shows_owners && self.is_settled => Attendance::Elsewhere,
            Membership::HasMembers if was_owned => Attendance::Assigned,
            Membership::Deserted => Attendance::Absent,
            Membership::HasMembers | Membership::Unknown => Attendance::Unknown,
        }
    }

    /// Keeps `known` while it is right, so that the reports hold one copy of each member.
    pub fn renew_owners(&self, known: &mut Owners) {
        let seen = self.owners.iter().map(|owner| owner.map(|owner| owner.member_id()));
        if !seen.eq(known.iter().map(|owner| owner.as_ref().map(|owner| owner.member_id()))) {
            let mut copies = BTreeMap::new();
            let mut share = |owner: &'a MemberIdentity| {
                Arc::clone(copies.entry(owner.member_id()).or_insert_with(|| Arc::new(owner.clone())))
            };
            *known = self.owners.iter().map(|owner| owner.map(&mut share)).collect();
        }
    }
}
