//! An event as the ledger keeps it, and ways to choose among them.

use serde::Serialize;

use crate::model::{Detail, Event, Name};

/// Serializes to the public form of an event.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: i64,
    pub time: String,
    pub cluster: Name,
    pub summary: String,
    #[serde(flatten)]
    pub detail: Detail,
}

impl Entry {
    pub fn new(id: i64, cluster: Name, event: Event) -> Self {
        Self { id, time: event.time.to_string(), cluster, summary: event.detail.to_string(), detail: event.detail }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub cluster: Option<String>,
    pub kind: Option<String>,
    pub group: Option<String>,
    pub topic: Option<String>,
    /// Only entries with a smaller id.
    pub before: Option<i64>,
    pub limit: usize,
}

impl Filter {
    pub fn admits(&self, entry: &Entry) -> bool {
        let is = |wanted: &Option<String>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
        is(&self.cluster, Some(&entry.cluster))
            && is(&self.kind, Some(entry.detail.kind()))
            && is(&self.group, entry.detail.group())
            && is(&self.topic, entry.detail.topic())
            && self.before.is_none_or(|before| entry.id < before)
    }
}
