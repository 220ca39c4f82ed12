//! Long scenarios on real Kafka, each on a cluster of its own. `scripts/test --full` runs them.

mod frozen;

use anyhow::Result;
use lagwatch_lab::{Kafka, Watcher};

/// Watches the topics and groups whose names start with `prefix`, each second. `more` is top-level YAML.
fn watch(kafka: &Kafka, prefix: &str, more: &str) -> Result<Watcher> {
    Watcher::start(env!("CARGO_BIN_EXE_lagwatch").as_ref(), Some(&format!("{}{more}", kafka.watching(prefix))), &[])
}
