//! A slow consumer that retention overtakes. Its client resets quietly, and its lag then looks perfect.

use anyhow::Result;
use lagwatch_lab::Metrics;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::stage::Stage;

const LABELS: [(&str, &str); 3] = [("consumergroup", "billing"), ("topic", "orders"), ("team", "billing")];

pub fn play(stage: &mut Stage) -> Result<()> {
    stage
        .client
        .create_topic(Topic::new("orders", 1).replicas(3).set("retention.ms", "45000").set("segment.ms", "3000"))?;
    stage.client.commit("billing", "orders", &[(0, 0)])?;
    let spec = ConsumerSpec::new("billing", "orders").without_prefetch().set("auto.offset.reset", "latest");
    let consumer = stage.client.spawn_consumer(spec, 12)?;
    stage.keep(stage.client.spawn_producer(Records::to("orders", 0..1), 50)?);
    stage.say("The topic orders keeps 45 seconds and gets 50 records a second. The group billing reads 12.");

    stage.expect_alert(
        "KafkaConsumerGroupDataLossImminent",
        &LABELS,
        &["in about", "retention.ms", "and needs"],
        progress,
    )?;
    stage.say("Nobody acts.");
    stage.expect_alert("KafkaConsumerGroupDataLost", &LABELS, &["It skipped up to"], progress)?;
    consumer.set_rate(1000);
    let metrics = stage.watcher.after_polls(3)?;
    let lag = metrics.value("group_lag_offsets", &LABELS[..2])?;
    stage.say(format!("The client has reset to the end, and its lag is a healthy {lag}. The ledger remembers:"));
    stage.tell("kind=loss")?;

    let received = consumer.received();
    let missed = received.last().map_or(0, |&(_, last)| last + 1) - received.len() as i64;
    stage.say(format!("The consumer's own count of the records that it never received is {missed}."));
    stage.keep(consumer);
    Ok(())
}

fn progress(metrics: &Metrics) -> Result<String> {
    let behind = metrics.value("group_lag_seconds", &LABELS[..2])?;
    let left = metrics.value("group_retention_headroom_seconds", &LABELS[..2])?;
    Ok(format!("billing is {behind:.0} s behind, and its oldest unread record has {left:.0} s left."))
}
