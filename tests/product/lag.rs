//! Lag in offsets.

use anyhow::Result;
use lagwatch_lab::Watcher;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use crate::fixture::{binary, shared, watch};

#[test]
fn lag_is_the_readable_backlog_and_expired_offsets_are_counted_apart() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("backlog", 3))?;
    client.produce(&Records::to("backlog", 0..3), 1000)?;
    client.commit("backlog-group", "backlog", &[(0, 1000), (1, 400)])?;
    let watcher = watch(&kafka, "backlog", "")?;
    let expect = |lag, expired| {
        watcher.wait_for("the lag", |metrics| {
            metrics.expect("group_lag_offsets", &[], lag)?;
            metrics.expect("group_expired_offsets", &[], expired)?;
            metrics.expect("group_uncommitted_partitions", &[], 1.0)?;
            metrics.expect("group_unknown_partitions", &[], 0.0)?;
            metrics.expect_absent("group_partition_lag_offsets", &[("partition", "2")])
        })
    };
    expect(600.0, 0.0)?;
    client.delete_records("backlog", 1, 700)?;
    expect(300.0, 300.0)
}

#[test]
fn lag_equals_that_of_kafkas_own_tool() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("witness", 6).replicas(2))?;
    for partition in 0..6 {
        client.produce(&Records::to("witness", partition..partition + 1), 100 + 37 * partition as usize)?;
    }
    client.commit("witness-group", "witness", &[(0, 0), (1, 137), (2, 50), (3, 200), (4, 1), (5, 284)])?;
    let metrics = watch(&kafka, "witness", "")?.after_polls(2)?;

    let table = kafka.tool("consumer.group.ConsumerGroupCommand", &["--describe", "--group", "witness-group"])?;
    let rows: Vec<Vec<_>> = table
        .lines()
        .filter(|line| line.starts_with("witness-group"))
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(rows.len(), 6, "{table}");
    for row in &rows {
        let partition = [("partition", row[2])];
        metrics.expect("group_partition_committed_offset", &partition, row[3].parse()?)?;
        metrics.expect("partition_end_offset", &partition, row[4].parse()?)?;
        metrics.expect("group_partition_lag_offsets", &partition, row[5].parse()?)?;
    }
    metrics.expect("group_lag_offsets", &[], rows.iter().map(|row| row[5].parse::<f64>()).sum::<Result<_, _>>()?)
}

#[test]
fn a_fast_committer_is_never_ahead_of_the_end() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("race", 3))?;
    let _producer = client.spawn_producer(Records::to("race", 0..3), 3000)?;
    let _consumer =
        client.spawn_consumer(ConsumerSpec::new("race-group", "race").set("auto.commit.interval.ms", "10"), 100_000)?;
    let watcher = Watcher::start(binary(), Some(&kafka.watching("race")), &["--poll.interval", "100ms"])?;
    watcher.wait_for_value("group_uncommitted_partitions", &[], 0.0)?;

    let mut compared = 0;
    for _ in 0..40 {
        let metrics = watcher.after_polls(1)?;
        for commit in metrics.select("group_partition_committed_offset", &[]) {
            let partition = [("partition", commit.labels["partition"].as_str())];
            let Ok(end) = metrics.value("partition_end_offset", &partition) else { continue };
            assert!(commit.value <= end, "{commit:?} is beyond {end}");
            metrics.expect("group_partition_lag_offsets", &partition, end - commit.value)?;
            compared += 1;
        }
    }
    assert!(compared >= 60, "only {compared} commits could be compared");
    watcher.scrape()?.expect("group_offset_resets_total", &[], 0.0)
}
