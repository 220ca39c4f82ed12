//! A group is deleted, and comes back at one end of the log or the other.

use anyhow::{Context, Result};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Client, Kafka, Watcher, wait};

use crate::fixture::{shared, watch};

/// A member reads this many records and leaves, and then its group is deleted.
fn read_and_delete(kafka: &Kafka, client: &Client, name: &str, records: usize) -> Result<Watcher> {
    client.create_topic(Topic::new(name, 1))?;
    client.produce(&Records::to(name, 0..1), records)?;
    let member = client.spawn_consumer(ConsumerSpec::new(name, name), 10_000)?;
    let watcher = watch(kafka, name, "")?;
    watcher.wait_for_value("group_lag_offsets", &[], 0.0)?;
    drop(member);
    wait::until("the group to be empty", || client.delete_group(name))?;
    assert_eq!(watcher.only_event("kind=group_deleted")?["unread"], 0);
    Ok(watcher)
}

#[test]
fn at_the_end_it_has_skipped_what_came_meanwhile() -> Result<()> {
    let ((kafka, client), name) = (shared()?, "deleted-latest");
    let watcher = read_and_delete(&kafka, &client, name, 100)?;
    client.produce(&Records::to(name, 0..1), 5_000)?;
    let member = client.spawn_consumer(ConsumerSpec::new(name, name).set("auto.offset.reset", "latest"), 1000)?;
    watcher.wait_for_value("group_members", &[], 1.0)?;
    watcher.after_polls(2)?;
    // It commits only once it has read something.
    let _producer = client.spawn_producer(Records::to(name, 0..1), 5)?;

    let loss = watcher.only_event("kind=loss")?;
    let truth = member.received().first().context("it has read nothing")?.1 - 100;
    assert_eq!((&loss["cause"], &loss["from_offset"]), (&"skipped".into(), &100.into()));
    assert!(truth >= 5_000 && loss["at_least"].as_i64().is_some_and(|least| least <= truth), "{loss} of {truth}");
    assert!(loss["at_most"].as_i64().is_some_and(|most| (truth..truth + 100).contains(&most)), "{loss} of {truth}");
    watcher.wait_for_value("group_condition", &[("condition", "lost")], 1.0).map(drop)
}

#[test]
fn at_the_start_it_has_gone_back() -> Result<()> {
    let ((kafka, client), name) = (shared()?, "deleted-earliest");
    let watcher = read_and_delete(&kafka, &client, name, 1_662)?;
    let member = client.spawn_consumer(ConsumerSpec::new(name, name), 50)?;

    let rewind = watcher.only_event("kind=rewind")?;
    assert_eq!(rewind["from_offset"], 1_662);
    assert!(rewind["to_offset"].as_u64().is_some_and(|to| to <= member.received().len() as u64), "{rewind}");
    member.set_rate(10_000);
    assert_eq!(watcher.wait_for_value("group_lag_offsets", &[], 0.0)?.sum("group_lost_offsets_total", &[]), 0.0);
    let events = watcher.events(&format!("group={name}"))?;
    assert_eq!(Vec::from_iter(events.iter().rev().map(|event| &event["kind"])), ["group_deleted", "rewind"]);
    Ok(())
}
