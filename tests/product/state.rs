//! What a restart keeps, and what trouble with the state file costs.

use std::fs;
use std::process::Command;

use anyhow::Result;
use lagwatch_lab::process::{Signal, output_of};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Client, Kafka, Watcher};
use serde_json::Value;

use crate::fixture::{binary, shared, watch};

/// A topic of 10,000 records and a group at offset 9,000, both with this name.
fn watch_a_group(kafka: &Kafka, client: &Client, name: &str) -> Result<Watcher> {
    client.create_topic(Topic::new(name, 1))?;
    client.produce(&Records::to(name, 0..1), 10_000)?;
    client.commit(name, name, &[(0, 9_000)])?;
    let watcher = watch(kafka, name, "")?;
    watcher.wait_for_value("group_lag_offsets", &[], 1_000.0)?;
    Ok(watcher)
}

fn printed_events(watcher: &Watcher) -> Result<Value> {
    let text = output_of(Command::new(binary()).args(["events", "--json"]).current_dir(watcher.folder().path()))?;
    Ok(serde_json::from_str(&text)?)
}

#[test]
fn a_reset_while_lagwatch_is_down_is_accounted_for() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("unseen", 1))?;
    client.produce(&Records::to("unseen", 0..1), 100_000)?;
    let slow = client.spawn_consumer(ConsumerSpec::new("unseen", "unseen"), 20)?;
    let mut watcher = watch(&kafka, "unseen", "")?;
    watcher.wait_for_value("group_uncommitted_partitions", &[], 0.0)?;
    watcher.after_polls(5)?;
    watcher.stop(Signal::KILL)?;

    drop(slow);
    client.delete_records("unseen", 0, 60_000)?;
    client.commit("unseen", "unseen", &[(0, 100_000)])?;
    watcher.start_again()?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "lost")], 1.0)?;
    metrics.expect_near("group_lost_offsets_total", &[("cause", "deleted")], 60_000.0, 0.02)?;
    metrics.expect("group_lost_offsets_total", &[("cause", "skipped")], 40_000.0)?;
    let events = watcher.events("kind=loss")?;
    let skipped = events.iter().find(|event| event["cause"] == "skipped").expect("an event for the skipped range");
    assert_eq!([&skipped["from_offset"], &skipped["to_offset"], &skipped["still_on_disk"]], [60_000, 100_000, 40_000]);

    watcher.stop(Signal::KILL)?;
    watcher.start_again()?;
    let again = watcher.wait_for_value("group_condition", &[("condition", "lost")], 1.0)?;
    assert_eq!(again.sum("group_lost_offsets_total", &[]), metrics.sum("group_lost_offsets_total", &[]));
    assert_eq!(printed_events(&watcher)?, watcher.json("/api/v1/events")?);
    Ok(())
}

#[test]
fn what_happens_while_the_disk_is_full_is_served_and_stored_later() -> Result<()> {
    let (kafka, client) = shared()?;
    let mut watcher = watch_a_group(&kafka, &client, "diskfull")?;
    watcher.process().set_disk_full(true)?;
    watcher.wait_for_value("storage_healthy", &[], 0.0)?;
    client.commit("diskfull", "diskfull", &[(0, 2_000)])?;
    watcher.wait_for_value("group_lag_offsets", &[], 8_000.0)?;
    let event = watcher.only_event("kind=rewind")?;

    watcher.process().set_disk_full(false)?;
    watcher.wait_for_value("storage_healthy", &[], 1.0)?;
    watcher.stop(Signal::KILL)?;
    watcher.start_again()?;
    assert_eq!(watcher.only_event("kind=rewind")?, event);
    watcher.after_polls(2)?.expect("group_offset_resets_total", &[], 1.0)
}

#[test]
fn a_default_folder_that_cannot_be_made_leaves_monitoring_running() -> Result<()> {
    let (kafka, client) = shared()?;
    let mut watcher = watch_a_group(&kafka, &client, "nofolder")?;
    watcher.stop(Signal::TERM)?;
    fs::remove_dir_all(watcher.folder().path().join("data"))?;
    watcher.folder().write("data", "a file, which stops even root")?;
    watcher.start_again()?;
    watcher.wait_for_value("group_lag_offsets", &[], 1_000.0)?.expect("storage_healthy", &[], 0.0)?;
    client.commit("nofolder", "nofolder", &[(0, 2_000)])?;
    watcher.only_event("kind=rewind").map(drop)
}

#[test]
fn a_second_lagwatch_on_the_same_folder_is_refused() -> Result<()> {
    let (kafka, client) = shared()?;
    let watcher = watch_a_group(&kafka, &client, "locked")?;
    let folder = watcher.folder().path().join("data").display().to_string();
    let second = Watcher::start(binary(), Some(&kafka.watching("locked")), &["--storage.path", &folder]);
    let refusal = format!("{:#}", second.err().expect("a refusal"));
    assert!(refusal.contains("another lagwatch is using the folder"), "{refusal}");
    watcher.after_polls(2)?.expect("storage_healthy", &[], 1.0)
}
