//! Brokers that stop and start.

use anyhow::Result;
use lagwatch_lab::workload::Topic;

use crate::fixture::{exclusive, watch};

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
    watcher.wait_for("the verdicts to lift", |metrics| metrics.expect_absent("cluster_condition", &[]))?;
    for kind in ["kind=broker_down", "kind=broker_up"] {
        assert_eq!(watcher.only_event(kind)?["broker"], 3);
    }
    Ok(())
}
