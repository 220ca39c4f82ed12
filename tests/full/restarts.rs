//! Brokers that go down and come back, which is no fault of the leaders and no flapping.

use std::collections::BTreeSet;
use std::thread;

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec, wait};

use crate::watch;

/// What a new lagwatch says wrongly from before `restart` until every replica is in sync again.
fn wrong_claims(kafka: &Kafka, restart: impl FnOnce() -> Result<()> + Send) -> Result<BTreeSet<String>> {
    let config = kafka.watching("").replace("isr_interval: 1s", "isr_interval: 200ms");
    let watcher = lagwatch_lab::Watcher::start(crate::binary(), Some(&config), &[])?;
    watcher.wait_for_value("broker_out_of_sync_replicas", &[("broker", "1")], 0.0)?;
    let mut claims = BTreeSet::new();
    thread::scope(|scope| {
        let restart = scope.spawn(|| restart().and_then(|()| kafka.client()?.wait_until_in_sync()));
        wait::within(wait::PATIENCE * 3, "the restart", || {
            let metrics = watcher.scrape()?;
            for sample in metrics.select("broker_isr_suspect", &[("role", "leader")]) {
                claims.insert(format!("broker {} drops its followers", sample.labels["broker"]));
            }
            for sample in metrics.select("broker_isr_recent_dips", &[]).iter().filter(|sample| sample.value > 1.0) {
                claims.insert(format!("broker {} has {} dips", sample.labels["broker"], sample.value));
            }
            ensure!(restart.is_finished(), "it goes on");
            Ok(())
        })?;
        restart.join().expect("no panic")
    })?;
    Ok(claims)
}

fn wait_until_out_of_sync(kafka: &Kafka, broker: i32) -> Result<()> {
    let client = kafka.client()?;
    wait::until("the broker to leave the ISRs", || {
        ensure!(client.partitions()?.iter().all(|state| !state.isr.contains(&broker)), "it is in one");
        Ok(())
    })
}

#[test]
fn no_way_of_restarting_blames_a_leader_or_counts_twice() -> Result<()> {
    // No follower is dropped for being slow, so each shrink comes from a restart.
    let kafka = Kafka::start(Spec::default().set("replica.lag.time.max.ms", 60_000))?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("orders", &[&[1, 2, 3], &[2, 3, 1], &[3, 1, 2]]))?;
    let _producer = client.spawn_producer(Records::to("orders", 0..3), 20)?;
    watch(&kafka, "", "")?.wait_for_value("topic_under_replicated_partitions", &[("topic", "orders")], 0.0)?;
    let elect = || kafka.tool("LeaderElectionCommand", &["--election-type", "preferred", "--all-topic-partitions"]);
    let mut claims = Vec::new();
    let mut note = |way: &str, own: BTreeSet<String>| {
        eprintln!("{way}: {own:?}");
        claims.extend(own.into_iter().map(|claim| format!("{way}: {claim}")));
    };

    let last_in_sync = || {
        [3, 2, 1].into_iter().try_for_each(|broker| kafka.stop(broker))?;
        kafka.start_nodes(&[2, 3])?;
        kafka.start_nodes(&[1])
    };
    note("the last in sync returns last", wrong_claims(&kafka, last_in_sync)?);
    let whole = || {
        (0..=3).for_each(|node| kafka.kill(node));
        kafka.start_nodes(&[0, 1, 2, 3])
    };
    note("the whole cluster is killed", wrong_claims(&kafka, whole)?);
    let rolling = || {
        for broker in kafka.brokers() {
            if broker == 2 {
                kafka.kill(broker);
            } else {
                kafka.stop(broker)?;
            }
            wait_until_out_of_sync(&kafka, broker)?;
            kafka.start_nodes(&[broker])?;
            client.wait_until_in_sync()?;
        }
        elect().map(drop)
    };
    note("a rolling restart with a kill, and a preferred election", wrong_claims(&kafka, rolling)?);
    assert_eq!(claims, [""; 0]);
    Ok(())
}
