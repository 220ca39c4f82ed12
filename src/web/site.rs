//! The state that every request handler shares.

use std::sync::Arc;

use tokio::sync::{Semaphore, mpsc, oneshot, watch};

use crate::config::{MetricsSettings, WebSettings};
use crate::model::Report;
use crate::store::Store;
use crate::telemetry::Instruments;

/// More scrapes than this at once must wait, so that they cannot starve the polling.
const CONCURRENT_SCRAPES: usize = 4;

/// Asks for a reload, and takes the answer.
type Reload = mpsc::Sender<oneshot::Sender<Result<(), String>>>;

/// The clusters and metrics that are served, which a reload can change.
#[derive(Default)]
pub struct Shown {
    pub clusters: Vec<watch::Receiver<Arc<Report>>>,
    pub metrics: MetricsSettings,
}

pub struct Site {
    pub(super) telemetry_path: String,
    pub(super) shown: watch::Receiver<Shown>,
    pub(super) store: Arc<Store>,
    pub(super) instruments: Arc<Instruments>,
    pub(super) reload: Option<Reload>,
    pub(super) scrape_permits: Arc<Semaphore>,
    /// For pages and the API. They are separate so that people cannot delay a scrape.
    pub(super) page_permits: Arc<Semaphore>,
}

impl Site {
    pub fn new(
        settings: &WebSettings,
        shown: watch::Receiver<Shown>,
        store: Arc<Store>,
        instruments: Arc<Instruments>,
        reload: Reload,
    ) -> Self {
        Self {
            telemetry_path: settings.telemetry_path.clone(),
            shown,
            store,
            instruments,
            reload: settings.enable_reload.then_some(reload),
            page_permits: Arc::new(Semaphore::new(CONCURRENT_SCRAPES / 2)),
            scrape_permits: Arc::new(Semaphore::new(CONCURRENT_SCRAPES)),
        }
    }

    pub(super) fn reports(&self) -> Vec<Arc<Report>> {
        self.shown.borrow().clusters.iter().map(|cluster| cluster.borrow().clone()).collect()
    }
}
