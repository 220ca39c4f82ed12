//! The shipped dashboards' queries, as Grafana would send them with every variable set to "All".

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use serde_json::Value;

use super::{Monitoring, shipped};

const VARIABLES: [(&str, &str); 5] =
    [("$__rate_interval", "1m"), ("$__range", "1h"), ("$job", ".+"), ("$instance", ".+"), ("$cluster", ".+")];

/// The queries that have given no data yet.
pub struct Unanswered(pub BTreeSet<String>);

impl Unanswered {
    pub fn all() -> Result<Self> {
        let mut queries = BTreeSet::new();
        for entry in fs::read_dir(shipped("dashboards"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                collect(&serde_json::from_slice(&fs::read(path)?)?, &mut queries);
            }
        }
        anyhow::ensure!(!queries.is_empty(), "the dashboards have no queries");
        Ok(Self(queries))
    }

    /// Strikes off those that give data now. Fails on one that Prometheus refuses.
    pub fn ask(&mut self, monitoring: &Monitoring) -> Result<()> {
        for query in self.0.clone() {
            if !monitoring.query(&query)?.is_empty() {
                self.0.remove(&query);
            }
        }
        Ok(())
    }
}

fn collect(value: &Value, queries: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, queries)),
        Value::Object(fields) => {
            let query = fields.get("expr").and_then(Value::as_str).map(str::to_owned);
            queries
                .extend(query.map(|query| VARIABLES.iter().fold(query, |query, (name, all)| query.replace(name, all))));
            fields.values().for_each(|field| collect(field, queries));
        }
        _ => {}
    }
}
