//! Commits that move other than by reading.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use crate::fixture::{shared, watch};

#[test]
fn a_rewind_is_an_event_and_a_condition() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("rewind", 1))?;
    client.produce(&Records::to("rewind", 0..1), 1000)?;
    client.commit("rewind-group", "rewind", &[(0, 900)])?;
    let watcher = watch(&kafka, "rewind", "")?;
    watcher.wait_for_value("group_offset_resets_total", &[], 0.0)?;

    client.commit("rewind-group", "rewind", &[(0, 100)])?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "reset")], 1.0)?;
    metrics.expect("group_offset_resets_total", &[], 1.0)?;
    metrics.value("group_last_reset_timestamp_seconds", &[("kind", "rewind")])?;
    let event = watcher.only_event("kind=rewind")?;
    assert_eq!((&event["from_offset"], &event["to_offset"]), (&900.into(), &100.into()));
    assert!(watcher.process().log().contains("went back from offset 900 to 100 of rewind-0"));
    Ok(())
}

#[test]
fn a_consumer_that_finds_its_commit_deleted_resets_out_of_range() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("range", 1))?;
    client.produce(&Records::to("range", 0..1), 1000)?;
    client.commit("range-group", "range", &[(0, 100)])?;
    let watcher = watch(&kafka, "range", "")?;
    watcher.wait_for_value("group_lag_offsets", &[], 900.0)?;
    client.delete_records("range", 0, 600)?;
    watcher.wait_for_value("group_expired_offsets", &[], 500.0)?;

    let _consumer = client.spawn_consumer(ConsumerSpec::new("range-group", "range"), 10_000)?;
    assert_eq!(watcher.only_event("kind=out_of_range_reset")?["from_offset"], 100);
    watcher.wait_for_value("group_condition", &[("condition", "reset")], 1.0).map(drop)
}

#[test]
fn a_commit_beyond_the_end_is_a_fault_and_not_zero_lag() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("beyond", 1))?;
    client.produce(&Records::to("beyond", 0..1), 10)?;
    client.commit("beyond-group", "beyond", &[(0, 5000)])?;
    let metrics = watch(&kafka, "beyond", "")?.wait_for_value("group_condition", &[("condition", "reset")], 1.0)?;
    metrics.expect("group_unknown_partitions", &[], 1.0)?;
    metrics.expect_absent("group_lag_offsets", &[])
}
