//! Keeps the tables of docs/metrics.md equal to the declarations.

use std::fmt::Write;

use super::SECTIONS;
use super::family::Scope;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/metrics.md");
const MARKER: &str = "<!-- Generated from here on. Refresh with: UPDATE=1 cargo test --lib export -->\n";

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
fn the_reference_page_is_current() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let mut current = format!("{}{MARKER}", page.split_once(MARKER).unwrap().0);
    for (title, families) in SECTIONS {
        write!(current, "\n## {title}\n\n| Name | Type | Labels | Meaning |\n|---|---|---|---|\n").unwrap();
        for family in families {
            writeln!(
                current,
                "| `{}` | {} | {} | {} |",
                family.name(),
                family.kind(),
                labels(&family.scope),
                family.help
            )
            .unwrap();
        }
    }
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PAGE, current).unwrap();
    } else {
        assert!(page == current, "docs/metrics.md is stale. Refresh it with: UPDATE=1 cargo test --lib export");
    }
}
