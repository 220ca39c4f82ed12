//! Restarts and changes of leader.

use std::collections::BTreeSet;
use std::thread::scope;

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::{conditions, watch};

#[test]
fn a_rolling_restart_raises_nothing_critical_and_losing_two_brokers_does() -> Result<()> {
    let kafka = Kafka::start(Spec::default())?;
    let client = kafka.client()?;
    client.create_topic(Topic::new("orders", 6).replicas(3).set("min.insync.replicas", "2"))?;
    client.commit("billing", "orders", &[(0, 0)])?;
    let _producer = client.spawn_producer(Records::to("orders", 0..6), 100)?;
    let watcher = watch(&kafka, "", "cluster_policy: {hold: 1s, hold_critical: 1s}")?;

    let mut raised = BTreeSet::new();
    scope(|scope| {
        let restarts = scope.spawn(|| {
            kafka.brokers().try_for_each(|broker| {
                kafka.stop(broker)?;
                kafka.start_nodes(&[broker])?;
                client.wait_until_in_sync()
            })
        });
        while !restarts.is_finished() {
            raised.extend(conditions(&watcher.after_polls(1)?));
        }
        restarts.join().expect("no panic")
    })?;
    let mild = ["broker_down", "partitions_under_replicated", "broker_slow"];
    assert!(raised.iter().all(|held| mild.iter().any(|name| held.starts_with(name))), "{raised:?}");
    assert!(raised.contains("broker_down 2"), "{raised:?}");
    let metrics = watcher.after_polls(3)?;
    metrics.expect("unclean_elections_total", &[], 0.0)?;
    metrics.expect("scrape_collector_success", &[("collector", "leader_epochs")], 1.0)?;
    metrics.expect("broker_leader_skew_ratio", &[("broker", "3")], -1.0)?;
    assert!(metrics.sum("broker_non_preferred_leader_partitions", &[]) >= 4.0);
    assert!(metrics.sum("broker_leader_changes_total", &[]) >= 12.0);
    assert!(!watcher.events("kind=leader_change")?.is_empty());

    kafka.stop(2)?;
    kafka.stop(3)?;
    watcher.wait_for("the critical conditions", |metrics| {
        metrics.expect("topic_under_min_isr_partitions", &[("topic", "orders")], 6.0)?;
        metrics.expect("cluster_condition", &[("condition", "partitions_under_min_isr")], 1.0)?;
        metrics.expect("cluster_condition", &[("condition", "partitions_on_last_replica")], 1.0)?;
        ensure!(metrics.sum("broker_fenced", &[]) == 2.0, "two are fenced");
        metrics.expect_absent("broker_isr_suspect", &[("broker", "1")])
    })
}

#[test]
fn an_unclean_election_is_reported_with_what_it_lost_and_a_clean_one_is_not() -> Result<()> {
    let kafka = Kafka::start(Spec::default().set("unclean.leader.election.interval.ms", 1_000))?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("unclean", &[&[1, 2]]).set("unclean.leader.election.enable", "true"))?;
    client.create_topic(Topic::assigned("clean", &[&[1, 3]]))?;
    let produce =
        |count| ["unclean", "clean"].iter().try_for_each(|topic| client.produce(&Records::to(topic, 0..1), count));
    produce(100)?;
    let watcher = watch(&kafka, "", "")?;
    kafka.stop(2)?;
    produce(250)?;
    watcher.wait_for_value("partition_end_offset", &[("topic", "unclean")], 350.0)?;
    kafka.stop(1)?;
    kafka.start_nodes(&[2])?;

    let metrics = watcher.wait_for_value("cluster_condition", &[("condition", "unclean_election")], 1.0)?;
    metrics.expect("unclean_recent_lost_offsets", &[("topic", "unclean")], 250.0)?;
    watcher.after_polls(3)?.expect("unclean_elections_total", &[], 1.0)?;
    let event = watcher.only_event("kind=unclean_election")?;
    assert_eq!([&event["broker"], &event["from_offset"], &event["to_offset"]], [2, 100, 350]);
    Ok(())
}
