//! The other tools whose metrics can be served as well.

use std::str::FromStr;

use super::pattern::NameFilter;
use super::section::Override;
use super::text::{OneOrMore, deserialize_from_str};
use crate::model::Labels;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compat {
    KafkaExporter,
}

/// Only that tool's own flags set these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KafkaExporterSettings {
    pub labels: Labels,
    /// `--no-offset.show-all`.
    pub assigned_only: bool,
    /// For the families about topics, and not those about groups.
    pub topics: NameFilter,
}

impl FromStr for Compat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().replace('-', "_").as_str() {
            "kafka_exporter" => Ok(Self::KafkaExporter),
            _ => Err(format!("compat can only be kafka_exporter, not {text:?}")),
        }
    }
}
deserialize_from_str!(Compat);

impl Override<Option<KafkaExporterSettings>> for OneOrMore<Compat> {
    fn apply(&self, setting: &mut Option<KafkaExporterSettings>) {
        *setting = self.0.contains(&Compat::KafkaExporter).then(KafkaExporterSettings::default);
    }
}
