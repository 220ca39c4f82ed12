//! The retention is raised to save what a group has skipped.

use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use lagwatch_lab::Watcher;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::KAFKA;
use crate::watch;

const NAME: &str = "raised";

fn wait_until_kept_for(watcher: &Watcher, seconds: u64) -> Result<()> {
    watcher.wait_for("the skipped range's deadline", |_| {
        let mut losses = watcher.events("kind=loss")?;
        losses.retain(|loss| loss["cause"] == "skipped");
        ensure!(losses.len() == 1, "the skipped ranges are {losses:?}");
        let until = humantime::parse_rfc3339(losses[0]["on_disk_until"].as_str().context("it has none")?)?;
        let left = until.duration_since(SystemTime::now())?.as_secs();
        ensure!(left.abs_diff(seconds) < 180, "{left} s are left");
        println!("{left} s are left of {seconds}");
        Ok(())
    })
}

#[test]
fn on_disk_until_follows() -> Result<()> {
    let client = KAFKA.client()?;
    client.create_topic(Topic::new(NAME, 1).set("retention.ms", "3600000"))?;
    client.produce(&Records::to(NAME, 0..1), 1_000)?;
    client.commit(NAME, NAME, &[(0, 100)])?;
    let watcher =
        watch(&KAFKA, NAME, &format!("policies: [{{stall_after: 2s}}]\nexpected_groups: [{{group: {NAME}}}]"))?;
    watcher.wait_for_value("group_lag_offsets", &[], 900.0)?;
    client.delete_records(NAME, 0, 400)?;
    watcher.only_event("kind=loss")?;
    let _member = client.spawn_consumer(ConsumerSpec::new(NAME, NAME).set("auto.offset.reset", "latest"), 1000)?;
    let _producer = client.spawn_producer(Records::to(NAME, 0..1), 5)?;
    wait_until_kept_for(&watcher, 3_600)?;

    client.configure_topic(NAME, &[("retention.ms", "86400000")])?;
    wait_until_kept_for(&watcher, 86_400)
}
