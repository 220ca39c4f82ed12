//! A live consumer that retention overtakes.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Consumer, ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::watch;

static KAFKA: LazyLock<Kafka> = LazyLock::new(|| Kafka::start(Spec::default().brokers(1)).expect("Kafka starts"));

/// Each keeps about 30 seconds of what is written below.
const BY_TIME: (&str, &str) = ("retention.ms", "30000");
const BY_SIZE: (&str, &str) = ("retention.bytes", "3000000");

fn never_received(consumer: &Consumer) -> f64 {
    let received = consumer.received();
    received.last().map_or(0.0, |&(_, last)| (last + 1) as f64 - received.len() as f64)
}

fn overtake(name: &str, (limit, value): (&str, &str), reset: &str, resets: f64) -> Result<()> {
    let client = KAFKA.client()?;
    client.create_topic(Topic::new(name, 1).set(limit, value).set("segment.ms", "8000"))?;
    client.commit(name, name, &[(0, 0)])?;
    let watcher = watch(&KAFKA, name, "policies: [{trend_window: 10s}]")?;
    let spec = ConsumerSpec::new(name, name).without_prefetch().set("auto.offset.reset", reset);
    let consumer = client.spawn_consumer(spec, 40)?;
    let _producer = client.spawn_producer(Records::to(name, 0..1).of_size(500), 200)?;

    let warned = watcher.wait_for_value("group_condition", &[("condition", "loss_imminent")], 1.0)?;
    assert_eq!(never_received(&consumer), 0.0, "the page comes first");
    warned.expect("group_retention_limit_info", &[("limit", limit)], 1.0)?;
    assert!(warned.value("group_required_offsets_per_second", &[])? >= 180.0);

    watcher.wait_for("the resets", |metrics| {
        ensure!(metrics.value("group_offset_resets_total", &[])? >= resets, "not yet");
        Ok(())
    })?;
    consumer.set_rate(0);
    let metrics = watcher.after_polls(3)?;
    let (counted, truth) = (metrics.sum("group_lost_offsets_total", &[]), never_received(&consumer));
    println!("{name}: counted {counted}, never received {truth}");
    assert!(truth > 500.0 && (truth..=truth * 1.1).contains(&counted), "counted {counted} of {truth}");
    metrics.expect("group_condition", &[("condition", "lost")], 1.0)?;
    let at_least: f64 = watcher.events("kind=loss")?.iter().filter_map(|event| event["at_least"].as_f64()).sum();
    assert!((truth * 0.7..=truth).contains(&at_least), "at least {at_least} of {truth}");
    Ok(())
}

#[test]
fn by_time_with_a_reset_to_the_end() -> Result<()> {
    overtake("time-latest", BY_TIME, "latest", 1.0)
}

#[test]
fn by_size_with_a_reset_to_the_end() -> Result<()> {
    overtake("size-latest", BY_SIZE, "latest", 1.0)
}

#[test]
fn by_time_with_resets_to_the_start() -> Result<()> {
    overtake("time-earliest", BY_TIME, "earliest", 3.0)
}

#[test]
fn by_size_with_resets_to_the_start() -> Result<()> {
    overtake("size-earliest", BY_SIZE, "earliest", 3.0)
}
