//! What is asked about the brokers themselves: how quickly they answer, how far they trail, and who controls them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::{Arrival, BrokerId, Brokers, CanaryTrip, Collector, Offset, Outcome, Topology};

#[derive(Debug)]
pub struct Readings {
    /// Topic indices refer to it.
    pub topology: Arc<Topology>,
    pub readings: Vec<Reading>,
    pub collectors: Vec<(Collector, Outcome)>,
}

#[derive(Debug)]
pub enum Reading {
    Probe(Probe),
    /// For each broker whose replicas outside the ISR could all be read: how many offsets they lack.
    FollowerLag(BTreeMap<BrokerId, u64>),
    Quorum(QuorumAnswer),
    Reassignments(Vec<Reassignment>),
    /// Absent if it could not be read.
    Fenced(Option<Vec<BrokerId>>),
    /// The brokers that lead one of the canary's partitions, and the trips that have ended.
    Canary(Vec<BrokerId>, Vec<CanaryTrip>),
    Arrival(Arrival),
}

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub broker: BrokerId,
    /// The round trip of a trivial request, less that of the network.
    pub delay: Duration,
    /// How much of the controller's log the broker has applied. It stays the same on ZooKeeper.
    pub metadata_offset: Option<Offset>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum QuorumAnswer {
    #[default]
    Unknown,
    /// The broker that was asked found no controller to pass the question to.
    Silence,
    Leader(Quorum),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quorum {
    pub leader: BrokerId,
    pub epoch: i32,
    /// Each voter, and how far it trails the high watermark. Absent if the leader has not heard from it.
    pub voters: Vec<(BrokerId, Option<u64>)>,
}

#[derive(Clone, Debug)]
pub struct Reassignment {
    pub topic: usize,
    pub partition: usize,
    pub adding: Brokers,
}
