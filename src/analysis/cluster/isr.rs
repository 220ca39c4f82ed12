//! ISR changes, found by comparing views. A shrink and an expand between two views cannot be seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::{Address, BrokerId, Detail, IsrChange, IsrCounters, Name, Partition, PartitionSample, Topology};

#[derive(Debug, Default)]
pub struct IsrWatch {
    baseline: Arc<Topology>,
    source: Option<Address>,
    /// Replicas that a reassignment is still filling. They are not out of sync, and their arrival is no expand.
    being_added: BTreeSet<(Name, i32, BrokerId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Shrink,
    Expand,
}

/// All the ISRs that one follower left, or joined.
#[derive(Debug)]
pub struct Change {
    direction: Direction,
    follower: BrokerId,
    by_leader: BTreeMap<BrokerId, u64>,
    affected: PartitionSample,
}

type Changes = BTreeMap<(Direction, BrokerId), Change>;

impl IsrWatch {
    pub fn compare(&mut self, view: &Arc<Topology>) -> Vec<Change> {
        let switched = self.source.is_some() && self.source != view.source;
        self.source.clone_from(&view.source);
        if switched {
            // The new broker's cache may trail the old one's. Its second view is the first to count.
            return Vec::new();
        }
        let baseline = std::mem::replace(&mut self.baseline, view.clone());
        let mut changes = Changes::new();
        for topic in &view.topics {
            let Some(old) = baseline.topic(&topic.name).filter(|old| !Arc::ptr_eq(old, topic) && old.id == topic.id)
            else {
                continue;
            };
            for (number, (old, new)) in (0..).zip(old.partitions.iter().zip(&topic.partitions)) {
                self.compare_partition(&topic.name, number, old, new, &mut changes);
            }
        }
        self.being_added.retain(|(topic, number, replica)| {
            let partition = view.topic(topic).and_then(|topic| topic.partitions.get(*number as usize));
            partition.is_some_and(|partition| partition.replicas.contains(replica) && !partition.isr.contains(replica))
        });
        changes.into_values().collect()
    }

    pub fn is_being_added(&self, topic: &Name, partition: i32, replica: BrokerId) -> bool {
        self.being_added.contains(&(topic.clone(), partition, replica))
    }

    fn compare_partition(
        &mut self,
        topic: &Name,
        number: i32,
        old: &Partition,
        new: &Partition,
        changes: &mut Changes,
    ) {
        // Only the new replicas are walked, so one that a reassignment removed is no shrink.
        for &follower in &new.replicas {
            if !old.replicas.contains(&follower) {
                self.being_added.insert((topic.clone(), number, follower));
                continue;
            }
            let direction = match (old.isr.contains(&follower), new.isr.contains(&follower)) {
                (true, false) => Direction::Shrink,
                (false, true) if !self.is_being_added(topic, number, follower) => Direction::Expand,
                _ => continue,
            };
            let change = changes.entry((direction, follower)).or_insert_with(|| Change {
                direction,
                follower,
                by_leader: BTreeMap::new(),
                affected: PartitionSample::default(),
            });
            change.affected.add(topic, number);
            if let Some(leader) = new.leader {
                *change.by_leader.entry(leader).or_default() += 1;
            }
        }
    }
}

impl Change {
    /// Adds this broker's part in the change, as follower and as leader, to its counters.
    pub fn count(&self, broker: BrokerId, counters: &mut IsrCounters) {
        let (as_follower, as_leader) = match self.direction {
            Direction::Shrink => (&mut counters.follower_shrinks, &mut counters.leader_shrinks),
            Direction::Expand => (&mut counters.follower_expands, &mut counters.leader_expands),
        };
        *as_follower += if broker == self.follower { self.affected.partitions } else { 0 };
        *as_leader += self.by_leader.get(&broker).unwrap_or(&0);
    }

    pub fn into_event(self) -> Detail {
        let change =
            IsrChange { broker: self.follower, leaders: self.by_leader.into_keys().collect(), affected: self.affected };
        match self.direction {
            Direction::Shrink => Detail::IsrShrink(change),
            Direction::Expand => Detail::IsrExpand(change),
        }
    }
}
