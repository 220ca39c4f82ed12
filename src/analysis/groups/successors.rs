//! Finds the group that has taken over from one that stopped, as when each deployment makes up a new name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use super::group::Group;
use super::group_topic::GroupTopic;
use crate::judge::{Kinship, family, kinship};
use crate::model::{Name, Time};

/// A new version can run beside the old for a while.
const OVERLAP: Duration = Duration::from_hours(6);
/// A nightly job's new version first runs a day after the old.
const NEXT_RUN: Duration = Duration::from_hours(30);
/// A successor that begins within this of the other's end is the same application, and inherits its routine.
const HANDOVER: Duration = Duration::from_mins(35);
/// Of each family on each topic, so that thousands of like names cost no more than a few.
const NEWEST: usize = 16;

struct Living<'a> {
    began: Option<Time>,
    name: &'a Name,
}

pub fn find(groups: &mut BTreeMap<Name, Group>, now: Time) {
    let all = || groups.iter().flat_map(|(name, group)| group.shown().map(move |own| (name, own)));
    let stopped = || all().filter(|(_, own)| own.judge.seeks_successor(now));
    let topics: HashSet<_> = stopped().map(|(_, own)| &own.topic).collect();
    let mut living = HashMap::<_, Vec<_>>::new();
    for (name, own) in all().filter(|(_, own)| topics.contains(&own.topic) && is_living(own, now)) {
        living.entry((&own.topic, family(name))).or_default().push(Living { began: own.judge.began(), name });
    }
    living.values_mut().for_each(|family| family.sort_unstable_by_key(|group| std::cmp::Reverse(group.began)));

    let found = stopped().map(|(name, own)| {
        let kin = living.get(&(&own.topic, family(name))).into_iter().flatten().take(NEWEST);
        let successor = kin.into_iter().find(|other| succeeds(other, name, own));
        let heir = successor.filter(|other| is_handover(other, own) && !own.judge.is_superseded());
        (
            name.clone(),
            own.topic.clone(),
            successor.is_some(),
            heir.map(|heir| (heir.name.clone(), own.judge.routine.clone())),
        )
    });
    for (name, topic, has_successor, inheritance) in Vec::from_iter(found) {
        if let Some(own) = groups.get_mut(&name).and_then(|group| group.topic_mut(&topic)) {
            own.has_successor = Some(has_successor);
        }
        if let Some((heir, routine)) = inheritance
            && let Some(own) = groups.get_mut(&heir).and_then(|group| group.topic_mut(&topic))
        {
            own.judge.inherit(&routine);
        }
    }
}

fn is_living(own: &GroupTopic, now: Time) -> bool {
    !own.judge.seeks_successor(now) && own.judge.last_life().is_some_and(|time| now - time < HANDOVER)
}

fn succeeds(other: &Living<'_>, name: &str, own: &GroupTopic) -> bool {
    match kinship(name, other.name) {
        // A pod that was scaled away has no replacement, and its name will never be back.
        Some(Kinship::Generated) => true,
        Some(Kinship::Similar) => {
            let is_in_time = |(began, ended): (Time, Time)| (ended - OVERLAP..ended + NEXT_RUN).contains(&began);
            // A likeness is only a guess, and must not undo a promise.
            other.began > own.judge.began()
                && other.began.zip(own.judge.last_life()).is_some_and(is_in_time)
                && !own.is_promised()
        }
        None => false,
    }
}

fn is_handover(other: &Living<'_>, own: &GroupTopic) -> bool {
    // If it stopped while lagwatch was down, its absence was first seen much later than its last sign of life.
    let ended = own.judge.last_life().max(own.judge.routine.absent_since);
    other.began.zip(ended).is_some_and(|(began, ended)| (began - ended).max(ended - began) < HANDOVER)
}
