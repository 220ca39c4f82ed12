//! Keeps the tables of docs/metrics.md equal to the declarations.

use super::SECTIONS;
use super::family::{Family, Scope};
use crate::manual::assert_current;

fn labels(scope: &Scope) -> &'static str {
    match scope {
        Scope::Cluster(_) => "",
        Scope::Broker(_) | Scope::Canary(_) => "broker",
        Scope::Disk(_) => "broker, dir",
        Scope::Topic(_) | Scope::Log(_) | Scope::Producers(_) => "topic",
        Scope::Partition(_) => "topic, partition",
        Scope::Group(_) => "consumergroup",
        Scope::Progress(_) => "consumergroup, topic",
        Scope::Cursor(_) => "consumergroup, topic, partition",
    }
}

#[test]
fn the_tables_of_metrics_are_current() {
    let row = |family: &Family| {
        format!("| `{}` | {} | {} | {} |\n", family.name(), family.kind(), labels(&family.scope), family.help)
    };
    let tables = SECTIONS.map(|(title, families)| {
        let rows: String = families.iter().map(row).collect();
        format!("## {title}\n\n| Name | Type | Labels | Meaning |\n|---|---|---|---|\n{rows}")
    });
    assert_current("metrics.md", "metrics", &tables.join("\n"));
}
