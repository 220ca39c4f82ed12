//! Keeps what is committed equal to the tables of conditions and collectors.

use std::fs;

use super::catalog::Catalog;
use super::links::BaseUrl;
use super::rules;
use crate::manual::{assert_current, assert_file_current};

#[test]
fn the_rule_files_are_current() {
    let files = rules::files(&BaseUrl::default());
    files.iter().for_each(|(path, text)| assert_file_current(path, text));
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/alerts")).unwrap() {
        let path = format!("alerts/{}", entry.unwrap().file_name().display());
        assert!(!path.ends_with(".rules.yml") || files.iter().any(|(own, _)| *own == path), "no row names {path}");
    }
}

/// Committed, so that the dashboards can be checked without a build.
#[test]
fn the_catalog_of_the_dashboards_is_current() {
    let json = serde_json::to_string_pretty(&Catalog::default()).unwrap();
    assert_file_current("dashboards/generator/catalog.json", &format!("{json}\n"));
}

#[test]
fn the_table_of_conditions_is_current() {
    let mut table = String::from(
        "| Alert | Severity | `condition` | One for each | Fires when | Hold |\n|---|---|---|---|---|---|\n",
    );
    for entry in Catalog::default().conditions {
        table += &format!(
            "| {} | {} | `{}` | {} | {} | {} |\n",
            entry.alert.map_or("none".into(), |alert| format!("[{alert}](runbooks/{alert}.md)")),
            entry.severity,
            entry.name,
            entry.subject.replace('_', " "),
            entry.when,
            entry.hold.map(|key| format!("`{key}`")).unwrap_or_default(),
        );
    }
    assert_current("alerts.md", "conditions", &table);
}

#[test]
fn the_table_of_collectors_is_current() {
    let word = |is_so| if is_so { "yes" } else { "no" };
    let mut table = String::from(
        "| Collector | Without it | ACL | Raises LagwatchBlind | Essential | Can be skipped |\n|---|---|---|---|---|---|\n",
    );
    for entry in Catalog::default().collectors {
        let flags = [entry.raises_blind, entry.essential, entry.skippable].map(word).join(" | ");
        table += &format!("| `{}` | {} | {} | {flags} |\n", entry.name, entry.without, entry.right.unwrap_or_default());
    }
    assert_current("alerts.md", "collectors", &table);
}
