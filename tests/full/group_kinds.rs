//! The kinds of group that need Kafka's Java clients, and a group that changes its kind.

use std::sync::LazyLock;

use anyhow::Result;
use lagwatch_lab::process::{Process, Signal};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::watch;

static KAFKA: LazyLock<Kafka> = LazyLock::new(|| Kafka::start(Spec::default().brokers(1)).expect("Kafka starts"));

/// A member catches up, and then hangs. The group and its topic are both named after `group_type`.
fn catches_up_and_stalls(group_type: &str, spawn: fn(&Kafka, &str, &str) -> Result<Process>) -> Result<()> {
    let (client, records) = (KAFKA.client()?, Records::to(group_type, 0..2));
    client.create_topic(Topic::new(group_type, 2))?;
    let (member, watcher) =
        (spawn(&KAFKA, group_type, group_type)?, watch(&KAFKA, group_type, "policies: [{stall_after: 4s}]")?);
    // A share group starts at the end, so it must be seen to read before it is given a backlog.
    let producer = client.spawn_producer(records.clone(), 50)?;
    watcher.wait_for("reading", |metrics| {
        anyhow::ensure!(metrics.value("group_consumed_offsets_total", &[])? > 100.0, "{}", member.log_tail());
        metrics.expect("group_uncommitted_partitions", &[], 0.0)
    })?;
    drop(producer);
    watcher.after_polls(2)?;
    let metrics = watcher.wait_for_value("group_lag_offsets", &[], 0.0)?;
    metrics.expect("group_info", &[("group_type", group_type)], 1.0)?;
    metrics.expect("group_members", &[], 1.0)?;

    member.signal(Signal::STOP)?;
    watcher.after_polls(2)?;
    client.produce(&records, 100)?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "stalled")], 1.0)?;
    metrics.expect("group_lag_offsets", &[], 200.0)?;
    metrics.expect("group_stall_info", &[("client_host", "127.0.0.1")], 1.0)?;
    assert_eq!(watcher.events("kind=rewind")?.len(), 0);
    Ok(())
}

#[test]
fn a_share_group() -> Result<()> {
    catches_up_and_stalls("share", Kafka::spawn_share_consumer)
}

#[test]
fn a_streams_group() -> Result<()> {
    catches_up_and_stalls("streams", Kafka::spawn_streams)
}

#[test]
fn connect_workers_are_a_group_without_lag() -> Result<()> {
    let (_worker, watcher) = (KAFKA.spawn_connect_worker("connect")?, watch(&KAFKA, "connect", "")?);
    let metrics = watcher.wait_for_value("group_state", &[("state", "Stable")], 1.0)?;
    metrics.expect("group_members", &[], 1.0)?;
    metrics.expect_absent("group_lag_offsets", &[])?;
    metrics.expect("scrape_collector_success", &[("collector", "groups")], 1.0)
}

#[test]
fn a_group_that_changes_its_protocol_keeps_its_history() -> Result<()> {
    let client = KAFKA.client()?;
    client.create_topic(Topic::new("switch", 1))?;
    client.produce(&Records::to("switch", 0..1), 100)?;
    client.commit("switch", "switch", &[(0, 0)])?;
    let (watcher, spec) = (watch(&KAFKA, "switch", "")?, ConsumerSpec::new("switch", "switch"));
    watcher.wait_for_value("group_lag_offsets", &[], 100.0)?;
    for (spec, group_type, consumed) in
        [(spec.clone(), "classic", 100.0), (spec.clone().kip_848(), "consumer", 200.0), (spec, "classic", 300.0)]
    {
        let member = client.spawn_consumer(spec, 1000)?;
        watcher.wait_for_value("group_consumed_offsets_total", &[], consumed)?;
        watcher.wait_for_value("group_members", &[], 1.0)?.expect("group_info", &[("group_type", group_type)], 1.0)?;
        drop(member);
        client.produce(&Records::to("switch", 0..1), 100)?;
    }
    Ok(())
}
