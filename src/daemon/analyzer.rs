//! One cluster's thread of analysis: findings in; events, checkpoints, reports and questions out.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::mpsc;

use super::channels::Reports;
use super::clock;
use super::collectors::CollectorLog;
use crate::analysis::Tracker;
use crate::config::ClusterSettings;
use crate::model::{Finding, Name, Questions, Time};
use crate::store::{Owner, Store};
use crate::stored::PieceError;

pub struct Analyzer {
    settings: Arc<ClusterSettings>,
    /// The names of all the clusters that are watched.
    neighbours: Vec<Name>,
    store: Arc<Store>,
    tracker: Tracker,
    reports: Reports,
}

impl Analyzer {
    /// Starts from the state of the cluster that last had this name, so that its verdicts stand if it is down.
    pub fn new(settings: Arc<ClusterSettings>, neighbours: Vec<Name>, store: Arc<Store>, reports: Reports) -> Self {
        let tracker = Tracker::new(settings.clone(), None);
        let mut analyzer = Self { settings, neighbours, store, tracker, reports };
        if let Some(owner) = analyzer.store.owners().iter().find(|owner| owner.name == analyzer.settings.name) {
            analyzer.restore(owner);
        }
        analyzer
    }

    /// Blocks until the inbox is closed.
    pub fn run(mut self, mut inbox: mpsc::Receiver<Finding>, questions: mpsc::UnboundedSender<Questions>) {
        let mut collectors = CollectorLog::default();
        while let Some(finding) = inbox.blocking_recv() {
            if let Finding::Topology(topology) = &finding
                && topology.cluster_id.as_deref() != self.tracker.cluster_id()
            {
                self.change_cluster(topology.cluster_id.clone());
            }
            let (began, is_poll) = (Instant::now(), matches!(finding, Finding::Offsets(_)));
            self.tracker.handle(finding, Time::now());
            // First, so that nothing is shown which a crash could take back.
            self.commit();
            if is_poll {
                self.tracker.prolong_poll(began.elapsed());
            }
            let report = self.tracker.report();
            collectors.follow(report);
            // After a reload, the last report of the old settings says more than one without a poll.
            if report.polls > 0 || self.reports.borrow().polls == 0 {
                self.reports.send_replace(Arc::new(report.clone()));
            }
            if let Some(round) = self.tracker.take_questions(Time::now()) {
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
        clock::notice_step(&self.store);
        let mut events = self.tracker.take_events();
        while let checkpoint = self.tracker.take_checkpoint()
            && !(checkpoint.is_empty() && events.is_empty())
        {
            for event in self.store.commit(&self.owner(), &events, checkpoint, Time::now()) {
                tracing::info!(cluster = &*self.settings.name, kind = event.detail.kind(), "{}", event.detail);
            }
            events.clear();
        }
        let errors = self.tracker.take_piece_errors();
        self.report_errors(errors);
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
        let errors = self.tracker.restore(owner.cluster_id.clone(), self.store.checkpoint(owner));
        self.report_errors(errors);
    }

    fn report_errors(&self, errors: Vec<PieceError>) {
        errors.iter().for_each(|error| self.store.piece_errors.report(Some(&self.settings.name), error));
    }
}
