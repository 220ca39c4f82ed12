//! A topic whose older segments leave the broker's disk without leaving the log.

use anyhow::{Result, ensure};
use lagwatch_lab::kafka::tiered;
use lagwatch_lab::workload::{Records, Topic};

use crate::watch;

#[test]
fn the_forecast_counts_the_remote_tier_and_local_deletion_is_no_loss() -> Result<()> {
    let (kafka, _tier) = tiered::start()?;
    let client = kafka.client()?;
    let topic = Topic::new("tiered", 1).set("remote.storage.enable", "true").set("segment.ms", "2000");
    client.create_topic(topic.set("local.retention.ms", "3000").set("retention.bytes", "100000000"))?;
    client.commit("tiered", "tiered", &[(0, 0)])?;
    let watcher = watch(&kafka, "tiered", "policies: [{stall_after: 2s}]\nexpected_groups: [{group: tiered}]")?;
    let _producer = client.spawn_producer(Records::to("tiered", 0..1).of_size(1000), 100)?;

    let metrics = watcher.wait_for("most of the log to be remote", |metrics| {
        let backlog = metrics.value("group_lag_offsets", &[])?;
        ensure!(backlog > 4_000.0 && metrics.value("topic_size_bytes", &[])? < backlog * 300.0, "it is local");
        // 100,000 records fit, at 100 a second.
        metrics.expect_near("group_retention_headroom_seconds", &[], 1_000.0 - backlog / 100.0, 0.1)?;
        Ok(metrics.clone())
    })?;
    metrics.expect("group_retention_limit_info", &[("limit", "retention.bytes")], 1.0)?;
    metrics.expect("group_expired_offsets", &[], 0.0)?;
    assert_eq!(metrics.sum("group_lost_offsets_total", &[]), 0.0);
    Ok(())
}
