//! Each kind of group, and groups and topics that come and go.

use anyhow::Result;
use lagwatch_lab::wait;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use crate::fixture::{shared, watch};

#[test]
fn classic_kip_848_and_memberless_groups_all_have_their_lag() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("kinds", 2))?;
    client.produce(&Records::to("kinds", 0..2), 50)?;
    let _classic = client.spawn_consumer(ConsumerSpec::new("kinds-classic", "kinds"), 1000)?;
    let _modern = client.spawn_consumer(ConsumerSpec::new("kinds-modern", "kinds").kip_848(), 1000)?;
    client.commit("kinds-memberless", "kinds", &[(0, 50), (1, 20)])?;

    watch(&kafka, "kinds", "")?.wait_for("each group", |metrics| {
        for (group, group_type, state, members, lag) in [
            ("kinds-classic", "classic", "Stable", 1.0, 0.0),
            ("kinds-modern", "consumer", "Stable", 1.0, 0.0),
            ("kinds-memberless", "classic", "Empty", 0.0, 30.0),
        ] {
            let group = ("consumergroup", group);
            metrics.expect("group_info", &[group, ("group_type", group_type)], 1.0)?;
            metrics.expect("group_state", &[group, ("state", state)], 1.0)?;
            metrics.expect("group_members", &[group], members)?;
            metrics.expect("group_lag_offsets", &[group], lag)?;
            metrics.expect("group_uncommitted_partitions", &[group], 0.0)?;
        }
        Ok(())
    })
}

#[test]
fn a_slow_group_is_growing_and_one_that_keeps_up_is_not() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("trend", 1))?;
    let _producer = client.spawn_producer(Records::to("trend", 0..1), 200)?;
    let _slow = client.spawn_consumer(ConsumerSpec::new("trend-slow", "trend"), 20)?;
    let _quick = client.spawn_consumer(ConsumerSpec::new("trend-quick", "trend"), 10_000)?;
    let watcher = watch(&kafka, "trend", "policies: [{trend_window: 12s, labels: {team: search}}]")?;

    let slow = [("consumergroup", "trend-slow"), ("condition", "growing"), ("team", "search")];
    let metrics = watcher.wait_for_value("group_condition", &slow, 1.0)?;
    metrics.expect_absent("group_condition", &[("consumergroup", "trend-quick")])
}

#[test]
fn a_deleted_group_goes_and_a_recreated_topic_is_recognised() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("churn", 1))?;
    client.produce(&Records::to("churn", 0..1), 500)?;
    for group in ["churn-gone", "churn-stays"] {
        client.commit(group, "churn", &[(0, 400)])?;
    }
    let watcher = watch(&kafka, "churn", "")?;
    let gone = [("consumergroup", "churn-gone")];
    watcher.wait_for_value("group_lag_offsets", &gone, 100.0)?;
    client.delete_group("churn-gone")?;
    watcher.wait_for("the group to go", |metrics| metrics.expect_absent("group_info", &gone))?;

    client.delete_topic("churn")?;
    watcher.wait_for("the topic to go", |metrics| metrics.expect_absent("topic_partitions", &[]))?;
    watcher.after_polls(3)?;
    assert!(client.partitions()?.iter().all(|state| state.topic != "churn"), "watching brought the topic back");

    wait::until("the name to be free", || client.create_topic(Topic::new("churn", 1)))?;
    client.produce(&Records::to("churn", 0..1), 10)?;
    client.commit("churn-stays", "churn", &[(0, 3)])?;
    watcher.wait_for_value("group_lag_offsets", &[], 7.0)?.expect("group_offset_resets_total", &[], 0.0)?;
    assert_eq!(watcher.only_event("topic=churn")?["kind"], "topic_recreated");
    Ok(())
}
