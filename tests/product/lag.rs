//! Lag in offsets.

use anyhow::Result;
use lagwatch_lab::workload::{Records, Topic};

use crate::fixture::{shared, watch};

#[test]
fn lag_is_the_readable_backlog_and_expired_offsets_are_counted_apart() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("backlog", 3))?;
    client.produce(&Records::to("backlog", 0..3), 1000)?;
    client.commit("backlog-group", "backlog", &[(0, 1000), (1, 400)])?;
    let watcher = watch(&kafka, "backlog", "")?;
    let expect = |lag, expired| {
        watcher.wait_for("the lag", |metrics| {
            metrics.expect("group_lag_offsets", &[], lag)?;
            metrics.expect("group_expired_offsets", &[], expired)?;
            metrics.expect("group_uncommitted_partitions", &[], 1.0)?;
            metrics.expect("group_unknown_partitions", &[], 0.0)?;
            metrics.expect_absent("group_partition_lag_offsets", &[("partition", "2")])
        })
    };
    expect(600.0, 0.0)?;
    client.delete_records("backlog", 1, 700)?;
    expect(300.0, 300.0)
}
