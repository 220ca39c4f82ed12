//! One cluster's thread of analysis: findings in; events, checkpoints, reports and questions out.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use super::now;
use crate::analysis::Tracker;
use crate::config::ClusterSettings;
use crate::model::{Finding, Name, Outcome, Questions, Report};
use crate::store::{Owner, Store};

pub struct Analyst {
    settings: Arc<ClusterSettings>,
    /// The names of all the clusters that are watched.
    neighbours: Vec<Name>,
    store: Arc<Store>,
    tracker: Tracker,
    reports: watch::Sender<Arc<Report>>,
}

impl Analyst {
    /// Starts from the state of the cluster that last had this name, so that its verdicts stand if it is down.
    pub fn new(settings: Arc<ClusterSettings>, neighbours: Vec<Name>, store: Arc<Store>) -> Self {
        let tracker = Tracker::new(settings.clone(), None);
        let reports = watch::Sender::new(Arc::new(tracker.report().clone()));
        let mut analyst = Self { settings, neighbours, store, tracker, reports };
        if let Some(owner) = analyst.store.owners().iter().find(|owner| owner.name == analyst.settings.name) {
            analyst.restore(owner);
        }
        analyst
    }

    pub fn reports(&self) -> watch::Receiver<Arc<Report>> {
        self.reports.subscribe()
    }

    /// Blocks until the inbox is closed.
    pub fn run(mut self, mut inbox: mpsc::Receiver<Finding>, questions: mpsc::UnboundedSender<Questions>) {
        while let Some(finding) = inbox.blocking_recv() {
            if let Finding::Topology(topology) = &finding
                && topology.cluster_id.as_deref() != self.tracker.cluster_id()
            {
                self.change_cluster(topology.cluster_id.clone());
            }
            self.tracker.handle(finding, now());
            // First, so that nothing is shown which a crash could take back.
            self.commit();
            let report = Arc::new(self.tracker.report().clone());
            log_collectors(&self.reports.send_replace(report.clone()), &report);
            if let Some(round) = self.tracker.take_questions(now()) {
                let _ = questions.send(round);
            }
        }
        self.tracker.save_all();
        self.commit();
    }

    fn owner(&self) -> Owner {
        Owner { name: self.settings.name.clone(), cluster_id: self.tracker.cluster_id().map(str::to_owned) }
    }

    fn commit(&mut self) {
        let (events, checkpoint) = (self.tracker.take_events(), self.tracker.take_checkpoint());
        for event in self.store.commit(&self.owner(), &events, checkpoint, now()) {
            tracing::info!(cluster = &*self.settings.name, kind = event.detail.kind(), "{}", event.detail);
        }
    }

    fn change_cluster(&mut self, cluster_id: Option<String>) {
        let name = self.settings.name.clone();
        if let Some(old) = self.tracker.cluster_id() {
            tracing::warn!(cluster = &*name, old, new = cluster_id, "another cluster answers at these addresses");
            self.tracker.save_all();
            self.commit();
        }
        // State belongs to the id, so a cluster that was only renamed keeps it.
        let owners = self.store.owners();
        let candidates = || owners.iter().filter(|owner| owner.cluster_id == cluster_id);
        let renamed = || candidates().find(|owner| cluster_id.is_some() && !self.neighbours.contains(&owner.name));
        let earlier = candidates().find(|owner| owner.name == name).or_else(renamed).cloned();
        self.restore(&earlier.unwrap_or(Owner { name, cluster_id }));
        self.tracker.save_all();
    }

    fn restore(&mut self, owner: &Owner) {
        for piece in self.tracker.restore(owner.cluster_id.clone(), self.store.checkpoint(owner)) {
            tracing::warn!(
                cluster = &*owner.name,
                ?piece,
                "a piece of the stored state is unreadable, and starts afresh"
            );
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
            Outcome::Unsupported(cause) => tracing::info!(cluster, collector, cause, "collector is off"),
            Outcome::Failed(cause) => tracing::warn!(cluster, collector, cause, "collector failed"),
        }
    }
}
