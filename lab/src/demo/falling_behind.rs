//! A consumer that reads more slowly than its topic is written.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::stage::Stage;

pub fn play(stage: &mut Stage) -> Result<()> {
    stage.client.create_topic(Topic::new("parcels", 3).replicas(3))?;
    stage.keep(stage.client.spawn_producer(Records::to("parcels", 0..3), 100)?);
    let consumer = stage.client.spawn_consumer(ConsumerSpec::new("shipping", "parcels"), 30)?;
    stage.say("The topic parcels gets 100 records a second, and the group shipping reads 30.");

    let labels = [("consumergroup", "shipping"), ("topic", "parcels"), ("team", "logistics")];
    stage.expect_alert("KafkaConsumerGroupLagGrowing", &labels, &["Its lag is", "grows by"], |metrics| {
        Ok(format!("shipping is {} records behind.", metrics.value("group_lag_offsets", &labels[..2])?))
    })?;

    stage.say("shipping is scaled up, and catches up.");
    consumer.set_rate(1000);
    stage.keep(consumer);
    Ok(())
}
