//! One broker's view of the cluster's brokers, topics and replicas.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Address, BrokerId, Name};

pub type Brokers = SmallVec<[BrokerId; 4]>;

#[derive(Clone, Debug, Default)]
pub struct Topology {
    pub cluster_id: Option<String>,
    /// The address that gave this view. Each broker answers from a cache of its own, so views from two can disagree.
    pub source: Option<Address>,
    /// The brokers that are registered and not fenced.
    pub brokers: Vec<Broker>,
    /// On KRaft it is any live broker.
    pub controller: Option<BrokerId>,
    /// Every broker that holds a replica of any topic, watched or not.
    pub replica_holders: BTreeSet<BrokerId>,
    /// The watched topics, sorted by name. A topic that has not changed is shared with the previous view.
    pub topics: Vec<Arc<Topic>>,
    /// The leader of each partition of `__consumer_offsets`. Empty if that topic is hidden or does not exist yet.
    pub coordinators: Vec<Option<BrokerId>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Broker {
    pub id: BrokerId,
    pub address: Address,
    pub rack: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub name: Name,
    /// Absent before Kafka 2.8, and on some managed services.
    pub id: Option<u128>,
    /// Indexed by partition number.
    pub partitions: Vec<Partition>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    pub leader: Option<BrokerId>,
    pub leader_epoch: Option<i32>,
    pub replicas: Brokers,
    pub isr: Brokers,
}

impl Partition {
    /// The replicas outside the ISR, including any that a reassignment is adding.
    pub fn outsiders(&self) -> impl Iterator<Item = BrokerId> {
        self.replicas.iter().copied().filter(|replica| !self.isr.contains(replica))
    }
}

impl Topology {
    pub fn topic_index(&self, name: &str) -> Option<usize> {
        self.topics.binary_search_by(|topic| (*topic.name).cmp(name)).ok()
    }

    pub fn topic(&self, name: &str) -> Option<&Arc<Topic>> {
        self.topic_index(name).map(|index| &self.topics[index])
    }

    pub fn partition(&self, topic: &str, number: usize) -> Option<&Partition> {
        self.topic(topic)?.partitions.get(number)
    }

    pub fn broker(&self, id: BrokerId) -> Option<&Broker> {
        self.brokers.iter().find(|broker| broker.id == id)
    }

    /// The broker that must know the group if it exists, by the rule that Kafka itself uses to place groups.
    pub fn coordinator_of(&self, group: &str) -> Option<BrokerId> {
        let java_hash = group.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        let slot = (java_hash.checked_abs().unwrap_or(0) as usize).checked_rem(self.coordinators.len())?;
        self.coordinators[slot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_placed_by_their_java_hash() {
        let topology = Topology { coordinators: (0..50).map(Some).collect(), ..Topology::default() };
        assert_eq!(topology.coordinator_of("hello"), Some(99_162_322 % 50));
        assert_eq!(topology.coordinator_of("polygenelubricants"), Some(0), "its hash is the most negative one");
        assert_eq!(Topology::default().coordinator_of("hello"), None);
    }
}
