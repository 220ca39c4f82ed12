//! A leader that drops both of its followers again and again. Every broker's graphs look ill, and one is at fault.

use anyhow::{Result, ensure};
use lagwatch_lab::kafka::Route;
use lagwatch_lab::workload::{Records, Topic};

use super::stage::Stage;

pub fn play(stage: &mut Stage) -> Result<()> {
    stage.client.create_topic(Topic::assigned("ledger", &[&[1, 2, 3], &[1, 3, 2], &[2, 3, 1], &[3, 1, 2]]))?;
    stage.keep(stage.client.spawn_producer(Records::to("ledger", 0..4), 50)?);
    for dip in 1..=3 {
        stage.say(format!("Dip {dip}: broker 1 stops answering its followers."));
        stage.kafka.proxy(1, Route::Replication).set(|faults| faults.cut = true);
        stage.watcher.wait_for_value("topic_last_replica_partitions", &[("topic", "ledger")], 2.0)?;
        stage.kafka.proxy(1, Route::Replication).set(|faults| faults.cut = false);
        stage.watcher.wait_for("the followers to rejoin", |metrics| {
            ensure!(metrics.sum("broker_out_of_sync_replicas", &[]) == 0.0, "some have not");
            Ok(())
        })?;
    }
    stage.say("It was brokers 2 and 3 that left the ISR each time.");
    stage.expect_alert("KafkaIsrFlapping", &[("broker", "1")], &["Recent dips: 3", "As a leader"], |metrics| {
        Ok(format!("Broker 1 has {} dips.", metrics.sum("broker_isr_recent_dips", &[("broker", "1")])))
    })
}
