//! A consumer that stays in its group and stops taking records.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::stage::Stage;

pub fn play(stage: &mut Stage) -> Result<()> {
    stage.client.create_topic(Topic::new("emails", 2).replicas(3))?;
    stage.keep(stage.client.spawn_producer(Records::to("emails", 0..2), 20)?);
    let consumer =
        stage.client.spawn_consumer(ConsumerSpec::new("mailer", "emails").set("client.id", "mailer-7"), 1000)?;
    let labels = [("consumergroup", "mailer"), ("topic", "emails")];
    stage.watcher.wait_for_value("group_uncommitted_partitions", &labels, 0.0)?;

    stage.say("The group mailer's only member hangs. It still sends heartbeats, so Kafka calls the group stable.");
    consumer.set_rate(0);
    stage.expect_alert("KafkaConsumerGroupStalled", &labels, &["mailer-7", "127.0.0.1"], |metrics| {
        Ok(format!("mailer's oldest unread record has waited {:.0} s.", metrics.value("group_lag_seconds", &labels)?))
    })?;
    stage.keep(consumer);
    Ok(())
}
