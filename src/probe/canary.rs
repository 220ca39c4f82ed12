//! Sends a record through each broker, and reads it back.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

use super::fetch::first_batch;
use super::{upkeep, writer};
use crate::config::ClusterSettings;
use crate::kafka::{Dialer, Link};
use crate::model::{
    BrokerId, CanaryTrip, Collector, Finding, Name, Offset, Outcome, Reading, Readings, Time, Topology,
};
use crate::poll::{Poller, Problem, RETRY_AFTER_POLLS};

/// For each partition. A loss of more than these is undercounted.
const REMEMBERED_ACKS: usize = 10_000;
const READ_WAIT: Duration = Duration::from_secs(1);

/// Each poll starts a round trip through every broker with none in flight, and gives those that have ended.
pub struct Canary {
    topic: Name,
    settings: Arc<ClusterSettings>,
    dialer: Arc<Dialer>,
    /// A topic that was made anew gives out its offsets again, which is no loss.
    topic_id: Option<u128>,
    partitions: BTreeMap<usize, PartitionState>,
    in_flight: JoinSet<(usize, Link, Trip)>,
    upkeep: JoinSet<Result<(), Problem>>,
    /// How adding partitions last went, and when it is next due.
    growth: (Outcome, Instant),
    /// No trip starts before this, after one was denied.
    paused_until: Instant,
}

#[derive(Default)]
struct PartitionState {
    link: Option<Link>,
    is_in_flight: bool,
    /// The records written, in order of offset, each with the broker that took it.
    acknowledged: VecDeque<(Offset, BrokerId)>,
    outcome: Outcome,
}

struct Trip {
    times: CanaryTrip,
    offset: Option<Offset>,
    result: Result<(), Problem>,
}

impl Poller for Canary {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        topology.brokers.first()?;
        let trips = self.collect();
        self.add_missing_partitions(&topology);
        let mut led = BTreeMap::<BrokerId, usize>::new();
        if let Some(topic) = topology.topic(&self.topic) {
            if std::mem::replace(&mut self.topic_id, topic.id) != topic.id {
                (self.partitions, self.in_flight) = Default::default();
            }
            led.extend(
                topic
                    .partitions
                    .iter()
                    .enumerate()
                    .rev()
                    .filter_map(|(index, partition)| Some((partition.leader?, index))),
            );
        }
        led.iter().for_each(|(&broker, &partition)| self.start_trip(broker, partition, &topology));

        let (mut outcome, partitions) =
            (Outcome::Success, led.values().filter_map(|partition| Some(&self.partitions.get(partition)?.outcome)));
        partitions.chain([&self.growth.0]).for_each(|part| outcome.merge(part.clone()));
        let readings = vec![Reading::Canary(led.into_keys().collect(), trips)];
        Some(Finding::Readings(Readings { topology, readings, collectors: vec![(Collector::Canary, outcome)] }))
    }
}

impl Canary {
    pub fn new(topic: Name, settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        let (partitions, in_flight, upkeep) = Default::default();
        Self {
            topic,
            settings,
            dialer,
            topic_id: None,
            partitions,
            in_flight,
            upkeep,
            growth: (Outcome::Success, Instant::now()),
            paused_until: Instant::now(),
        }
    }

    fn next_try(&self, outcome: &Outcome) -> Instant {
        Instant::now()
            + self.settings.poll.interval * if matches!(outcome, Outcome::Denied(_)) { RETRY_AFTER_POLLS } else { 1 }
    }

    fn add_missing_partitions(&mut self, topology: &Arc<Topology>) {
        if let Some(Ok(result)) = self.upkeep.try_join_next() {
            let outcome =
                result.err().map_or(Outcome::Success, |problem| problem.outcome("the controller", &self.dialer, true));
            self.growth = (outcome.clone(), self.next_try(&outcome));
        }
        if upkeep::missing_partitions(topology, &self.topic).is_empty() {
            self.growth.0 = Outcome::Success;
        } else if self.upkeep.is_empty() && Instant::now() >= self.growth.1 {
            self.upkeep.spawn(upkeep::add_partitions(topology.clone(), self.topic.clone(), self.dialer.clone()));
        }
    }

    fn start_trip(&mut self, broker: BrokerId, partition: usize, topology: &Topology) {
        let state = self.partitions.entry(partition).or_default();
        let Some(leader) = topology.broker(broker) else { return };
        if Instant::now() < self.paused_until || std::mem::replace(&mut state.is_in_flight, true) {
            return;
        }
        let link = state.link.take().filter(|link| *link.address() == leader.address);
        let (mut link, topic) =
            (link.unwrap_or_else(|| Link::new(leader.address.clone(), self.dialer.clone())), self.topic.clone());
        let timeout = self.settings.poll.request_timeout;
        self.in_flight.spawn(async move {
            let mut trip = Trip { times: CanaryTrip { broker, ..CanaryTrip::default() }, offset: None, result: Ok(()) };
            trip.result = trip.make(&mut link, &topic, partition, timeout).await;
            (partition, link, trip)
        });
    }

    fn collect(&mut self) -> Vec<CanaryTrip> {
        let mut trips = Vec::new();
        while let Some(Ok((partition, link, Trip { times, offset, result }))) = self.in_flight.try_join_next() {
            let outcome =
                result.err().map_or(Outcome::Success, |problem| problem.outcome(link.address(), &self.dialer, true));
            if matches!(outcome, Outcome::Denied(_)) {
                self.paused_until = self.next_try(&outcome);
            }
            let state = self.partitions.entry(partition).or_default();
            (state.link, state.is_in_flight, state.outcome) = (Some(link), false, outcome);
            trips.push(CanaryTrip {
                lost: offset.map(|offset| state.acknowledge(offset, times.broker)).unwrap_or_default(),
                ..times
            });
        }
        trips
    }
}

impl PartitionState {
    /// An offset that is given out again proves that the earlier records from there on are gone. Gives the broker
    /// that had acknowledged each.
    fn acknowledge(&mut self, offset: Offset, broker: BrokerId) -> Vec<BrokerId> {
        let kept = self.acknowledged.partition_point(|&(earlier, _)| earlier < offset);
        let lost = self.acknowledged.drain(kept..).map(|(_, broker)| broker).collect();
        self.acknowledged.drain(..self.acknowledged.len().saturating_sub(REMEMBERED_ACKS));
        self.acknowledged.push_back((offset, broker));
        lost
    }
}

impl Trip {
    async fn make(&mut self, link: &mut Link, topic: &str, partition: usize, timeout: Duration) -> Result<(), Problem> {
        let (began, stamp) = (Instant::now(), Time::wall());
        let offset = writer::write(link, topic, partition, stamp, timeout).await?;
        (self.offset, self.times.acknowledged_after) =
            (Some(offset).filter(|&offset| offset >= 0), Some(began.elapsed()));
        let batch = first_batch(link, topic, &[(partition, offset)], READ_WAIT).await?;
        batch.filter(|(header, _)| header.is_append_time || header.first_timestamp == Some(stamp)).ok_or_else(
            || {
                Problem::Other(format!(
                    "the record that was acknowledged at offset {offset} of {topic}-{partition} is not there"
                ))
            },
        )?;
        self.times.read_after = Some(began.elapsed());
        Ok(())
    }
}
