//! Each version of Kafka in the table of docs/compatibility.md.

use std::process::Command;

use anyhow::{Result, ensure};
use lagwatch_lab::process::{Scratch, output_of};
use lagwatch_lab::security::Kdc;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic, seconds_ago};
use lagwatch_lab::{Kafka, Spec, ports};

use crate::{binary, watch};

/// `off` lists the collectors that `lagwatch check` must say are off.
fn exercise(spec: Spec, off: &[&str]) -> Result<()> {
    let kafka = Kafka::start(spec.brokers(2))?;
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("orders", &[&[1, 2], &[1, 2]]))?;
    client.produce_stamped(&Records::to("orders", 0..2), [seconds_ago(3_600); 1_000])?;
    client.commit("billing", "orders", &[(0, 900)])?;
    let _member = client.spawn_consumer(ConsumerSpec::new("shipping", "orders"), 10_000)?;
    let (watcher, billing, shipping) =
        (watch(&kafka, "", "")?, [("consumergroup", "billing")], [("consumergroup", "shipping")]);
    watcher.wait_for("both groups", |metrics| {
        metrics.expect("group_lag_offsets", &billing, 100.0)?;
        metrics.expect("group_uncommitted_partitions", &billing, 1.0)?;
        metrics.expect_near("group_lag_seconds", &billing, 3_600.0, 0.05)?;
        metrics.expect("group_members", &shipping, 1.0)?;
        metrics.expect("group_lag_offsets", &shipping, 0.0)?;
        let has_forecast = metrics.has("group_retention_headroom_seconds", &billing);
        ensure!(has_forecast != off.contains(&"topic_configs"), "the forecast");
        ensure!(
            metrics.select("scrape_collector_success", &[]).iter().all(|sample| sample.value == 1.0),
            "a collector fails"
        );
        Ok(())
    })?;
    let text = output_of(Command::new(binary()).args(["check", "--kafka.server", &kafka.address(1)]))?;
    assert_eq!(
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("off ")?.split(' ').next())),
        off,
        "{text}"
    );

    client.commit("billing", "orders", &[(0, 100)])?;
    watcher.only_event("kind=rewind")?;
    kafka.stop(2)?;
    let metrics = watcher.wait_for_value("topic_under_replicated_partitions", &[("topic", "orders")], 2.0)?;
    metrics.expect("broker_isr_suspect", &[("broker", "2")], 1.0)?;
    metrics.expect("unclean_elections_total", &[], 0.0)
}

#[test]
fn kafka_0_10_1() -> Result<()> {
    let off = [
        "topic_configs",
        "log_dirs",
        "markers",
        "transactions",
        "leader_epochs",
        "quorum",
        "reassignments",
        "fenced_brokers",
    ];
    exercise(Spec::default().version("0.10.1.1").zookeeper(), &off)
}

#[test]
fn kafka_2_8() -> Result<()> {
    exercise(Spec::default().version("2.8.2").zookeeper(), &["quorum", "fenced_brokers"])
}

#[test]
fn kafka_3_9_on_zookeeper() -> Result<()> {
    exercise(Spec::default().version("3.9.1").zookeeper(), &["quorum", "fenced_brokers"])
}

#[test]
fn kafka_3_9_on_kraft() -> Result<()> {
    exercise(Spec::default().version("3.9.1"), &["fenced_brokers"])
}

#[test]
fn kafka_4_4() -> Result<()> {
    exercise(Spec::default(), &[])
}

#[test]
fn kafka_0_10_1_takes_logins_without_frames() -> Result<()> {
    let (kdc, folder, [own, secured]) = (Kdc::start()?, Scratch::new()?, [ports::claim()?, ports::claim()?]);
    let plain = "org.apache.kafka.common.security.plain.PlainLoginModule required user_watch=\"right\";";
    let jaas = folder.write("jaas.conf", format!("KafkaServer {{ {} {plain} }};", kdc.broker_login()))?;
    let listeners = format!("PLAINTEXT://127.0.0.1:{own},SASL_PLAINTEXT://127.0.0.1:{secured}");
    let spec = (Spec::default().version("0.10.1.1").zookeeper().brokers(1).port_of_first_broker(own))
        .java_property("java.security.auth.login.config", jaas.display())
        .java_property("java.security.krb5.conf", kdc.file("krb5.conf"))
        .java_property("zookeeper.sasl.client", false)
        .set("listeners", &listeners)
        .set("advertised.listeners", &listeners)
        .set("sasl.enabled.mechanisms", "GSSAPI,PLAIN")
        .set("sasl.kerberos.service.name", "kafka");
    let _kafka = Kafka::start(spec)?;
    let check = |sasl: &str| {
        let config = folder
            .write("lagwatch.yaml", format!("clusters: [{{bootstrap: '127.0.0.1:{secured}', sasl: {{{sasl}}}}}]"))?;
        output_of(
            Command::new(binary())
                .env("KRB5_CONFIG", kdc.file("krb5.conf"))
                .args(["check", "--config.file"])
                .arg(config),
        )
    };
    check(&format!("mechanism: gssapi, keytab: {}", kdc.file("watch.keytab")))?;
    check("mechanism: plain, username: watch, password: right")?;
    assert!(
        check("mechanism: plain, username: watch, password: wrong")
            .is_err_and(|error| error.to_string().contains("FAIL SASL"))
    );
    Ok(())
}
