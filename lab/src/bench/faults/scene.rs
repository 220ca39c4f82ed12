//! The cluster on which the faults are staged, and the faults.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use kafka_protocol::messages::alter_partition_reassignments_request::{ReassignablePartition, ReassignableTopic};
use kafka_protocol::messages::{AlterPartitionReassignmentsRequest, BrokerId, ElectLeadersRequest};
use lagwatch_lab::kafka::CONTROLLER;
use lagwatch_lab::process::Signal;
use lagwatch_lab::proxy::Proxy;
use lagwatch_lab::wire::{self, Wire, text};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher, wait};

use super::judge::STOPPED_GROUP;
use super::witness::{COUNT, TOPIC, Witness, group};

const BROKERS: [i32; 3] = [1, 2, 3];
const OFFSETS_TOPIC: &str = "__consumer_offsets";
const TIMEOUT: Duration = Duration::from_secs(30);

pub type Step = fn(&mut Scene) -> Result<()>;

pub struct Fault {
    pub name: &'static str,
    /// Before scraping begins.
    pub prepare: Step,
    /// Leaves every node running.
    pub play: Step,
}

pub const FAULTS: &[Fault] = &[
    fault("A broker killed", |scene| {
        scene.kafka.kill(1);
        scene.linger();
        scene.kafka.start_nodes(&[1])
    }),
    fault("A broker frozen, then thawed", |scene| scene.freeze(1)),
    fault("A rolling restart", |scene| {
        BROKERS.into_iter().try_for_each(|broker| {
            scene.kafka.stop(broker)?;
            scene.kafka.start_nodes(&[broker])?;
            scene.kafka.client()?.wait_until_in_sync()
        })
    }),
    fault("All down, and back", |scene| {
        scene.kill_all();
        scene.return_after_a_while()
    }),
    Fault {
        name: "Started while all are down",
        prepare: |scene| {
            scene.kill_all();
            scene.restart_lagwatch()
        },
        play: Scene::return_after_a_while,
    },
    Fault {
        name: "Started while the first seed is down",
        prepare: |scene| scene.kafka.stop(1).and_then(|()| scene.restart_lagwatch()),
        play: Scene::return_after_a_while,
    },
    fault("The controller frozen", |scene| scene.freeze(CONTROLLER)),
    fault("Every coordinator moved", Scene::move_coordinators),
    fault("All back on new addresses", |scene| {
        scene.kill_all();
        scene.kafka.move_brokers()?;
        scene.witness.look_at(&scene.kafka.bootstrap());
        scene.lead_seed_to_the_cluster();
        scene.return_after_a_while()
    }),
    Fault { name: "Another cluster behind the same address", prepare: Scene::replace_cluster, play: |_| Ok(()) },
];

const fn fault(name: &'static str, play: Step) -> Fault {
    Fault { name, prepare: |_| Ok(()), play }
}

pub struct Scene {
    pub kafka: Kafka,
    pub watcher: Watcher,
    pub witness: Witness,
    /// The second bootstrap address, which can be led elsewhere as a name in DNS can.
    seed: Proxy,
    interval: Duration,
}

impl Scene {
    pub fn set(lagwatch: &Path, interval: Duration) -> Result<Self> {
        let kafka = cluster(20_000)?;
        let (seed, millis) = (Proxy::start(kafka.port(2))?, interval.as_millis());
        // The defaults, in proportion.
        let config = format!(
            "clusters: [{{bootstrap: '{},127.0.0.1:{}'}}]\n\
             poll: {{interval: {millis}ms, isr_interval: {}ms, request_timeout: {millis}ms}}\n\
             expected_groups: [{{group: {STOPPED_GROUP}}}]\n\
             policies: [{{match: {{group: {STOPPED_GROUP}}}, stall_after: 1ms}}, {{max_lag: 1d, trend_window: 1d}}]",
            kafka.address(1),
            seed.port,
            millis / 5,
        );
        let (witness, watcher) = (Witness::start(&kafka.bootstrap()), Watcher::start(lagwatch, Some(&config), &[])?);
        watcher.after_polls(3)?;
        watcher.wait_for_value("group_condition", &[("condition", "stopped")], 1.0)?;
        Ok(Self { kafka, watcher, witness, seed, interval })
    }

