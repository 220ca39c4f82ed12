//! One cluster while it is being watched.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinHandle, JoinSet};

use super::analyzer::Analyzer;
use super::channels::{Channels, Reports};
use super::loops;
use super::plan::ClusterPlan;
use crate::analysis::Tracker;
use crate::config::ClusterSettings;
use crate::model::Name;
use crate::store::Store;
use crate::telemetry::{Attachment, Instruments};

/// Findings that may wait for the analyzer before the loops slow down to its pace.
const QUEUED_FINDINGS: usize = 4;

/// What all the clusters use.
pub struct Shared {
    pub pollers: Handle,
    pub store: Arc<Store>,
    pub instruments: Arc<Instruments>,
    /// Takes the cause if a task ends unasked.
    pub broken: mpsc::UnboundedSender<String>,
}

pub struct WatchedCluster {
    pub settings: Arc<ClusterSettings>,
    pub reports: Reports,
    stop: oneshot::Sender<()>,
    supervisor: JoinHandle<()>,
    _instruments: Attachment,
}

impl WatchedCluster {
    /// With the `reports` from before a reload, the last report is served until there is a new one.
    pub fn start(
        plan: ClusterPlan,
        neighbours: Vec<Name>,
        reports: Option<Reports>,
        shared: &Shared,
    ) -> prometheus::Result<Self> {
        let (settings, store) = (plan.settings.clone(), shared.store.clone());
        let instruments = shared.instruments.attach(&plan.instruments)?;
        let reports =
            reports.unwrap_or_else(|| Reports::new(Arc::new(Tracker::new(settings.clone(), None).report().clone())));
        let ((findings, inbox), (ask, questions)) = (mpsc::channel(QUEUED_FINDINGS), mpsc::unbounded_channel());
        let (mut tasks, own) = (JoinSet::new(), (settings.clone(), reports.clone()));
        tasks.spawn_blocking(move || Analyzer::new(own.0, neighbours, store, own.1).run(inbox, ask));
        loops::spawn(&mut tasks, &shared.pollers, plan, Channels { findings, questions, reports: reports.subscribe() });

        let ((stop, stopped), broken) = (oneshot::channel(), shared.broken.clone());
        let supervisor = tokio::spawn(async move {
            tokio::select! {
                _ = stopped => {}
                Some(ended) = tasks.join_next() => drop(broken.send(ended.err().map_or("no cause".into(), |error| error.to_string()))),
            }
            // Ending the loops closes the analyzer's inbox, which makes it store its state and end.
            tasks.shutdown().await;
        });
        Ok(Self { settings, reports, stop, supervisor, _instruments: instruments })
    }

    /// Returns once its state is stored.
    pub async fn stop(self) -> Reports {
        drop(self.stop);
        let _ = self.supervisor.await;
        self.reports
    }
}
