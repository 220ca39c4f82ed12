//! The simulated cluster, which the benchmarks rest on, gives the same metrics as real Kafka with the same contents.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use lagwatch_lab::simulated::{self, Group, Reading, Simulated, World};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic, seconds_ago};
use lagwatch_lab::{Metrics, Watcher};

use crate::fixture::{binary, shared};

const RECORDS: i64 = 100;
/// These depend on the cluster's other topics, on the machine, or on the moment.
const INCOMPARABLE: [&str; 11] = [
    "broker_info",
    "broker_log_dir",
    "broker_request_delay",
    "broker_metadata_lag",
    "cluster_condition",
    "kafka_requests",
    "poll",
    "quorum_",
    "_bytes",
    "_timestamp_seconds",
    "process_",
];

#[test]
fn the_simulated_cluster_gives_the_same_metrics() -> Result<()> {
    let ((kafka, client), born, spacing) = (shared()?, seconds_ago(7_200), 36_000);
    client.create_topic(Topic::assigned("twin", &[&[1, 2], &[2, 3], &[3, 1]]))?;
    client.produce_stamped(&Records::to("twin", 0..3), (0..RECORDS).map(|offset| born + offset * spacing))?;
    client.commit("twin-stopped", "twin", &[(0, 40), (1, 40), (2, 40)])?;
    let _member = client.spawn_consumer(ConsumerSpec::new("twin-reading", "twin"), 1_000)?;
    let reading = [("consumergroup", "twin-reading")];
    let watch = |config: String| Watcher::start(binary(), Some(&config), &[]);
    watch(kafka.watching("twin"))?.wait_for("it to read everything", |metrics| {
        metrics.expect("group_uncommitted_partitions", &reading, 0.0).and(metrics.expect(
            "group_lag_offsets",
            &reading,
            0.0,
        ))
    })?;

    let mut world = World::new(3, 6);
    let topic =
        simulated::Topic { id: 2, partitions: 3, replicas: 2, first_leader: 1, born, spacing, last_end: RECORDS };
    world.topics.insert("twin".into(), topic);
    for (name, members, reading) in
        [("twin-stopped", 0, Reading::StoppedAt(40)), ("twin-reading", 1, Reading::Behind(0))]
    {
        world.groups.insert(name.into(), Group { topic: "twin".into(), members, reading });
    }
    let simulated = watch(kafka.watching("twin").replace(&kafka.bootstrap(), &Simulated::start(world)?.bootstrap()))?;
    watch(kafka.watching("twin"))?.wait_for("the same series", |real| {
        real.expect_near("group_lag_seconds", &[("consumergroup", "twin-stopped")], 5_760.0, 0.05)?;
        let (real, simulated) = (comparable(real), comparable(&simulated.scrape()?));
        ensure!(real.len() > 100, "only {} series", real.len());
        for series in real.keys().chain(simulated.keys()) {
            let (real, simulated) = (real.get(series), simulated.get(series));
            // An age is found to within a hundredth.
            let slack = if series.contains("seconds") { 0.02 } else { 0.0 };
            let is_same = real.zip(simulated).is_some_and(|(a, b)| a == b || (a - b).abs() <= a * slack);
            ensure!(is_same, "{series} is {real:?} on Kafka and {simulated:?} in the simulation");
        }
        Ok(())
    })
}

fn comparable(metrics: &Metrics) -> BTreeMap<String, f64> {
    let samples = metrics.samples.iter().filter(|sample| INCOMPARABLE.iter().all(|part| !sample.name.contains(part)));
    samples.map(|sample| (format!("{}{:?}", sample.name, sample.labels), sample.value)).collect()
}
