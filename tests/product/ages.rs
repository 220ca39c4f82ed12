//! Lag in seconds, and the conditions that rest on waiting.

use anyhow::{Result, ensure};
use lagwatch_lab::Watcher;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic, seconds_ago};

use crate::fixture::{binary, shared, watch};

#[test]
fn a_backlog_from_before_the_start_is_dated_by_the_third_poll() -> Result<()> {
    let (kafka, client) = shared()?;
    let now = seconds_ago(0);
    let spread =
        |count: i64, from: i64, to: i64| (0..count).map(move |at| now - from * 1000 + (from - to) * 1000 * at / count);
    // A trickle, a burst that holds the commit, a silence and a larger burst. And a topic that has since been idle.
    let uneven = spread(50, 20_000, 7_300).chain(spread(4_000, 7_210, 7_190)).chain(spread(20_000, 600, 0));
    let idle = spread(1_000, 7_500, 6_900);
    for (topic, stamps, commit) in
        [("dated-uneven", Vec::from_iter(uneven), 2_050), ("dated-idle", idle.collect(), 500)]
    {
        client.create_topic(Topic::new(topic, 1))?;
        client.produce_stamped(&Records::to(topic, 0..1), stamps)?;
        client.commit("dated-group", topic, &[(0, commit)])?;
    }

    let watcher = Watcher::start(binary(), Some(&kafka.watching("dated")), &["--poll.interval", "10s"])?;
    let metrics = watcher.wait_for("both ages", |metrics| {
        ensure!(metrics.select("group_lag_seconds", &[]).len() == 2, "a backlog is undated");
        Ok(metrics.clone())
    })?;
    assert!(metrics.value("polls_total", &[])? <= 3.0);
    let age = 7_200.0 + metrics.value("last_poll_timestamp_seconds", &[])? - now as f64 / 1000.0;
    for topic in ["dated-uneven", "dated-idle"] {
        println!("{topic}: {} s, truly {age}", metrics.value("group_lag_seconds", &[("topic", topic)])?);
        metrics.expect_near("group_lag_seconds", &[("topic", topic)], age, 0.02)?;
    }
    Ok(())
}

#[test]
fn a_tail_of_markers_starts_no_clock_and_one_record_does() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("markers", 1))?;
    let transactions = client.transactions("markers")?;
    transactions.begin(5)?.commit()?;
    transactions.begin(3)?.abort()?;
    client.commit("markers-group", "markers", &[(0, 5)])?;
    let watcher = watch(&kafka, "markers", "policies: [{stall_after: 4s}]\nexpected_groups: [{group: markers-group}]")?;
    watcher.wait_for_value("group_lag_offsets", &[], 5.0)?;
    let metrics = watcher.after_polls(7)?;
    metrics.expect("group_lag_seconds", &[], 0.0)?;
    metrics.expect_absent("group_condition", &[])?;

    client.produce(&Records::to("markers", 0..1), 1)?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "stopped")], 1.0)?;
    assert!(metrics.value("group_lag_seconds", &[])? >= 3.0);
    Ok(())
}

#[test]
fn a_stall_names_the_partition_and_its_member() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("stall", 3))?;
    client.produce(&Records::to("stall", 0..3), 10)?;
    let consumer =
        client.spawn_consumer(ConsumerSpec::new("stall-group", "stall").set("client.id", "worker-7"), 1000)?;
    let watcher = watch(&kafka, "stall", "policies: [{stall_after: 3s}]\nexpected_groups: [{group: stall-absent}]")?;
    watcher.wait_for("the group to catch up", |metrics| {
        metrics.expect("group_uncommitted_partitions", &[], 0.0)?;
        metrics.expect("group_lag_offsets", &[], 0.0)
    })?;

    consumer.set_rate(0);
    watcher.after_polls(2)?;
    client.produce(&Records::to("stall", 2..3), 10)?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "stalled")], 1.0)?;
    let member = [("partition", "2"), ("client_id", "worker-7"), ("client_host", "127.0.0.1")];
    metrics.expect("group_stall_info", &member, 1.0)?;

    drop(consumer);
    client.produce(&Records::to("stall", 2..3), 10)?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "stopped")], 1.0)?;
    metrics.expect_absent("group_condition", &[("condition", "stalled")])?;
    metrics.expect("group_condition", &[("consumergroup", "stall-absent"), ("condition", "missing")], 1.0)
}
