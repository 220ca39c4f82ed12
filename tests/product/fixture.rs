//! One three-broker cluster for all these tests, and lagwatch set up to watch a corner of it.

use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use anyhow::Result;
use lagwatch_lab::{Client, Kafka, Spec, Watcher};

static KAFKA: LazyLock<RwLock<Kafka>> =
    LazyLock::new(|| RwLock::new(Kafka::start(Spec::default()).expect("Kafka starts")));

/// For a test that leaves the brokers alone. It starts its topics' and groups' names with a prefix of its own.
pub fn shared() -> Result<(RwLockReadGuard<'static, Kafka>, Client)> {
    let kafka = KAFKA.read().unwrap_or_else(PoisonError::into_inner);
    let client = kafka.client()?;
    Ok((kafka, client))
}

/// For a test that stops brokers. It starts them again before it ends.
pub fn exclusive() -> Result<(RwLockWriteGuard<'static, Kafka>, Client)> {
    let kafka = KAFKA.write().unwrap_or_else(PoisonError::into_inner);
    let client = kafka.client()?;
    client.wait_until_in_sync()?;
    Ok((kafka, client))
}

pub fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_lagwatch"))
}

/// Watches the topics and groups whose names start with `prefix`, each second. `more` is top-level YAML.
pub fn watch(kafka: &Kafka, prefix: &str, more: &str) -> Result<Watcher> {
    Watcher::start(binary(), Some(&format!("{}{more}", kafka.watching(prefix))), &[])
}
