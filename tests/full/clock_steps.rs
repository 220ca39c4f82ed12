//! The machine's clock steps, as libfaketime shows it to lagwatch alone.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lagwatch_lab::process::{Scratch, Signal, output_of};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic, seconds_ago};
use lagwatch_lab::{Kafka, Metrics, Spec, Watcher};
use serde_json::Value;

use crate::binary;

const POLICY: &str = "policies: [{stall_after: 10m, max_lag_critical: 10m}]\nexpected_groups: [{group: hung}]";
const HOUR: i64 = 3_600;

/// A wall clock that is off by what a file says. The monotonic clock is left alone.
struct FakeClock {
    folder: Scratch,
    library: String,
}

impl FakeClock {
    fn new() -> Result<Self> {
        let library = output_of(Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]))?;
        let clock = Self { folder: Scratch::new()?, library: library.trim().to_owned() };
        clock.set(0).map(|()| clock)
    }

    fn set(&self, seconds_ahead: i64) -> Result<()> {
        // It is read at any moment, and so must never be half written.
        let next = self.folder.write("next", format!("{seconds_ahead:+}\n"))?;
        Ok(fs::rename(next, self.folder.path().join("offset"))?)
    }

    fn lagwatch(&self) -> Command {
        let mut command = Command::new(binary());
        command.env("LD_PRELOAD", &self.library).env("FAKETIME_TIMESTAMP_FILE", self.folder.path().join("offset"));
        command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        command
    }
}

/// The hung group's lag, once it is seen that no group has a verdict.
fn lag_in_peace(metrics: &Metrics) -> Result<f64> {
    metrics.expect_absent("group_condition", &[])?;
    metrics.value("group_lag_seconds", &[("consumergroup", "hung")])
}

#[test]
fn a_step_changes_no_verdict_and_no_duration_even_across_a_restart() -> Result<()> {
    let (kafka, clock) = (Kafka::start(Spec::default().brokers(1))?, FakeClock::new()?);
    let client = kafka.client()?;
    // Record timestamps are held against retention by the clock at the start, which is wrong here on purpose.
    client.create_topic(Topic::new("orders", 1).set("retention.ms", "-1"))?;
    client.commit("hung", "orders", &[(0, 0)])?;
    let config = format!("{}{POLICY}", kafka.watching(""));
    let mut watcher = Watcher::start_command(clock.lagwatch(), Some(&config), &[])?;
    watcher.wait_for_value("group_lag_seconds", &[("consumergroup", "hung")], 0.0)?;
    let _producer = client.spawn_producer(Records::to("orders", 0..1), 20)?;
    let _consumer = client.spawn_consumer(ConsumerSpec::new("healthy", "orders"), 1_000)?;
    let mut lag = watcher.wait_for("a backlog", |metrics| {
        metrics.value("group_lag_seconds", &[("consumergroup", "healthy")])?;
        lag_in_peace(metrics).ok().filter(|&lag| lag > 3.0).context("it is too young")
    })?;
    let mut goes_on = |new: f64, when: &str| {
        ensure!((lag..lag + 60.0).contains(&new), "{when}, the lag went from {lag} to {new}");
        lag = new;
        Ok(())
    };

    for (steps, ahead) in [(1, 24 * HOUR), (2, -HOUR)] {
        clock.set(ahead)?;
        let metrics = watcher.after_polls(3)?;
        goes_on(lag_in_peace(&metrics)?, "after a step")?;
        let polled = metrics.value("last_poll_timestamp_seconds", &[])?;
        assert!((polled - seconds_ago(-ahead) as f64 / 1000.0).abs() < 30.0, "Prometheus would take it for stale");
        assert_eq!(watcher.process().log().matches("clock has stepped").count(), steps);
    }

    let mut status = clock.lagwatch();
    status.current_dir(watcher.folder().path());
    status.args(["status", "--json", "--group", "hung", "--config.file", "lagwatch.yaml"]);
    let status: Value = output_of(&mut status)?.parse()?;
    let seen = status["groups"][0]["lag_seconds"].as_f64().with_context(|| format!("no lag in {status}"))?;
    goes_on(seen, "in status")?;

    // The clock stays an hour back; steps forward before a crash; and steps back while lagwatch is down.
    for (before, after) in [(-HOUR, -HOUR), (24 * HOUR, 24 * HOUR), (24 * HOUR, 0)] {
        clock.set(before)?;
        watcher.after_polls(2)?;
        watcher.stop(Signal::KILL)?;
        clock.set(after)?;
        watcher.start_again()?;
        goes_on(lag_in_peace(&watcher.after_polls(3)?)?, "after a restart")?;
    }
    Ok(())
}
