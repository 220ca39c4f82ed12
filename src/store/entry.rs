//! An event as the ledger keeps it, and ways to choose among them.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::{BrokerId, Event};

/// Serializes to the public form of an event.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: i64,
    pub time: String,
    pub cluster: String,
    pub summary: String,
    /// `kind`, and the fields of that kind. They stay JSON, so that an entry reads the same in any later version.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
    #[serde(skip)]
    pub(super) episode: Option<String>,
}

impl Entry {
    pub(super) fn new(id: i64, cluster: &str, event: &Event) -> Self {
        let fields = serde_json::to_value(&event.detail).and_then(serde_json::from_value).unwrap_or_default();
        let (time, summary) = (event.time.to_string(), event.detail.to_string());
        Self { id, time, cluster: cluster.to_owned(), summary, fields, episode: event.episode() }
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub cluster: Option<String>,
    pub kind: Option<String>,
    pub group: Option<String>,
    pub topic: Option<String>,
    pub broker: Option<BrokerId>,
    /// Only entries with a smaller id.
    pub before: Option<i64>,
    pub limit: usize,
}

impl Filter {
    pub(super) fn admits(&self, entry: &Entry) -> bool {
        let is = |wanted: &Option<String>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
        is(&self.cluster, Some(&entry.cluster))
            && is(&self.kind, entry.text("kind"))
            && is(&self.group, entry.text("group"))
            && is(&self.topic, entry.text("topic"))
            && self.broker.is_none_or(|broker| entry.fields.get("broker").is_some_and(|own| own == broker))
            && self.before.is_none_or(|before| entry.id < before)
    }
}
