//! The tables of conditions and collectors as data, for people and for the dashboards' generator. The names are public.

use serde::Serialize;

use crate::model::{Basis, Collector, ConditionRow};

#[derive(Debug, Serialize)]
pub struct Catalog {
    pub conditions: Vec<ConditionEntry>,
    pub collectors: Vec<CollectorEntry>,
}

#[derive(Debug, Serialize)]
pub struct ConditionEntry {
    pub name: &'static str,
    pub subject: &'static str,
    pub severity: &'static str,
    pub hold: Option<&'static str>,
    pub alert: Option<String>,
    pub when: &'static str,
}

#[derive(Debug, Serialize)]
pub struct CollectorEntry {
    pub name: &'static str,
    pub without: &'static str,
    pub right: Option<&'static str>,
    pub essential: bool,
    pub skippable: bool,
    pub raises_blind: bool,
    pub basis_of: Option<Basis>,
}

impl Default for Catalog {
    fn default() -> Self {
        let conditions = ConditionRow::all().map(|row| ConditionEntry {
            name: row.name,
            subject: row.subject.name(),
            severity: row.severity.name(),
            hold: row.hold.key(),
            alert: row.alert_name(),
            when: row.when,
        });
        let collectors = Collector::ALL.iter().map(|collector| CollectorEntry {
            name: collector.name(),
            without: collector.row().without,
            right: collector.row().right,
            essential: collector.is_essential(),
            skippable: collector.is_skippable(),
            raises_blind: collector.row().raises_blind,
            basis_of: collector.row().basis_of,
        });
        Self { conditions: conditions.collect(), collectors: collectors.collect() }
    }
}
