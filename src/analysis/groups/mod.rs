//! Works out what the commits of consumer groups mean, as `Progress` for the judge and as losses.

mod account;
mod batch;
mod chart;
mod classify;
mod commits;
mod cursor;
mod ending;
mod follower;
mod forecast;
mod group;
mod group_topic;
mod hold;
mod idleness;
mod losses;
mod observed;
mod pace;
mod packed;
mod rebalances;
mod skips;
mod step;
mod successors;
mod summary;

use std::collections::BTreeMap;
use std::time::Duration;

pub use self::group::Group;
use self::group::GroupPoll;
use super::context::Context;
use super::logs::Logs;
use crate::model::{GroupReport, Name, Observation, Piece, Time};

/// Kafka's default since 2.0.
const USUAL_OFFSETS_RETENTION: Duration = Duration::from_hours(7 * 24);

/// Any client can make up groups without end, and each that is gone is remembered for a month.
const MAX_REMEMBERED: usize = 10_000;
const POLLS_PER_SEARCH: u32 = 6;

#[derive(Debug, Default)]
pub struct Groups {
    pub groups: BTreeMap<Name, Group>,
    pub offsets_retention: Option<Duration>,
    follows_full_poll: bool,
    sought_successors_at: Time,
}

impl Groups {
    pub fn restore(&mut self, name: Name, group: Group) {
        // So one that the checkpoint lacks has begun since.
        self.follows_full_poll = true;
        self.groups.insert(name, group);
    }

    pub fn update(&mut self, seen: &Observation, logs: &mut Logs, context: &mut Context<'_>) -> Vec<GroupReport> {
        let expected = &context.settings.expected_groups;
        for name in seen.groups.iter().map(|group| &group.name).chain(expected) {
            self.groups.entry(name.clone()).or_default();
        }
        let (mut reports, mut remembered) = (Vec::with_capacity(self.groups.len()), 0);
        self.groups.retain(|name, group| {
            let poll = GroupPoll {
                name,
                observed: seen.groups.binary_search_by(|group| group.name.cmp(name)).ok().map(|at| &seen.groups[at]),
                topology: &seen.topology,
                follows_full_poll: self.follows_full_poll,
                offsets_retention: self.offsets_retention.unwrap_or(USUAL_OFFSETS_RETENTION),
            };
            let events_before = context.outbox.events.len();
            let is_gone = group.is_gone(&poll, seen);
            if is_gone {
                group.forget(&poll, context);
            }
            let is_shown = !is_gone || expected.contains(name);
            if is_shown {
                reports.push(group.update(&poll, logs, context));
            }
            remembered += usize::from(!is_shown && group.is_remembered());
            let kept = is_shown || (group.is_remembered() && remembered <= MAX_REMEMBERED);
            context.outbox.due.extend(group.take_changed().then(|| Piece::Group(name.clone())));
            if !kept || context.outbox.events.len() > events_before {
                context.save(Piece::Group(name.clone()));
            }
            kept
        });
        // After the groups, so that it knows of one that has begun while lagwatch was down.
        if context.now - self.sought_successors_at >= context.interval * POLLS_PER_SEARCH {
            self.sought_successors_at = context.now;
            successors::find(&mut self.groups, context.now);
        }
        self.follows_full_poll = !seen.listed_by.is_empty() && seen.listed_by.len() == seen.topology.brokers.len();
        reports
    }
}
