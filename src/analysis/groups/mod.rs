//! Consumer groups: how far behind each is, and what that means.

mod cursor;
mod group;
mod progress;
mod trend;
mod view;

use std::collections::BTreeMap;

use self::group::Group;
use super::logs::Logs;
use super::tracker::Context;
use crate::model::{GroupReport, Name, Observation};

#[derive(Debug, Default)]
pub struct Groups {
    groups: BTreeMap<Name, Group>,
}

impl Groups {
    pub fn update(&mut self, seen: &Observation, logs: &mut Logs, context: &mut Context<'_>) -> Vec<GroupReport> {
        for group in &seen.groups {
            self.groups.entry(group.name.clone()).or_default();
        }
        let mut reports = Vec::with_capacity(self.groups.len());
        self.groups.retain(|name, group| {
            let observed =
                seen.groups.binary_search_by(|group| group.name.cmp(name)).ok().map(|index| &seen.groups[index]);
            let exists = group.still_exists(name, observed, seen);
            if exists {
                reports.push(group.update(name, observed, &seen.topology, logs, context));
            }
            exists
        });
        reports
    }
}
