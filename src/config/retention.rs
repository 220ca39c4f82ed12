//! Retention as the user states it, for topics whose settings cannot be read.

use serde::Deserialize;

use super::duration::Period;
use super::pattern::Pattern;
use super::section::Override;
use crate::model::Retention;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    topic: Option<Pattern>,
    time: Option<Period>,
    bytes: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct StatedRetention(Vec<Rule>);

impl StatedRetention {
    /// By the first rule that matches.
    pub fn of(&self, topic: &str) -> Option<Retention> {
        let rule = self.0.iter().find(|rule| rule.topic.as_ref().is_none_or(|pattern| pattern.matches(topic)))?;
        let mut retention = Retention { time: None, bytes: rule.bytes };
        rule.time.apply(&mut retention.time);
        Some(retention)
    }
}
