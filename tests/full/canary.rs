//! The delay in the broker.

use std::time::Duration;

use anyhow::{Result, ensure};
use lagwatch_lab::kafka::Route;
use lagwatch_lab::security::{CLIENT_SECRET, PASSWORD};
use lagwatch_lab::workload::Topic;
use lagwatch_lab::{Kafka, Spec, Watcher, wait};

use crate::secured::{self, LAB, assert_keeps_secrets};
use crate::{binary, mean};

const TRIP: &str = "canary_end_to_end_seconds";

fn start(bootstrap: &str) -> Result<Watcher> {
    let config = format!(
        "clusters: [{{bootstrap: '{bootstrap}', canary: {{}}}}]\npoll: {{interval: 1s, isr_interval: 1s}}\ncluster_policy: {{canary_failing: 3s}}"
    );
    Watcher::start(binary(), Some(&config), &[])
}

fn after_trips(watcher: &Watcher, broker: &str, trips: f64) -> Result<f64> {
    let (labels, count) = ([("broker", broker)], format!("{TRIP}_count"));
    let goal = watcher.scrape()?.sum(&count, &labels) + trips;
    watcher.wait_for("the canary", |metrics| mean(metrics, TRIP, &labels, goal))
}

#[test]
fn it_follows_a_new_broker_shows_a_slow_one_and_loses_nothing_in_a_rolling_restart() -> Result<()> {
    let kafka = Kafka::prepare(Spec::default().proxied())?;
    kafka.start_nodes(&[0, 1, 2])?;
    kafka.proxy(3, Route::Clients).set(|faults| faults.delay = Duration::from_millis(300));
    let (watcher, twin) = (start(&kafka.proxied_bootstrap())?, start(&kafka.bootstrap())?);
    after_trips(&watcher, "1", 2.0)?;
    kafka.start_nodes(&[3])?;
    after_trips(&watcher, "3", 10.0)?;
    let metrics = watcher.scrape()?;
    for (broker, is_slow) in [("1", false), ("2", false), ("3", true)] {
        let of = |name: &str, bound| metrics.sum(name, &[("broker", broker), ("le", bound)]);
        let (quick, all) = (of("canary_produce_seconds_bucket", "0.25"), of("canary_produce_seconds_bucket", "+Inf"));
        println!(
            "broker {broker}: a mean of {:.3} s to produce",
            mean(&metrics, "canary_produce_seconds", &[("broker", broker)], 1.0)?
        );
        assert!(if is_slow { quick == 0.0 } else { quick > all / 2.0 }, "broker {broker}: {quick} of {all} were quick");
    }

    kafka.proxy(2, Route::Clients).set(|faults| faults.cut = true);
    watcher.wait_for_value("cluster_condition", &[("condition", "canary_failing"), ("broker", "2")], 1.0)?;
    kafka.proxy(2, Route::Clients).set(|faults| faults.cut = false);

    let client = kafka.client()?;
    for broker in kafka.brokers() {
        kafka.stop(broker)?;
        kafka.start_nodes(&[broker])?;
        client.wait_until_in_sync()?;
    }
    for replica in [&watcher, &twin] {
        after_trips(replica, "1", 3.0)?;
        assert_eq!(replica.scrape()?.sum("canary_lost_total", &[]), 0.0);
    }
    let partitions = client.partitions()?;
    assert!(partitions.len() == 3 && partitions.iter().all(|state| state.topic == "lagwatch-canary"), "{partitions:?}");
    Ok(())
}

#[test]
fn it_counts_what_an_unclean_election_loses() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(2).set("unclean.leader.election.interval.ms", 1_000))?;
    kafka.client()?.create_topic(
        Topic::assigned("lagwatch-canary", &[&[1, 2], &[2, 1]]).set("unclean.leader.election.enable", "true"),
    )?;
    let watcher = start(&kafka.bootstrap())?;
    after_trips(&watcher, "2", 1.0)?;
    kafka.stop(2)?;
    after_trips(&watcher, "1", 6.0)?;
    kafka.stop(1)?;
    kafka.start_nodes(&[2])?;
    watcher.wait_for("the loss", |metrics| {
        ensure!(metrics.value("canary_lost_total", &[("broker", "1")])? >= 5.0, "too little is counted");
        Ok(())
    })
}

#[test]
fn it_makes_whole_trips_on_kafka_2_8() -> Result<()> {
    let kafka = Kafka::start(Spec::default().version("2.8.2").zookeeper().brokers(1))?;
    after_trips(&start(&kafka.bootstrap())?, "1", 3.0).map(drop)
}

#[test]
fn it_times_its_writes_on_kafka_0_10() -> Result<()> {
    let kafka = Kafka::start(Spec::default().version("0.10.1.1").zookeeper().brokers(1))?;
    kafka.client()?.create_topic(Topic::assigned("lagwatch-canary", &[&[1]]))?;
    let watcher = start(&kafka.bootstrap())?;
    watcher.wait_for("three writes", |metrics| mean(metrics, "canary_produce_seconds", &[("broker", "1")], 3.0))?;
    assert_eq!(watcher.scrape()?.sum("canary_lost_total", &[]), 0.0);
    Ok(())
}

#[test]
fn it_works_with_every_login_and_names_a_missing_right() -> Result<()> {
    let oauth = format!(
        "mechanism: oauthbearer, token_url: '{}', client_id: watch, client_secret: {CLIENT_SECRET}, scopes: [kafka]",
        LAB.issuer.url
    );
    for (listener, keys) in [
        ("mutual", "tls: {ca_file: @ca.jks, cert_file: @client.p12, cert_password: store-hunter2}".to_owned()),
        (
            "tls_login",
            format!("tls: {{ca_file: @ca.pem}}, sasl: {{mechanism: plain, username: watch, password: '{PASSWORD}'}}"),
        ),
        ("login", "sasl: {mechanism: scram-sha-512, username: watch, password_env: THE_PASSWORD}".into()),
        ("login", format!("sasl: {{{oauth}}}")),
        ("login", format!("sasl: {{{oauth}, extensions: {{a: b}}}}")),
        ("login", format!("sasl: {{mechanism: gssapi, keytab: {}}}", LAB.kdc.file("watch.keytab"))),
    ] {
        let watcher = secured::start(listener, &format!("canary: {{interval: 200ms}}, {keys}"))?;
        after_trips(&watcher, "1", 3.0)?;
        assert_keeps_secrets(&watcher.process().log());
    }

    let grant = |right| {
        LAB.kafka
            .tool("AclCommand", &["--add", "--allow-principal", "User:canary", "--operation", right, "--topic", "own"])
    };
    for right in ["Create", "Write", "Read"] {
        let watcher = secured::start(
            "login",
            &format!("canary: {{topic: own}}, sasl: {{mechanism: plain, username: canary, password: '{PASSWORD}'}}"),
        )?;
        wait::until(right, || {
            let log = watcher.process().log();
            ensure!(log.contains(&format!("needs the ACL {right} on the topic own")), "{log}");
            Ok(())
        })?;
        watcher.after_polls(1)?.expect("up", &[], 1.0)?;
        grant(right)?;
        if right == "Create" {
            grant("Describe")?;
        }
    }
    Ok(())
}
