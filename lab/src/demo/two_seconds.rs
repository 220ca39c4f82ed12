//! A pipeline with a fixed delay of two seconds, in a second cluster that has its own thresholds and owner.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::stage::Stage;

pub fn play(stage: &mut Stage) -> Result<()> {
    let client = stage.operations.client()?;
    client.create_topic(Topic::new("sensors", 1))?;
    stage.keep(client.spawn_consumer(ConsumerSpec::new("telemetry", "sensors"), 1000)?);
    stage.keep(client.set("linger.ms", "2000").spawn_producer(Records::to("sensors", 0..1), 50)?);
    stage.say(
        "In the cluster operations, sensor readings come two seconds late. No group lags, and the broker is idle.",
    );

    let labels = [("kafka_cluster", "operations"), ("topic", "sensors"), ("team", "plant")];
    stage.expect_alert("KafkaProducerDelayed", &labels, &["before the broker", "linger.ms"], |metrics| {
        Ok(format!("{} batches have been sampled.", metrics.sum("topic_produce_delay_seconds_count", &[])))
    })
}