    /// Leaves every broker with partitions and groups of its own.
    pub fn settle(&self) -> Result<()> {
        self.kafka.client()?.wait_until_in_sync()?;
        self.elect_preferred_leaders()?;
        sleep(self.interval * 4);
        Ok(())
    }

    /// For longer than it takes the controller to fence a broker.
    fn linger(&self) {
        sleep(Duration::from_secs(10) + self.interval * 3);
    }

    fn freeze(&mut self, node: i32) -> Result<()> {
        self.kafka.freeze(node)?;
        self.linger();
        self.kafka.thaw(node)
    }

    fn kill_all(&self) {
        BROKERS.into_iter().for_each(|broker| self.kafka.kill(broker));
    }

    fn return_after_a_while(&mut self) -> Result<()> {
        self.linger();
        self.kafka.start_nodes(&BROKERS)
    }

    /// Returns once it is ready, as Kubernetes would wait.
    fn restart_lagwatch(&mut self) -> Result<()> {
        self.watcher.stop(Signal::TERM)?;
        self.watcher.start_again()?;
        wait::until("lagwatch to be ready", || {
            ensure!(self.watcher.get("/-/ready")?.0 == 200);
            Ok(())
        })
    }

    fn lead_seed_to_the_cluster(&self) {
        self.seed.set(|faults| faults.redirect = Some(self.kafka.port(2)));
    }

    fn move_coordinators(&mut self) -> Result<()> {
        let states = self.kafka.client()?.partitions()?.into_iter().filter(|state| state.topic == OFFSETS_TOPIC);
        let rotated = states.map(|state| {
            let replicas = state.replicas.iter().cycle().skip(1).take(state.replicas.len()).copied().map(BrokerId);
            ReassignablePartition::default()
                .with_partition_index(state.partition)
                .with_replicas(Some(replicas.collect()))
        });
        let topic = ReassignableTopic::default().with_name(text(OFFSETS_TOPIC)).with_partitions(rotated.collect());
        let request = AlterPartitionReassignmentsRequest::default().with_topics(vec![topic]);
        wire::succeeded(Wire::connect(&self.kafka.address(1), TIMEOUT)?.send(&request, 0)?.error_code)?;
        self.elect_preferred_leaders()
    }

    fn elect_preferred_leaders(&self) -> Result<()> {
        let request = ElectLeadersRequest::default().with_topic_partitions(None);
        wire::succeeded(Wire::connect(&self.kafka.address(1), TIMEOUT)?.send(&request, 2)?.error_code)
    }

    /// The new one has the same names and lower offsets, which a careless tool takes for truncation.
    fn replace_cluster(&mut self) -> Result<()> {
        drop(std::mem::replace(&mut self.kafka, cluster(2_000)?));
        self.lead_seed_to_the_cluster();
        self.witness = Witness::start(&self.kafka.bootstrap());
        Ok(())
    }
}

/// With this many records in each partition, of which the groups have read a tenth.
fn cluster(records: usize) -> Result<Kafka> {
    let kafka = Kafka::start(Spec::default().set("min.insync.replicas", 2))?;
    let client = kafka.client()?;
    client.create_topic(Topic::new(TOPIC, COUNT).replicas(3))?;
    client.produce(&Records::to(TOPIC, 0..COUNT), records)?;
    client.commit(STOPPED_GROUP, TOPIC, &[(0, 0)])?;
    (0..COUNT).try_for_each(|number| client.commit(&group(number), TOPIC, &[(number, records as i64 / 10)]))?;
    Ok(kafka)
}
