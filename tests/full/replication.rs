//! Who is at fault when replicas fall out of sync, and what is no fault at all.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use lagwatch_lab::kafka::{CONTROLLER, Route};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Metrics, Spec};

use crate::{conditions, watch};

const QUICK: &str = "cluster_policy: {hold: 1s, hold_critical: 1s}";

const LOG_OF_CHANGES: &str = "org.slf4j.simpleLogger.log.org.apache.kafka.controller.ReplicationControlManager";

fn quick_to_drop() -> Spec {
    Spec::default().set("replica.lag.time.max.ms", 4_000).set("broker.session.timeout.ms", 15_000)
}

/// The shrinks and expands in the controller's log, which has every ISR that a partition has had.
fn logged_changes(kafka: &Kafka) -> [f64; 2] {
    let (log, mut sizes, mut changes) = (kafka.log(CONTROLLER), HashMap::new(), [0.0; 2]);
    for record in
        log.lines().filter_map(|line| Some(line.split_once("Replayed partition change PartitionChangeRecord(")?.1))
    {
        let Some((partition, rest)) = record.split_once(", isr=[") else { continue };
        let size = rest.split(']').next().unwrap_or_default().split(',').count() as f64;
        let change = size - sizes.insert(partition, size).unwrap_or(3.0);
        changes[usize::from(change > 0.0)] += change.abs();
    }
    changes
}

#[test]
fn a_follower_that_is_frozen_three_times_is_the_only_suspect_and_the_counts_match_the_logs() -> Result<()> {
    let kafka = Kafka::start(quick_to_drop().java_property(LOG_OF_CHANGES, "debug"))?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("busy", &[&[1, 2, 3], &[2, 1, 3], &[1, 3, 2], &[2, 3, 1]]))?;
    client.create_topic(Topic::assigned("idle", &[&[1, 2, 3], &[2, 1, 3]]))?;
    let _producer = client.spawn_producer(Records::to("busy", 0..4), 100)?;
    let (watcher, third) = (watch(&kafka, "", QUICK)?, [("broker", "3")]);

    // The leaders drop it only where it falls behind. The last time it is fenced, and leaves the idle ISRs too.
    for out_of_sync in [4.0, 4.0, 6.0] {
        watcher.wait_for_value("broker_out_of_sync_replicas", &third, 0.0)?;
        let metrics = watcher.after_polls(3)?;
        metrics.expect_absent("cluster_condition", &[("condition", "isr_flapping")])?;
        kafka.freeze(3)?;
        watcher.wait_for_value("broker_out_of_sync_replicas", &third, out_of_sync)?;
        kafka.thaw(3)?;
    }
    let metrics = watcher.wait_for_value("broker_out_of_sync_replicas", &third, 0.0)?;

    metrics.expect("broker_isr_suspect", &[], 1.0)?;
    metrics.expect("broker_isr_suspect", &[third[0], ("role", "follower")], 1.0)?;
    metrics.expect("cluster_condition", &[third[0], ("condition", "isr_flapping")], 1.0)?;
    metrics.expect("broker_follower_isr_shrinks_total", &third, 14.0)?;
    let counted = ["shrinks", "expands"].map(|change| metrics.sum(&format!("broker_leader_isr_{change}_total"), &[]));
    assert_eq!(counted, logged_changes(&kafka));
    let by_leaders: usize = kafka.brokers().map(|broker| kafka.log(broker).matches("Shrinking ISR from").count()).sum();
    assert!(by_leaders >= 12, "the leaders log all but the fencing, and again when they retry: {by_leaders}");
    Ok(())
}

#[test]
fn a_leader_that_is_cut_off_from_its_followers_is_the_suspect() -> Result<()> {
    let kafka = Kafka::start(quick_to_drop().proxied())?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("orders", &[&[1, 2, 3], &[2, 3, 1], &[3, 1, 2], &[1, 3, 2]]))?;
    let _producer = client.spawn_producer(Records::to("orders", 0..4), 100)?;
    let watcher = watch(&kafka, "", QUICK)?;
    watcher.wait_for_value("broker_follower_lag_offsets", &[("broker", "2")], 0.0)?;

    kafka.proxy(1, Route::Replication).set(|faults| faults.cut = true);
    watcher.wait_for("the verdicts", |metrics| {
        let held = conditions(metrics);
        ensure!(held == ["partitions_on_last_replica", "partitions_under_replicated 1"], "{held:?}");
        metrics.expect("broker_isr_suspect", &[], 1.0)?;
        metrics.expect("broker_isr_suspect", &[("broker", "1"), ("role", "leader")], 1.0)?;
        ensure!(metrics.value("broker_follower_lag_offsets", &[("broker", "2")])? > 100.0, "it trails too little");
        ensure!(metrics.value("broker_out_of_sync_seconds", &[("broker", "2")])? > 2.0, "it is too soon");
        Ok(())
    })?;
    kafka.proxy(1, Route::Replication).set(|faults| faults.cut = false);
    watcher.wait_for("the suspicion to lift", |metrics| metrics.expect_absent("broker_isr_suspect", &[]))
}

#[test]
fn a_throttled_reassignment_is_no_under_replication_and_its_remainder_falls() -> Result<()> {
    let kafka = Kafka::start(Spec::default().proxied())?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("moved", &[&[1, 2]]))?;
    client.produce(&Records::to("moved", 0..1).of_size(10_000), 6_000)?;
    let policy = "cluster_policy: {hold: 1s, reassignment_stuck: 15s}";
    let watcher = watch(&kafka, "", policy)?;
    watcher.wait_for_value("reassigning_partitions", &[], 0.0)?;

    kafka.reassign("moved", &[1, 3], 500_000)?;
    // This one starts in the middle of the move, so only the controller's list can tell it.
    let latecomer = watch(&kafka, "", policy)?;
    let is_calm = |metrics: &Metrics| metrics.expect("topic_under_replicated_partitions", &[], 0.0);
    let first = watcher.wait_for("a measure", |metrics| {
        metrics.expect("reassigning_partitions", &[], 1.0)?;
        metrics.value("reassignment_remaining_bytes", &[])
    })?;
    watcher.wait_for("the remainder to fall", |metrics| {
        is_calm(metrics).expect("a move is no fault");
        ensure!(metrics.value("reassignment_remaining_bytes", &[])? < first - 3e6, "not yet");
        ensure!((10.0..400.0).contains(&metrics.value("reassignment_remaining_seconds", &[])?), "no estimate");
        Ok(())
    })?;
    is_calm(&latecomer.wait_for_value("reassigning_partitions", &[], 1.0)?)?;

    kafka.proxy(1, Route::Replication).set(|faults| faults.delay = Duration::from_secs(25));
    watcher.wait_for_value("cluster_condition", &[("condition", "reassignment_stuck")], 1.0)?;
    kafka.proxy(1, Route::Replication).set(|faults| faults.delay = Duration::ZERO);
    kafka.reassign("moved", &[1, 3], 100_000_000)?;
    assert_eq!(watcher.only_event("kind=reassignment_finished")?["cancelled"], 0);
    watcher.only_event("kind=reassignment_started")?;
    let metrics = watcher.after_polls(2)?;
    metrics.expect("reassignment_remaining_bytes", &[], 0.0)?;
    metrics.expect_absent("cluster_condition", &[])?;
    assert_eq!(metrics.sum("broker_follower_isr_shrinks_total", &[]), 0.0);
    assert_eq!(metrics.sum("broker_follower_isr_expands_total", &[]), 0.0);
    Ok(())
}
