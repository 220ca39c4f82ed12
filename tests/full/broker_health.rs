//! Brokers that are slow, cut off or short of a disk, and a controller that is frozen.

use std::fs;

use anyhow::{Result, ensure};
use lagwatch_lab::kafka::{CONTROLLER, Route};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::{conditions, watch};

const QUICK: &str = "cluster_policy: {hold: 3s, hold_critical: 1s}";

#[test]
fn a_broker_with_a_saturated_handler_is_the_only_slow_one() -> Result<()> {
    let kafka = Kafka::start(Spec::default().set_on(2, "num.io.threads", 1))?;
    let client = kafka.client()?;
    client.create_topic(
        Topic::assigned("heavy", &[&[2]]).set("compression.type", "gzip").set("compression.gzip.level", "9"),
    )?;
    let watcher = watch(&kafka, "", QUICK)?;
    let producers: Vec<_> = (0..6).map(|_| client.spawn_heavy_producer("heavy")).collect::<Result<_>>()?;

    let metrics = watcher.wait_for_value("cluster_condition", &[("condition", "broker_slow"), ("broker", "2")], 1.0)?;
    assert_eq!(conditions(&metrics), ["broker_slow 2"]);
    for broker in ["1", "2", "3"] {
        let of = |part| metrics.value(&format!("broker_request_delay_seconds_{part}"), &[("broker", broker)]);
        println!("broker {broker}: a mean delay of {:.4} s", of("sum")? / of("count")?);
    }
    drop(producers);
    watcher.wait_for("the verdict to lift", |metrics| metrics.expect_absent("cluster_condition", &[]))
}

#[test]
fn a_frozen_controller_and_a_broker_that_no_longer_hears_from_it_are_both_seen() -> Result<()> {
    let kafka = Kafka::start(Spec::default().proxied().set("broker.session.timeout.ms", 20_000))?;
    kafka.client()?.create_topic(Topic::assigned("orders", &[&[1, 2, 3], &[2, 3, 1]]))?;
    let watcher = watch(&kafka, "", QUICK)?;
    let is_healthy = || {
        watcher.wait_for("a healthy quorum", |metrics| {
            metrics.expect("quorum_leader_id", &[], CONTROLLER.into())?;
            metrics.expect("quorum_voter_lag_offsets", &[("voter", "0")], 0.0)?;
            metrics.expect("broker_metadata_lag_offsets", &[("broker", "1")], 0.0)?;
            metrics.expect_absent("cluster_condition", &[])
        })
    };
    is_healthy()?;

    // The first seed, so its view is the one that lagwatch has been believing. In that view nothing ever goes wrong.
    let controller = kafka.proxy(CONTROLLER, Route::Control);
    controller.set(|faults| faults.cut_clients = vec!["1".into(), "raft-client-1".into()]);
    watcher.wait_for("the truth", |metrics| {
        let held = conditions(metrics);
        ensure!(held == ["broker_down 1", "broker_metadata_stuck 1", "partitions_under_replicated 1"], "{held:?}");
        metrics.expect("broker_fenced", &[("broker", "1")], 1.0)
    })?;
    controller.set(|faults| faults.cut_clients.clear());
    is_healthy()?;
    assert_eq!(
        watcher.scrape()?.sum("broker_follower_isr_shrinks_total", &[]),
        2.0,
        "the switch of source is no shrink"
    );

    kafka.freeze(CONTROLLER)?;
    let metrics = watcher.wait_for_value("cluster_condition", &[("condition", "quorum_leaderless")], 1.0)?;
    metrics.expect_absent("quorum_leader_id", &[])?;
    metrics.expect("up", &[], 1.0)?;
    kafka.thaw(CONTROLLER)?;
    is_healthy()
}

#[test]
fn a_log_directory_that_fails_is_named() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1).disks(2))?;
    let client = kafka.client()?;
    client.create_topic(Topic::new("orders", 2))?;
    client.produce(&Records::to("orders", 0..2), 10)?;
    let watcher = watch(&kafka, "", QUICK)?;
    let disks = kafka.disks(1);
    let [good, bad] = [0, 1].map(|disk| disks[disk].display().to_string());
    watcher.wait_for_value("broker_log_dir_offline", &[("dir", &bad)], 0.0)?;

    fs::rename(&bad, format!("{bad}.gone"))?;
    let metrics =
        watcher.wait_for_value("cluster_condition", &[("condition", "log_dir_offline"), ("broker", "1")], 1.0)?;
    metrics.expect("broker_log_dir_offline", &[("dir", &bad)], 1.0)?;
    metrics.expect("broker_log_dir_offline", &[("dir", &good)], 0.0)
}
