//! Topics with fewer replicas than `min.insync.replicas`. Kafka 3.7 began to lower the minimum to fit them.

use anyhow::Result;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::{conditions, watch};

fn exercise(spec: Spec, refuses: bool) -> Result<()> {
    let kafka = Kafka::start(spec.brokers(1))?;
    let (client, orders) = (kafka.client()?, [("topic", "orders")]);
    client.create_topic(Topic::assigned("orders", &[&[1]]).set("min.insync.replicas", "2"))?;
    let write = |acks| {
        let client = kafka.client()?.set("acks", acks).set("message.timeout.ms", "5000");
        client.produce(&Records::to("orders", 0..1), 1)
    };
    let written = write("all");
    assert_eq!(client.offsets("orders", 0)?.1, i64::from(!refuses), "{written:?}");
    eprintln!("acks=all gave {written:?}");

    let watcher = watch(&kafka, "orders", "cluster_policy: {hold_critical: 1s}")?;
    watcher.wait_for_value("scrape_collector_success", &[("collector", "topic_configs")], 1.0)?;
    let metrics = watcher.after_polls(5)?;
    metrics.expect("topic_under_min_isr_partitions", &orders, f64::from(refuses))?;
    assert_eq!(conditions(&metrics), Vec::from_iter(refuses.then_some("partitions_under_min_isr")));

    write("1")?;
    let metrics = watcher.after_polls(3)?;
    metrics.expect("topic_under_min_isr_partitions", &orders, f64::from(refuses))?;
    assert_eq!(conditions(&metrics), [""; 0], "its writers get through");
    Ok(())
}

#[test]
fn kafka_3_6_refuses_acks_all() -> Result<()> {
    exercise(Spec::default().version("3.6.2").zookeeper(), true)
}

#[test]
fn kafka_3_7_takes_acks_all() -> Result<()> {
    exercise(Spec::default().version("3.7.0").zookeeper(), false)
}

#[test]
fn kafka_4_4_takes_acks_all() -> Result<()> {
    exercise(Spec::default(), false)
}
