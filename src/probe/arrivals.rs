//! Waits at the tails of the listed topics, to see a batch at the moment that it arrives.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

use super::fetch::first_batch;
use crate::config::{ClusterSettings, ProduceDelaySettings};
use crate::kafka::{Dialer, Link};
use crate::model::{Address, Arrival, Collector, Finding, Name, Outcome, Reading, Readings, Time, Topology};
use crate::poll::offsets::{self, LATEST, Query};
use crate::poll::{Poller, Problem, RETRY_AFTER_POLLS};

const PARTITIONS_PER_WAIT: usize = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A topic's waits go to one broker this many times, and then to the next.
const WAITS_PER_BROKER: usize = 5;

type Sample = Result<Option<(Arrival, usize)>, Problem>;

/// Each poll starts a waiting Fetch for every topic with none in flight, as far as the cap on bytes allows.
pub struct ArrivalProbe {
    dialer: Arc<Dialer>,
    bytes_per_second: f64,
    wait: Duration,
    pause_after_denial: Duration,
    /// No wait starts before this, which keeps the bytes read within `bytes_per_second`.
    throttled_until: Instant,
    tails: BTreeMap<Name, Tail>,
    in_flight: JoinSet<(Name, Link, Sample)>,
}

struct Tail {
    link: Option<Link>,
    /// Absent while a wait is in flight.
    ready_at: Option<Instant>,
    waits: usize,
    outcome: Outcome,
}

impl ArrivalProbe {
    pub const PERIOD: Duration = Duration::from_secs(1);

    pub fn new(probe: &ProduceDelaySettings, settings: &ClusterSettings, dialer: Arc<Dialer>) -> Self {
        let tail = || Tail { link: None, ready_at: Some(Instant::now()), waits: 0, outcome: Outcome::Success };
        Self {
            dialer,
            bytes_per_second: probe.max_bytes_per_second.into(),
            wait: LONGEST_WAIT.min(settings.poll.request_timeout / 2),
            pause_after_denial: settings.poll.interval * RETRY_AFTER_POLLS,
            throttled_until: Instant::now(),
            tails: probe.topics.iter().map(|topic| (topic.clone(), tail())).collect(),
            in_flight: JoinSet::new(),
        }
    }

    fn collect(&mut self, now: Instant) -> Vec<Reading> {
        let mut readings = Vec::new();
        while let Some(Ok((topic, link, sample))) = self.in_flight.try_join_next() {
            let Some(tail) = self.tails.get_mut(&topic) else { continue };
            tail.outcome = sample
                .as_ref()
                .err()
                .map_or(Outcome::Success, |problem| problem.outcome(link.address(), &self.dialer, true));
            let pause =
                if matches!(tail.outcome, Outcome::Denied(_)) { self.pause_after_denial } else { Duration::ZERO };
            (tail.link, tail.ready_at) = (Some(link), Some(now + pause));
            if let Ok(Some((arrival, bytes))) = sample {
                // The period that has just passed counts towards the pause.
                self.throttled_until = self.throttled_until.max(now - Self::PERIOD)
                    + Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
                readings.push(Reading::Arrival(arrival));
            }
        }
        readings
    }
}

impl Poller for ArrivalProbe {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        let now = Instant::now();
        let readings = self.collect(now);
        let is_ready = |tail: &Tail| tail.ready_at.is_some_and(|time| time <= now && self.throttled_until <= now);
        for (topic, tail) in self.tails.iter_mut().filter(|(_, tail)| is_ready(tail)) {
            tail.waits += 1;
            let Some((address, queries)) = choose(&topology, topic, tail.waits) else {
                tail.outcome =
                    Outcome::Failed(format!("the topic {topic} is absent, has no leader, or needs the ACL Read"));
                continue;
            };
            let link = tail.link.take().filter(|link| link.address() == address);
            let mut link = link.unwrap_or_else(|| Link::new(address.clone(), self.dialer.clone()));
            let (topic, topology, wait) = (topic.clone(), topology.clone(), self.wait);
            tail.ready_at = None;
            self.in_flight.spawn(async move {
                let sample = sample(&mut link, &topic, (topology, queries), wait).await;
                (topic, link, sample)
            });
        }
        let mut outcome = Outcome::Success;
        self.tails.values().for_each(|tail| outcome.merge(tail.outcome.clone()));
        (!topology.brokers.is_empty()).then(|| {
            Finding::Readings(Readings { topology, readings, collectors: vec![(Collector::ProduceDelay, outcome)] })
        })
    }
}

/// A few of the topic's partitions that one broker leads. Over many waits, every partition is chosen.
fn choose<'a>(topology: &'a Topology, name: &str, waits: usize) -> Option<(&'a Address, Vec<Query>)> {
    let topic = topology.topic_index(name)?;
    let partitions = &topology.topics[topic].partitions;
    let leaders: BTreeSet<_> = partitions.iter().filter_map(|partition| partition.leader).collect();
    let leader = *leaders.iter().nth((waits / WAITS_PER_BROKER).checked_rem(leaders.len())?)?;
    let led = (0..partitions.len()).filter(|&partition| partitions[partition].leader == Some(leader));
    let mut chosen = fastrand::choose_multiple(led, PARTITIONS_PER_WAIT);
    chosen.sort_unstable();
    Some((
        &topology.broker(leader)?.address,
        chosen.into_iter().map(|partition| Query { topic, partition, timestamp: LATEST }).collect(),
    ))
}

/// Starts from the ends each time: a batch that was there already would seem later than it was.
async fn sample(link: &mut Link, topic: &Name, queries: offsets::BrokerQueries, wait: Duration) -> Sample {
    let ends = offsets::as_consumer(link, queries).await?;
    let places: Vec<_> =
        ends.value.iter().filter_map(|listed| Some((listed.query.partition, listed.offset?))).collect();
    if places.is_empty() {
        return ends.problem.map_or(Ok(None), Err);
    }
    let batch = first_batch(link, topic, &places, wait).await?.filter(|(header, _)| !header.is_control);
    Ok(batch.map(|(header, bytes)| {
        let (created, newest, is_append_time) = (header.first_timestamp, header.max_timestamp, header.is_append_time);
        (Arrival { topic: topic.clone(), created, newest, is_append_time, seen: Time::wall() }, bytes)
    }))
}
