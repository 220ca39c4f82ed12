//! 10,000 partitions and 500 groups on three real brokers.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kafka_protocol::messages::create_topics_request::CreatableTopic;
use kafka_protocol::messages::*;
use lagwatch_lab::wire::{self, Places, Wire, text};
use lagwatch_lab::{Kafka, Spec, wait};

const TOPICS: usize = 250;
const PARTITIONS: i32 = 40;
const GROUPS: usize = 500;
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Workload {
    pub kafka: Kafka,
    /// Each broker's connection, and the partitions that it leads.
    leaders: Vec<(Wire, Vec<Places>)>,
    /// The requests of one poll, by connection.
    floor: Vec<(Wire, Vec<Vec<u8>>)>,
}

impl Workload {
    pub fn start() -> Result<Self> {
        let mut spec = Spec::default()
            .proxied()
            .set("offsets.topic.num.partitions", 50)
            .set("log.retention.check.interval.ms", 300_000);
        spec.java_options.extend(["-XX:TieredStopAtLevel=4", "-Xmx2g"].map(String::from));
        let kafka = Kafka::start(spec.set("broker.session.timeout.ms", 60_000).set("replica.lag.time.max.ms", 30_000))?;
        let mut first = Wire::connect(&kafka.address(1), TIMEOUT)?;
        let topic = |number: usize| format!("topic-{:03}", number % TOPICS);
        for number in 0..TOPICS {
            let new = CreatableTopic::default().with_name(text(&topic(number))).with_num_partitions(PARTITIONS);
            let request = CreateTopicsRequest::default()
                .with_topics(vec![new.with_replication_factor(1)])
                .with_timeout_ms(60_000);
            first.send(&request, 7)?.topics.iter().try_for_each(|topic| wire::succeeded(topic.error_code))?;
        }
        let metadata = wait::until("every topic", || {
            let metadata = first.metadata()?;
            ensure!(metadata.topics.len() == TOPICS, "only {}", metadata.topics.len());
            Ok(metadata)
        })?;
        let leaders = kafka
            .brokers()
            .map(|broker| Ok((Wire::connect(&kafka.address(broker), TIMEOUT)?, led_by(broker, &metadata))));
        let mut workload = Self { leaders: leaders.collect::<Result<_>>()?, floor: Vec::new(), kafka };
        for _ in 0..10 {
            wait::until("every leader", || workload.produce())?;
        }
        let mut coordinated = BTreeMap::<_, Vec<GroupId>>::new();
        for number in 0..GROUPS {
            let group = format!("group-{number:03}");
            let coordinator = wait::until("the group's coordinator", || {
                let address = first.coordinator(&group)?;
                let offsets = (0..PARTITIONS).map(|partition| (partition, number as i64 % 7));
                Wire::connect(&address, TIMEOUT)?.commit(&group, &topic(number), offsets).map(|()| address)
            })?;
            coordinated.entry(coordinator).or_default().push(text(&group));
        }
        workload.floor.push((first, vec![wire::encode(&MetadataRequest::default().with_topics(None), 12)?]));
        for (broker, (_, places)) in workload.kafka.brokers().zip(&workload.leaders) {
            let address = workload.kafka.address(broker);
            let groups = coordinated.get(&address).context("a broker has no group")?;
            let requests = vec![
                wire::encode(&wire::list_offsets(places, -2), 7)?,
                wire::encode(&ListGroupsRequest::default(), 4)?,
                wire::encode(&DescribeGroupsRequest::default().with_groups(groups.clone()), 5)?,
                wire::encode(&wire::fetch_commits(groups), 8)?,
                wire::encode(&wire::list_offsets(places, -1), 7)?,
            ];
            workload.floor.push((Wire::connect(&address, TIMEOUT)?, requests));
        }
        // So that the first tool does not pay for the brokers' compiler.
        for _ in 0..200 {
            workload.floor_seconds()?;
        }
        Ok(workload)
    }

    /// A record to every partition.
    pub fn produce(&mut self) -> Result<()> {
        self.leaders.iter_mut().try_for_each(|(wire, places)| wire.produce(places))
    }

    /// How long the brokers take to answer one poll's batched requests, all at once and with nothing decoded.
    pub fn floor_seconds(&mut self) -> Result<f64> {
        let began = Instant::now();
        thread::scope(|scope| {
            let asking = self.floor.iter_mut().map(|(wire, requests)| {
                scope.spawn(move || requests.iter().try_for_each(|request| wire.exchange(request).map(drop)))
            });
            Vec::from_iter(asking).into_iter().try_for_each(|thread| thread.join().ok().context("it panicked")?)
        })?;
        Ok(began.elapsed().as_secs_f64())
    }
}

fn led_by(broker: i32, metadata: &MetadataResponse) -> Vec<Places> {
    let topics = metadata.topics.iter().map(|topic| {
        let led = topic.partitions.iter().filter(|partition| partition.leader_id == broker);
        (topic.name.clone().unwrap_or_default(), led.map(|partition| partition.partition_index).collect())
    });
    topics.collect()
}
