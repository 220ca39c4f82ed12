//! A broker that stops answering and keeps its sockets open.

use std::process::Command;

use anyhow::Result;
use lagwatch_lab::process::output_of;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::{binary, watch};

#[test]
fn a_frozen_broker_costs_only_its_own_partitions() -> Result<()> {
    // Never fenced, so that it stays the leader for the whole test.
    let kafka = Kafka::start(Spec::default().set("broker.session.timeout.ms", 600_000))?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("orders", &[&[1], &[2], &[3]]))?;
    client.produce(&Records::to("orders", 0..3), 100)?;
    let groups = ["a", "b", "c", "d", "e", "f"];
    for group in groups {
        client.commit(group, "orders", &[(0, 90), (1, 80), (2, 70)])?;
    }
    let watcher = watch(&kafka, "", "")?;
    assert_eq!(watcher.after_polls(2)?.sum("group_lag_offsets", &[]), 360.0);

    // The first seed, so it is also the one that is asked for metadata.
    kafka.freeze(1)?;
    watcher.wait_for_value("scrape_collector_success", &[("collector", "offsets")], 0.0)?;
    let metrics = watcher.after_polls(5)?;
    metrics.expect("up", &[], 1.0)?;
    let readable = metrics.select("group_lag_offsets", &[]);
    assert_eq!(readable.iter().map(|lag| lag.value).collect::<Vec<_>>(), [50.0; 4], "two groups live on broker 1");
    assert_eq!(metrics.sum("group_unknown_partitions", &[]), 4.0 + 2.0 * 3.0);

    let table = output_of(Command::new(binary()).args(["status", "--kafka.server", &kafka.bootstrap()]))?;
    assert!(
        table.contains("lists it as live, but it does not answer") && table.matches(" 50+? ").count() == 4,
        "{table}"
    );

    kafka.thaw(1)?;
    watcher.wait_for("every figure", |metrics| {
        groups.iter().try_for_each(|group| metrics.expect("group_lag_offsets", &[("consumergroup", group)], 60.0))
    })?;
    assert_eq!(watcher.events("topic=orders")?, Vec::<serde_json::Value>::new());
    Ok(())
}
