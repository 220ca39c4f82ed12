//! A broker that is shut down and stays down.

use anyhow::Result;

use super::stage::Stage;

pub fn play(stage: &mut Stage) -> Result<()> {
    stage.say("Stopping broker 3.");
    stage.kafka.stop(3)?;
    let broker = [("broker", "3")];
    stage.expect_alert("KafkaBrokerDown", &broker, &[&stage.kafka.address(3), "Replicas on it"], |metrics| {
        Ok(format!("Broker 3 has {} replicas out of sync.", metrics.value("broker_out_of_sync_replicas", &broker)?))
    })?;

    stage.say("Starting broker 3 again.");
    stage.kafka.start_nodes(&[3])?;
    stage.client.wait_until_in_sync()?;
    stage.watcher.after_polls(2)?;
    stage.tell("kind=isr_expand")
}
