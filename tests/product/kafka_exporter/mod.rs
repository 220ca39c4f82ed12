//! The drop-in mode gives, series by series, what kafka_exporter gave on the same cluster.
//!
//! With `KAFKA_EXPORTER=PATH`, that binary is held to the same expected values in place of lagwatch.

use std::env;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lagwatch_lab::process::Scratch;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Client, Kafka, Metrics, Watcher};

use crate::fixture::{binary, exclusive};

const FILTERS: [&str; 5] = [
    "--topic.filter=same_",
    "--topic.exclude=skip",
    "--group.filter=same_",
    "--group.exclude=test$",
    "--kafka.version=3.9.0",
];

const MODES: [(&[&str], &str); 2] = [
    (&["--kafka.labels=site=eu=1,ignored"], include_str!("show-all.txt")),
    (&["--no-offset.show-all"], include_str!("assigned-only.txt")),
];

#[test]
fn every_series_has_the_labels_and_value_that_kafka_exporter_gives() -> Result<()> {
    let ((kafka, client), folder) = (exclusive()?, Scratch::new()?);
    let program = folder.path().join("kafka_exporter");
    symlink(env::var_os("KAFKA_EXPORTER").map_or(binary().to_owned(), PathBuf::from), &program)?;
    stage_logs_and_commits(&client)?;
    let _classic = client.spawn_consumer(ConsumerSpec::new("a_same_classic", "a_same_live"), 1000)?;
    let _modern = client.spawn_consumer(ConsumerSpec::new("a_same_modern", "a_same_live").kip_848(), 1000)?;

    kafka.stop(3)?;
    let compared = MODES.iter().try_for_each(|(mode, expected)| {
        let server = format!("--kafka.server={}", kafka.address(1));
        // Without the last flag, a race in kafka_exporter can drop the last series of a scrape.
        let flags = [&FILTERS[..], mode, &[&server, "--refresh.metadata=1s", "--concurrent.enable"]].concat();
        Watcher::start_command(std::process::Command::new(&program), None, &flags)?.wait_for(
            "those series",
            |metrics| {
                let served = listing(metrics, &kafka);
                ensure!(served == *expected, "with {mode:?} it serves:\n{served}");
                Ok(())
            },
        )
    });
    kafka.start_nodes(&[3])?;
    client.wait_until_in_sync().and(compared)
}

/// Once broker 3 stops, the partitions are whole, short of a follower, led by a second choice, and without a leader.
fn stage_logs_and_commits(client: &Client) -> Result<()> {
    client.create_topic(Topic::assigned("a_same_orders", &[&[1, 2], &[2, 3], &[3, 1]]))?;
    client.produce(&Records::to("a_same_orders", 0..3), 100)?;
    client.delete_records("a_same_orders", 0, 30)?;
    for (topic, second) in [("a_same_live", 2), ("a_same_skipped", 2), ("a_same_alone", 3)] {
        client.create_topic(Topic::assigned(topic, &[&[1], &[second]]))?;
        client.produce(&Records::to(topic, 0..1), 20)?;
    }
    // Below the start, beyond the end, none, and on the partition without a leader.
    client.commit("a_same_odd", "a_same_orders", &[(0, 10), (1, 150)])?;
    client.commit("a_same_odd", "a_same_alone", &[(0, 5), (1, 0)])?;
    client.commit("a_same_odd", "a_same_skipped", &[(0, 7)])?;
    client.commit("a_same_classic", "a_same_orders", &[(0, 60)])?;
    client.commit("a_same_test", "a_same_orders", &[(0, 60)])
}

fn listing(metrics: &Metrics, kafka: &Kafka) -> String {
    let is_about_kafka = |name: &str| name.starts_with("kafka_") && name != "kafka_exporter_build_info";
    let lines = metrics.samples.iter().filter(|sample| is_about_kafka(&sample.name)).map(|sample| {
        let labels: String = sample.labels.iter().map(|(label, value)| format!(" {label}={value}")).collect();
        let line = format!("{}{labels} {}\n", sample.name, sample.value);
        kafka.brokers().fold(line, |line, broker| line.replace(&kafka.address(broker), &format!("broker-{broker}")))
    });
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines.concat()
}
