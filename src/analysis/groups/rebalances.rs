//! Rebalances, and whether a group ever settles. A classic group hides its generation, so one that keeps the same
//! members through a rebalance between two polls goes uncounted.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::fast::FixedState;

use crate::model::{ObservedGroup, Time};
use crate::stored;

#[derive(Debug, Default)]
pub struct Rebalances {
    pub count: u64,
    /// From the first to the latest sign of a rebalance, with no calm in between.
    unsettled: Option<(Time, Time)>,
    /// Not stored: the hash of the members may differ in another build.
    last: Option<Generation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Generation {
    is_rebalancing: bool,
    epoch: Option<i32>,
    members: u64,
}

impl Rebalances {
    /// Whether the group has been unable to settle for `limit`. Absent if it could not be described.
    pub fn observe(&mut self, group: &ObservedGroup, limit: Duration, now: Time) -> Option<bool> {
        let members = group.members.as_ref()?;
        let hashes = members.iter().map(|member| FixedState::default().hash_one(member.identity.member_id()));
        let new = Generation {
            is_rebalancing: group.is_rebalancing(),
            epoch: group.epoch,
            members: hashes.fold(0, u64::wrapping_add),
        };
        let began = self.last.replace(new).filter(|old| *old != new && !members.is_empty()).map_or(0, |old| {
            match (old.epoch, new.epoch) {
                (Some(old), Some(new)) => u64::try_from(i64::from(new) - i64::from(old)).unwrap_or(1),
                _ => u64::from(!old.is_rebalancing),
            }
        });
        self.count += began;

        // A job that comes and goes is not unsettled.
        self.unsettled.take_if(|(_, latest)| members.is_empty() || now - *latest > limit / 2);
        if began > 0 || new.is_rebalancing {
            self.unsettled.get_or_insert((now, now)).1 = now;
        }
        Some(self.unsettled.is_some_and(|(first, latest)| latest - first >= limit))
    }

    pub fn save(&self) -> Option<stored::Span> {
        self.unsettled.map(|(from, until)| stored::Span { from, until })
    }

    pub fn restore(count: u64, unsettled: Option<stored::Span>) -> Self {
        Self { count, unsettled: unsettled.map(|span| (span.from, span.until)), last: None }
    }
}
