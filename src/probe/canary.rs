//! Sends a record through each broker, and reads it back.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::Instant;

use super::fetch::first_batch;
use super::upkeep;
use super::writer::Writer;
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
    /// The topic's id and size when the writer was made. librdkafka is slow to notice a change.
    written_topic: Option<(Option<u128>, usize)>,
    writer: Option<Arc<Writer>>,
    partitions: BTreeMap<usize, PartitionState>,
    in_flight: JoinSet<(usize, Link, Trip)>,
    upkeep: JoinSet<Result<(), Problem>>,
    /// How renewing the writer last went, and when it is next due.
    renewal: (Outcome, Instant),
    /// The same for adding partitions.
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
            self.renew_writer(topic.id, topic.partitions.len()).await;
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
        partitions.chain([&self.renewal.0, &self.growth.0]).for_each(|part| outcome.merge(part.clone()));
        let readings = vec![Reading::Canary(led.into_keys().collect(), trips)];
        Some(Finding::Readings(Readings { topology, readings, collectors: vec![(Collector::Canary, outcome)] }))
    }
}

impl Canary {
    pub fn new(topic: Name, settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        let due = || (Outcome::Success, Instant::now());
        let (partitions, in_flight, upkeep) = Default::default();
        Self {
            topic,
            settings,
            dialer,
            written_topic: None,
            writer: None,
            partitions,
            in_flight,
            upkeep,
            renewal: due(),
            growth: due(),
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

    async fn renew_writer(&mut self, id: Option<u128>, partitions: usize) {
        if let Some((old_id, _)) = self.written_topic.replace((id, partitions)).filter(|&old| old != (id, partitions)) {
            self.writer = None;
            if old_id != id {
                (self.partitions, self.in_flight) = Default::default();
            }
        } else if Instant::now() < self.renewal.1 {
            return;
        }
        let (current, settings, dialer) = (self.writer.clone(), self.settings.clone(), self.dialer.clone());
        let renewed = spawn_blocking(move || Writer::renew(current, &settings, &dialer))
            .await
            .unwrap_or_else(|error| Err(error.to_string()));
        // Files that are being rotated leave the old writer in force.
        self.writer = renewed.as_ref().ok().cloned().or(self.writer.take());
        let outcome = renewed.err().filter(|_| self.writer.is_none()).map_or(Outcome::Success, Outcome::Failed);
        self.renewal = (outcome, self.next_try(&Outcome::Success));
    }

    fn start_trip(&mut self, broker: BrokerId, partition: usize, topology: &Topology) {
        let state = self.partitions.entry(partition).or_default();
        let (Some(writer), Some(leader)) = (self.writer.clone(), topology.broker(broker)) else { return };
        if Instant::now() < self.paused_until || std::mem::replace(&mut state.is_in_flight, true) {
            return;
        }
        let link = state.link.take().filter(|link| *link.address() == leader.address);
        let (mut link, topic) =
            (link.unwrap_or_else(|| Link::new(leader.address.clone(), self.dialer.clone())), self.topic.clone());
        self.in_flight.spawn(async move {
            let mut trip = Trip { times: CanaryTrip { broker, ..CanaryTrip::default() }, offset: None, result: Ok(()) };
            trip.result = trip.make(&writer, &mut link, &topic, partition).await;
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
    async fn make(&mut self, writer: &Writer, link: &mut Link, topic: &str, partition: usize) -> Result<(), Problem> {
        let (began, stamp) = (Instant::now(), Time::now());
        let offset = writer.write(link, topic, partition, stamp).await?;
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
