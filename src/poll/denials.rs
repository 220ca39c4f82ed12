//! What the cluster has refused to show. Each refusal is a line in its audit log, so it is asked for again only rarely.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use tokio::time::Instant;

use super::pool::Answers;
use crate::config::ClusterSettings;
use crate::model::{Collector, Name, Outcome};

/// Ten minutes by default.
pub const RETRY_AFTER_POLLS: u32 = 60;
/// The name under which a denial on the cluster itself is kept, beside those of topics and groups.
pub const CLUSTER: &str = "";

pub struct Denials {
    pause: Duration,
    /// Whether the user has said not to ask at all.
    is_skipped: bool,
    retry_at: HashMap<Name, Instant>,
    cause: Outcome,
}

impl Denials {
    pub fn new(settings: &ClusterSettings, collector: Collector) -> Self {
        let (pause, is_skipped) = (settings.poll.interval * RETRY_AFTER_POLLS, settings.skip.contains(&collector));
        Self { pause, is_skipped, retry_at: HashMap::new(), cause: Outcome::Denied("a request was denied".into()) }
    }

    pub fn allows(&self, name: &str) -> bool {
        !self.is_skipped && self.retry_at.get(name).is_none_or(|&retry_at| retry_at <= Instant::now())
    }

    pub fn current(&self) -> HashSet<Name> {
        self.retry_at.keys().filter(|name| !self.allows(name)).cloned().collect()
    }

    /// Notes the new refusals. The outcome is a denial for as long as any is remembered.
    pub fn record<T>(&mut self, answers: &mut Answers<T>) -> Outcome {
        if self.is_skipped {
            return Outcome::Unsupported("it is listed under `skip`".into());
        }
        let (now, mut outcome) = (Instant::now(), answers.outcome.clone());
        self.retry_at.retain(|_, retry_at| *retry_at > now);
        self.retry_at.extend(answers.denied.drain(..).map(|name| (name, now + self.pause)));
        if matches!(outcome, Outcome::Denied(_)) {
            self.cause = outcome.clone();
        } else if !self.retry_at.is_empty() {
            outcome.merge(self.cause.clone());
        }
        outcome
    }
}
