//! The shipped dashboards' queries, as Grafana would send them with every variable set to "All".

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use serde_json::Value;

use super::{Monitoring, shipped};

const DURATIONS: [(&str, &str); 3] = [("$__rate_interval", "1m"), ("$__interval", "15s"), ("$__range", "1h")];
const CHOICES: [&str; 5] = ["$job", "$cluster", "$consumergroup", "$topic", "$broker"];
/// The one variable that `queries` leaves in.
pub const INSTANCE: &str = "$instance";

/// Of panels and annotations.
pub fn queries() -> Result<BTreeSet<String>> {
    let mut queries = BTreeSet::new();
    for entry in fs::read_dir(shipped("dashboards"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "json") {
            collect(&serde_json::from_slice(&fs::read(path)?)?, &mut queries);
        }
    }
    anyhow::ensure!(!queries.is_empty(), "the dashboards have no queries");
    Ok(queries)
}

/// Those that have given no data at any time. Fails on one that Prometheus refuses.
pub fn unanswered(monitoring: &Monitoring) -> Result<Vec<String>> {
    let mut silent = Vec::new();
    for query in queries()? {
        if !monitoring.has_had_data(&query.replace(INSTANCE, ".+"))? {
            silent.push(query);
        }
    }
    Ok(silent)
}

fn collect(value: &Value, queries: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, queries)),
        Value::Object(fields) => {
            let values = DURATIONS.into_iter().chain(CHOICES.map(|name| (name, ".+")));
            let query = fields.get("expr").and_then(Value::as_str).map(str::to_owned);
            queries.extend(query.map(|query| values.fold(query, |query, (name, value)| query.replace(name, value))));
            fields.values().for_each(|field| collect(field, queries));
        }
        _ => {}
    }
}
