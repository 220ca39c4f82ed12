//! Changes of ISR and of leader, found by comparing views. What changes and changes back between two cannot be seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::brokers::KnownBrokers;
use super::moves::Moves;
use super::suspects::{Onset, Pair, Shifts};
use crate::analysis::context::Context;
use crate::model::{
    Address, BrokerId, Detail, IsrChange, LeaderChange, Name, Partition, PartitionSample, Topic, Topology,
};

/// A view that keeps contradicting the past is believed in the end: the cluster may have been restored from a backup.
const MAX_DOUBTS: u8 = 10;

#[derive(Debug, Default)]
pub struct Views {
    /// The last one that was believed.
    pub baseline: Arc<Topology>,
    source: Option<Address>,
    doubts: u8,
    /// The cluster has been unreachable since the baseline.
    has_gap: bool,
}

/// Gathered by broker, so that a storm is a few events.
#[derive(Debug, Default)]
pub struct Changes {
    shrinks: BTreeMap<BrokerId, FollowerChange>,
    expands: BTreeMap<BrokerId, FollowerChange>,
    leaders: BTreeMap<Option<BrokerId>, LeaderChange>,
    pub shifts: Shifts,
    /// Those that gave up the lead of a partition and left its ISR, as a broker that shuts down does.
    leaving: BTreeSet<BrokerId>,
}

#[derive(Debug, Default)]
struct FollowerChange {
    by_leader: BTreeMap<BrokerId, u64>,
    affected: PartitionSample,
}

impl Views {
    pub fn interrupt(&mut self) {
        self.has_gap = true;
    }

    /// Absent for a view that may be older than the last.
    pub fn compare(&mut self, view: &Arc<Topology>, moves: &mut Moves) -> Option<Changes> {
        let changed: Vec<_> = (view.topics.iter())
            .filter_map(|new| Some((self.baseline.topic(&new.name)?.clone(), new)))
            .filter(|(old, new)| !Arc::ptr_eq(old, new) && old.id == new.id)
            .collect();
        // Another broker's cache may trail the last one's, so its second view is the first to count.
        let has_switched = self.source.is_some() && self.source != view.source;
        self.source.clone_from(&view.source);
        if (has_switched || changed.iter().any(|(old, new)| goes_back(old, new))) && self.doubts < MAX_DOUBTS {
            self.doubts += 1;
            return None;
        }
        let (mut changes, has_gap) = (Changes::default(), std::mem::take(&mut self.has_gap));
        changes.shifts.otherwise = match (self.baseline.brokers.is_empty(), has_gap) {
            (true, false) => Onset::Dropped,
            (true, true) => Onset::Election,
            (false, _) => Onset::Inherited,
        };
        (self.baseline, self.doubts) = (view.clone(), 0);
        for (old, topic) in changed {
            for (number, (old, new)) in old.partitions.iter().zip(&topic.partitions).enumerate() {
                changes.add(&topic.name, number, old, new, moves);
                changes.note_shifts(old, new, has_gap);
            }
        }
        let of_leavers = changes.shifts.shrinks.iter_mut().filter(|(pair, _)| changes.leaving.contains(&pair.follower));
        of_leavers.for_each(|(_, onset)| *onset = Onset::Election);
        Some(changes)
    }
}

/// Without an id, the topic may have been created again.
fn goes_back(old: &Topic, new: &Topic) -> bool {
    new.id.is_some() && old.partitions.iter().zip(&new.partitions).any(|(old, new)| new.leader_epoch < old.leader_epoch)
}

impl Changes {
    pub fn record(self, brokers: &mut KnownBrokers, context: &mut Context<'_>) {
        for (follower, change) in self.shrinks {
            brokers.totals(follower).follower_shrinks += change.affected.partitions;
            change.by_leader.iter().for_each(|(&leader, count)| brokers.totals(leader).leader_shrinks += count);
            context.emit(Detail::IsrShrink(change.of(follower)));
        }
        for (follower, change) in self.expands {
            brokers.totals(follower).follower_expands += change.affected.partitions;
            change.by_leader.iter().for_each(|(&leader, count)| brokers.totals(leader).leader_expands += count);
            context.emit(Detail::IsrExpand(change.of(follower)));
        }
        for (broker, change) in self.leaders {
            if let Some(broker) = broker {
                brokers.totals(broker).leader_changes += change.affected.partitions;
            }
            context.emit(Detail::LeaderChange(LeaderChange { broker, ..change }));
        }
    }

    fn note_shifts(&mut self, old: &Partition, new: &Partition, has_gap: bool) {
        // Some versions raise the epoch at each shrink, so it points to an election only across a gap.
        let is_same_term = old.leader == new.leader
            && !(has_gap && (new.leader_epoch.is_none() || old.leader_epoch != new.leader_epoch));
        let onset = if is_same_term { Onset::Dropped } else { Onset::Election };
        self.leaving.extend(old.leader.filter(|leader| new.leader != old.leader && !new.isr.contains(leader)));
        for &follower in new.replicas.iter().filter(|replica| old.replicas.contains(replica)) {
            let pair = Pair { leader: new.leader, follower };
            match (old.isr.contains(&follower), new.isr.contains(&follower)) {
                (true, false) => {
                    _ = self.shifts.shrinks.entry(pair).and_modify(|known| *known = onset.min(*known)).or_insert(onset)
                }
                (false, true) => _ = self.shifts.expands.insert(pair),
                _ => {}
            }
        }
    }

    fn add(&mut self, topic: &Name, number: usize, old: &Partition, new: &Partition, moves: &mut Moves) {
        if old.leader != new.leader {
            let change = self.leaders.entry(new.leader).or_default();
            change.previous.extend(old.leader);
            change.affected.add(topic, number as i32);
        }
        // Only the new replicas are walked, so one that a reassignment removed is no shrink.
        for &follower in &new.replicas {
            if !old.replicas.contains(&follower) {
                moves.add(topic, number, follower);
                continue;
            }
            let changes = match (old.isr.contains(&follower), new.isr.contains(&follower)) {
                (true, false) => &mut self.shrinks,
                (false, true) if !moves.adding(topic, number).contains(&follower) => &mut self.expands,
                _ => continue,
            };
            let change = changes.entry(follower).or_default();
            change.affected.add(topic, number as i32);
            if let Some(leader) = new.leader {
                *change.by_leader.entry(leader).or_default() += 1;
            }
        }
    }
}

impl FollowerChange {
    fn of(self, broker: BrokerId) -> IsrChange {
        IsrChange { broker, leaders: self.by_leader.into_keys().collect(), affected: self.affected }
    }
}
