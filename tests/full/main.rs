//! Long scenarios on real Kafka, each on a cluster of its own. `scripts/test --full` runs them.

mod crashes;
mod frozen;
mod overtaken;
mod tiered;

use std::path::Path;

use anyhow::Result;
use lagwatch_lab::{Kafka, Watcher};

fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_lagwatch"))
}

/// Watches the topics and groups whose names start with `prefix`, each second. `more` is top-level YAML.
fn watch(kafka: &Kafka, prefix: &str, more: &str) -> Result<Watcher> {
    Watcher::start(binary(), Some(&format!("{}{more}", kafka.watching(prefix))), &[])
}
