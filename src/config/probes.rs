//! The two probes that are off unless they are configured.

use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;

use super::duration::Period;
use super::section::{Override, section};
use super::text::{OneOrMore, deserialize_from_str};
use crate::model::Name;

/// Each takes a connection of its own.
const MAX_TOPICS: usize = 50;

section! {
    CanarySettings from CanaryKeys {
        /// The only topic that lagwatch creates and writes to.
        topic: Name as TopicName = "lagwatch-canary".into(),
        /// Time between records through each broker.
        interval: Duration as Period = Duration::from_secs(1),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProduceDelaySettings {
    pub topics: Vec<Name>,
    pub max_bytes_per_second: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProduceDelayKeys {
    topics: OneOrMore<TopicName>,
    max_bytes_per_second: Option<std::num::NonZeroU32>,
}

impl ProduceDelayKeys {
    pub fn resolve(&self) -> Result<ProduceDelaySettings, String> {
        let mut topics: Vec<_> = self.topics.0.iter().map(|name| name.0.clone()).collect();
        topics.sort_unstable();
        topics.dedup();
        if !(1..=MAX_TOPICS).contains(&topics.len()) {
            return Err(format!("`produce_delay` takes from 1 to {MAX_TOPICS} topics"));
        }
        Ok(ProduceDelaySettings { topics, max_bytes_per_second: self.max_bytes_per_second.map_or(100_000, u32::from) })
    }
}

#[derive(Clone, Debug, PartialEq)]
struct TopicName(Name);

impl FromStr for TopicName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        if !(1..=249).contains(&name.len()) || !name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
            return Err(format!("bad topic name {text:?}: it is no regex, and has only letters, digits and . _ -"));
        }
        Ok(Self(name.into()))
    }
}
deserialize_from_str!(TopicName);

impl Override<Name> for TopicName {
    fn apply(&self, setting: &mut Name) {
        setting.clone_from(&self.0);
    }
}
