//! A large aborted transaction is all that a group has left.

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec};

use crate::watch;

const POLICY: &str = "policies: [{stall_after: 4s}]\nexpected_groups: [{group: reader}]";

#[test]
fn it_starts_no_clock_at_any_size_and_a_record_behind_it_does() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let client = kafka.client()?.set("queue.buffering.max.messages", "1000000").set("batch.size", "16384");
    for (topic, size) in [("small", 1_500), ("large", 300_000)] {
        client.create_topic(Topic::new(topic, 1))?;
        client.transactions(topic)?.begin(size)?.abort()?;
        client.commit("reader", topic, &[(0, 0)])?;
    }

    let (watcher, mut verdicts) = (watch(&kafka, "", POLICY)?, Vec::new());
    let metrics = watcher.wait_for("twice the limit", |metrics| {
        verdicts.extend(metrics.select("group_condition", &[]).into_iter().map(|held| held.labels.clone()));
        ensure!(metrics.sum("polls_total", &[]) >= 9.0, "too few polls");
        Ok(metrics.clone())
    })?;
    assert_eq!(verdicts.first(), None);
    metrics.expect("group_lag_offsets", &[("topic", "large")], 300_001.0)?;
    watcher.wait_for_value("group_lag_seconds", &[("topic", "small")], 0.0)?;
    let metrics = watcher.wait_for_value("group_lag_seconds", &[("topic", "large")], 0.0)?;
    let fetches = metrics.sum("kafka_requests_total", &[("api", "Fetch")]);
    assert!((1.0..=10.0).contains(&fetches), "{fetches} fetches");

    client.produce(&Records::to("large", 0..1), 2_000)?;
    watcher.wait_for_value("group_condition", &[("topic", "large"), ("condition", "stopped")], 1.0)?;
    let fetches = || Ok::<_, anyhow::Error>(watcher.after_polls(3)?.sum("kafka_requests_total", &[("api", "Fetch")]));
    assert_eq!(fetches()?, fetches()?, "a backlog that begins with a record is checked once");
    Ok(())
}
