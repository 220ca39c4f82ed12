//! The most recent events of every cluster.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::{Entry, Filter};
use crate::model::{Event, Name};

const CAPACITY: usize = 10_000;

#[derive(Debug, Default)]
pub struct Ledger {
    /// Newest first.
    entries: Mutex<VecDeque<Entry>>,
}

impl Ledger {
    pub fn record(&self, cluster: &Name, events: Vec<Event>) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        for event in events {
            let id = entries.front().map_or(1, |newest| newest.id + 1);
            entries.truncate(CAPACITY - 1);
            entries.push_front(Entry::new(id, cluster.clone(), event));
        }
    }

    /// Newest first.
    pub fn events(&self, filter: &Filter) -> Vec<Entry> {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.iter().filter(|entry| filter.admits(entry)).take(filter.limit).cloned().collect()
    }
}
