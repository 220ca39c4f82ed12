//! One cluster's thread of analysis: findings in, events and reports out.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use super::now;
use crate::analysis::Tracker;
use crate::config::ClusterSettings;
use crate::model::{Finding, Outcome, Report};
use crate::store::Ledger;

pub struct Analyst {
    tracker: Tracker,
    ledger: Arc<Ledger>,
    reports: watch::Sender<Arc<Report>>,
}

impl Analyst {
    pub fn new(settings: Arc<ClusterSettings>, ledger: Arc<Ledger>) -> Self {
        let tracker = Tracker::new(settings);
        Self { reports: watch::Sender::new(Arc::new(tracker.report().clone())), tracker, ledger }
    }

    pub fn reports(&self) -> watch::Receiver<Arc<Report>> {
        self.reports.subscribe()
    }

    /// Blocks until the inbox is closed.
    pub fn run(mut self, mut inbox: mpsc::Receiver<Finding>) {
        while let Some(finding) = inbox.blocking_recv() {
            self.tracker.handle(finding, now());
            let events = self.tracker.take_events();
            let report = Arc::new(self.tracker.report().clone());
            for event in &events {
                tracing::info!(cluster = &*report.cluster, kind = event.detail.kind(), "{}", event.detail);
            }
            self.ledger.record(&report.cluster, events);
            let previous = self.reports.send_replace(report.clone());
            log_collectors(&previous, &report);
        }
    }
}

/// Logs a collector when it starts or stops working, not at every poll.
fn log_collectors(previous: &Report, report: &Report) {
    for (collector, outcome) in &report.collectors {
        let before = previous.collectors.get(collector).unwrap_or(&Outcome::Success);
        let (cluster, collector) = (&*report.cluster, collector.name());
        match outcome {
            _ if std::mem::discriminant(before) == std::mem::discriminant(outcome) => {}
            Outcome::Success => tracing::info!(cluster, collector, "collector works again"),
            Outcome::Unsupported => {
                tracing::info!(cluster, collector, "collector is off: the cluster does not support it")
            }
            Outcome::Failed(cause) => tracing::warn!(cluster, collector, cause, "collector failed"),
        }
    }
}
