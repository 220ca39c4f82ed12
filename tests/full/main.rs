//! Long scenarios on real Kafka, each module on a cluster of its own. `scripts/test --full` runs them.

mod aborted;
mod backdated;
mod broker_health;
mod canary;
mod clock_steps;
mod crashes;
mod elections;
mod failed_requests;
mod frozen;
mod group_kinds;
mod groups;
mod kafka_exporter;
mod logins;
mod managed;
mod min_isr;
mod overtaken;
mod page;
mod producer_delay;
mod replicas;
mod replication;
mod restarts;
mod rights;
mod secured;
mod tiered;
mod versions;

use std::path::Path;

use anyhow::Result;
use lagwatch_lab::metrics::Selector;
use lagwatch_lab::{Kafka, Metrics, Watcher};

fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_lagwatch"))
}

/// Watches the topics and groups whose names start with `prefix`, each second. `more` is top-level YAML.
fn watch(kafka: &Kafka, prefix: &str, more: &str) -> Result<Watcher> {
    Watcher::start(binary(), Some(&format!("{}{more}", kafka.watching(prefix))), &[])
}

/// Each cluster condition that holds, with its broker if it has one. Those about the test machine's disk are left out.
fn conditions(metrics: &Metrics) -> Vec<String> {
    let held = metrics.select("cluster_condition", &[]).into_iter().map(|sample| {
        let broker = sample.labels.get("broker").map(|broker| format!(" {broker}"));
        sample.labels["condition"].clone() + &broker.unwrap_or_default()
    });
    let mut held: Vec<_> = held.filter(|held| !held.starts_with("disk_filling")).collect();
    held.sort();
    held
}

/// The mean of a histogram, once it has this many samples.
fn mean(metrics: &Metrics, name: &str, labels: Selector<'_>, samples: f64) -> Result<f64> {
    let count = metrics.value(&format!("{name}_count"), labels)?;
    anyhow::ensure!(count >= samples, "{name}{labels:?} has only {count} samples");
    Ok(metrics.value(&format!("{name}_sum"), labels)? / count)
}
