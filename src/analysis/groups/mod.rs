//! Works out what the commits of consumer groups mean, as `Progress` for the judge and as losses.

mod account;
mod chart;
mod classify;
mod commits;
mod cursor;
mod forecast;
mod group;
mod group_topic;
mod idleness;
mod losses;
mod observed;
mod pace;
mod packed;
mod rebalances;
mod step;
mod summary;

use std::collections::BTreeMap;
use std::time::Duration;

pub use self::group::Group;
use self::group::GroupPoll;
use super::context::Context;
use super::logs::Logs;
use crate::model::{GroupReport, Name, Observation, Piece};

/// Kafka's default since 2.0.
const USUAL_OFFSETS_RETENTION: Duration = Duration::from_hours(7 * 24);

#[derive(Debug, Default)]
pub struct Groups {
    pub groups: BTreeMap<Name, Group>,
    pub offsets_retention: Option<Duration>,
    follows_full_poll: bool,
}

impl Groups {
    pub fn update(&mut self, seen: &Observation, logs: &mut Logs, context: &mut Context<'_>) -> Vec<GroupReport> {
        let expected = &context.settings.expected_groups;
        for name in seen.groups.iter().map(|group| &group.name).chain(expected) {
            self.groups.entry(name.clone()).or_default();
        }
        let mut reports = Vec::with_capacity(self.groups.len());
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
            let kept = !is_gone || expected.contains(name);
            if kept {
                reports.push(group.update(&poll, logs, context));
            }
            context.outbox.due.extend(group.take_changed().then(|| Piece::Group(name.clone())));
            if !kept || context.outbox.events.len() > events_before {
                context.save(Piece::Group(name.clone()));
            }
            kept
        });
        self.follows_full_poll = !seen.listed_by.is_empty() && seen.listed_by.len() == seen.topology.brokers.len();
        reports
    }
}
