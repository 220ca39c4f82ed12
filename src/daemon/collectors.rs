//! Logs a collector when its outcome changes, and not at every poll.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use crate::model::{Collector, Outcome, Report};

/// A failure whose cause keeps changing is logged this often.
const NEW_CAUSE_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct CollectorLog {
    logged: BTreeMap<Collector, (Outcome, Instant)>,
}

impl CollectorLog {
    pub fn follow(&mut self, report: &Report) {
        for (&collector, outcome) in &report.collectors {
            let (before, since) = self.logged.entry(collector).or_insert_with(|| (Outcome::Success, Instant::now()));
            let has_new_cause =
                matches!(outcome, Outcome::Failed(_)) && before != outcome && since.elapsed() >= NEW_CAUSE_AFTER;
            if discriminant(before) == discriminant(outcome) && !has_new_cause {
                continue;
            }
            (*before, *since) = (outcome.clone(), Instant::now());
            let (cluster, missing, collector) = (&*report.cluster, collector.gives(), collector.name());
            match outcome {
                Outcome::Success => tracing::info!(cluster, collector, "collector works again"),
                Outcome::Unsupported(cause) => tracing::info!(cluster, collector, cause, missing, "collector is off"),
                Outcome::Denied(cause) => tracing::warn!(cluster, collector, cause, missing, "collector is denied"),
                Outcome::Failed(cause) => tracing::warn!(cluster, collector, cause, "collector failed"),
            }
        }
    }
}
