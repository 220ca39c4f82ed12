//! Brokers: stopping and starting, their load, and their transactions.

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use crate::fixture::{exclusive, shared, watch};

#[test]
fn a_stopped_broker_is_charged_one_shrink_for_each_replica() -> Result<()> {
    let (kafka, client) = exclusive()?;
    client.create_topic(Topic::assigned("stop", &[&[1, 2, 3], &[2, 3, 1], &[3, 1, 2], &[3, 2, 1], &[1, 2, 3]]))?;
    client.create_topic(Topic::assigned("stop-elsewhere", &[&[1, 2]]))?;
    client.create_topic(Topic::assigned("stop-alone", &[&[3]]))?;
    let watcher = watch(&kafka, "stop", "cluster_policy: {hold: 1s, hold_critical: 1s}")?;
    watcher.wait_for_value("broker_replicas", &[("broker", "3")], 6.0)?;
    let third = ("broker", "3");

    kafka.stop(3)?;
    let while_down = watcher.wait_for("the verdicts", |metrics| {
        metrics.expect("cluster_condition", &[("condition", "broker_down"), third], 1.0)?;
        metrics.expect("cluster_condition", &[("condition", "partitions_under_replicated"), third], 1.0)?;
        metrics.expect("cluster_condition", &[("condition", "partitions_offline")], 1.0)?;
        Ok(metrics.clone())
    });
    kafka.start_nodes(&[3])?;
    client.wait_until_in_sync()?;

    let metrics = while_down?;
    metrics.expect("broker_up", &[third], 0.0)?;
    metrics.expect("topic_under_replicated_partitions", &[("topic", "stop")], 5.0)?;
    metrics.expect("topic_offline_partitions", &[("topic", "stop-alone")], 1.0)?;
    metrics.expect("broker_follower_isr_shrinks_total", &[third], 6.0)?;
    assert_eq!(metrics.sum("broker_follower_isr_shrinks_total", &[]), 6.0, "none against the others");

    let metrics = watcher.wait_for_value("broker_follower_isr_expands_total", &[third], 6.0)?;
    assert_eq!(metrics.sum("broker_follower_isr_expands_total", &[]), 6.0);
    watcher.wait_for("the verdicts to lift", |metrics| {
        ["broker_down", "partitions_under_replicated", "partitions_offline"]
            .iter()
            .try_for_each(|name| metrics.expect_absent("cluster_condition", &[("condition", name)]))
    })?;
    for kind in ["kind=broker_down", "kind=broker_up"] {
        assert_eq!(watcher.only_event(kind)?["broker"], 3);
    }
    Ok(())
}

#[test]
fn load_and_disks_are_measured_by_broker() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::assigned("load", &[&[1, 2], &[2, 3]]))?;
    let records = Records::to("load", 0..1).of_size(1_000);
    client.produce(&records, 100)?;
    let watcher = watch(&kafka, "load", "")?;
    watcher.wait_for_value("topic_estimated_in_bytes_total", &[], 0.0)?;

    client.produce(&records, 1_000)?;
    let first = [("broker", "1")];
    let metrics = watcher.wait_for_value("broker_produced_offsets_total", &first, 1_000.0)?;
    assert_eq!(metrics.sum("broker_produced_offsets_total", &[]), 1_000.0, "a follower's copy is not counted");
    metrics.expect_near("broker_estimated_in_bytes_total", &first, 1e6, 0.1)?;
    watcher.wait_for("the sizes", |metrics| {
        metrics.expect_near("topic_size_bytes", &[], 2.0 * 1.1e6, 0.1)?;
        let of_disk = |name| metrics.value(&format!("broker_log_dir_{name}_bytes"), &first);
        ensure!(
            of_disk("size")? > 1.1e6 && of_disk("free")? + of_disk("size")? <= of_disk("capacity")?,
            "they do not add up"
        );
        metrics.expect("quorum_leader_id", &[], 0.0)
    })
}

#[test]
fn a_transaction_that_stays_open_is_the_reason_for_a_stall() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("hanging", 1))?;
    client.produce(&Records::to("hanging", 0..1), 10)?;
    let _consumer = client
        .spawn_consumer(ConsumerSpec::new("hanging", "hanging").set("isolation.level", "read_committed"), 1000)?;
    let watcher = watch(&kafka, "hanging", "policies: [{stall_after: 3s}]\ncluster_policy: {transaction_hanging: 5s}")?;
    watcher.wait_for_value("topic_open_transaction_seconds", &[], 0.0)?;
    watcher.wait_for_value("group_lag_offsets", &[], 0.0)?;

    let transactions = client.transactions("hanging")?;
    transactions.begin(10)?;
    let hanging = [("condition", "transaction_hanging"), ("topic", "hanging")];
    watcher.wait_for_value("cluster_condition", &hanging, 1.0)?;
    watcher.wait_for_value("group_stall_info", &[("reason", "open_transaction")], 1.0)?;

    transactions.commit()?;
    let metrics = watcher.wait_for_value("topic_open_transaction_seconds", &[], 0.0)?;
    metrics.expect_absent("cluster_condition", &hanging)
}
