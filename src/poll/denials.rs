//! What the cluster has refused to show. Each refusal is a line in its audit log, so it is asked for again only rarely.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use super::crew::Answers;
use crate::model::{Name, Outcome};

/// Ten minutes by default.
const RETRY_AFTER_POLLS: u32 = 60;
/// Stands for the cluster where the others are topics or groups.
pub const CLUSTER: &str = "";

pub struct Denials {
    pause: Duration,
    retry_at: HashMap<Name, Instant>,
    cause: Outcome,
}

impl Denials {
    pub fn new(poll_interval: Duration) -> Self {
        Self { pause: poll_interval * RETRY_AFTER_POLLS, retry_at: HashMap::new(), cause: Outcome::Success }
    }

    pub fn allows(&self, name: &str) -> bool {
        self.retry_at.get(name).is_none_or(|&retry_at| retry_at <= Instant::now())
    }

    /// Notes the new refusals. The outcome is a failure for as long as any is remembered.
    pub fn settle<T>(&mut self, answers: &mut Answers<T>) -> Outcome {
        let now = Instant::now();
        self.retry_at.retain(|_, retry_at| *retry_at > now);
        if !answers.denied.is_empty() {
            self.cause = answers.outcome.clone();
        }
        self.retry_at.extend(answers.denied.drain(..).map(|name| (name, now + self.pause)));
        if self.retry_at.is_empty() { answers.outcome.clone() } else { self.cause.clone() }
    }
}
