//! What live members do to their groups, and the verdicts and events that follow. They share one broker, and each test
//! starts its topics' and groups' names with a prefix of its own.

mod added_partition;
mod emptied;
mod last_read;
mod late_commit;
mod left_topic;
mod raised_retention;
mod restarted;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use lagwatch_lab::{Kafka, Metrics, Spec, Watcher};
use serde_json::Value;

static KAFKA: LazyLock<Kafka> = LazyLock::new(|| Kafka::start(Spec::default().brokers(1)).expect("Kafka starts"));

const NONE: [&str; 0] = [];

/// The group conditions that hold, sorted.
fn held(metrics: &Metrics) -> Vec<String> {
    let held = metrics.select("group_condition", &[]).into_iter().map(|sample| sample.labels["condition"].clone());
    Vec::from_iter(BTreeSet::from_iter(held))
}

/// Every group condition that holds at any poll during `steps`, sorted.
fn held_during(watcher: &Watcher, steps: impl FnOnce() -> Result<()>) -> Result<Vec<String>> {
    thread::scope(|scope| {
        let (running, has_ended) = mpsc::channel::<()>();
        let scraper = scope.spawn(move || {
            let mut seen = BTreeSet::from_iter(held(&watcher.scrape()?));
            while has_ended.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                seen.extend(held(&watcher.scrape()?));
            }
            seen.extend(held(&watcher.scrape()?));
            Ok(Vec::from_iter(seen))
        });
        steps()?;
        drop(running);
        scraper.join().expect("no panic")
    })
}

fn wait_for_condition(watcher: &Watcher, condition: &str) -> Result<Metrics> {
    watcher.wait_for_value("group_condition", &[("condition", condition)], 1.0)
}

fn number(event: &Value, field: &str) -> Result<i64> {
    event[field].as_i64().with_context(|| format!("{event} has no {field}"))
}
