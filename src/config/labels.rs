//! Labels that users add to series, and so to alerts.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;

use super::section::Override;
use super::text::deserialize_from_str;
use crate::model::Labels;

/// Names that are taken, and by what.
const RESERVED: [(&[&str], &str); 4] = [
    (&["kafka_cluster", "consumergroup", "topic", "partition", "broker", "condition", "group_type"], "lagwatch"),
    (&["severity", "alertname"], "the alert rules"),
    (&["job", "instance", "pod"], "Prometheus for the scrape target"),
    (&["le", "quantile"], "Prometheus for histograms and summaries"),
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub(super) struct LabelKeys(BTreeMap<LabelName, String>);

impl Override<Labels> for LabelKeys {
    fn apply(&self, labels: &mut Labels) {
        labels.extend(self.0.iter().map(|(name, value)| (name.0.clone(), value.trim().to_owned())));
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct LabelName(String);

impl FromStr for LabelName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        check_label_syntax(name)?;
        match RESERVED.iter().find(|(names, _)| names.contains(&name)) {
            Some((_, owner)) => Err(format!("bad label name {name:?}: it is already used by {owner}")),
            None => Ok(Self(name.to_owned())),
        }
    }
}
deserialize_from_str!(LabelName);

pub fn check_label_syntax(name: &str) -> Result<(), String> {
    let refuse = |cause: &str| Err(format!("bad label name {name:?}: {cause}"));
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return refuse("use only letters, digits and _, and do not start with a digit");
    }
    if name.starts_with("__") { refuse("Prometheus reserves names that start with __") } else { Ok(()) }
}
