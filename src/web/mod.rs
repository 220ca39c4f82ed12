//! The HTTP server. It shows what the clusters have published, and never calls Kafka.

pub mod api;
mod gate;
mod lookup;
mod metrics;
mod pages;
mod query;
mod reply;
mod routes;
mod server;

use std::sync::Arc;

use tokio::sync::{Semaphore, mpsc, oneshot, watch};

pub use self::gate::Gate;
pub use self::server::{bind, serve};
use crate::config::{MetricsSettings, WebSettings};
use crate::model::Report;
use crate::store::Store;
use crate::telemetry::Instruments;

/// More scrapes than this at once wait their turn, so that they cannot starve the polling.
const CONCURRENT_RENDERS: usize = 4;

/// Asks for a reload, and takes the answer.
type Reload = mpsc::Sender<oneshot::Sender<Result<(), String>>>;

/// What a reload can change.
#[derive(Default)]
pub struct Shown {
    pub clusters: Vec<watch::Receiver<Arc<Report>>>,
    pub metrics: MetricsSettings,
}

pub struct Site {
    telemetry_path: String,
    shown: watch::Receiver<Shown>,
    store: Arc<Store>,
    instruments: Arc<Instruments>,
    reload: Option<Reload>,
    renders: Arc<Semaphore>,
    /// The same for pages and the API, apart, so that people cannot delay a scrape.
    views: Arc<Semaphore>,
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
            views: Arc::new(Semaphore::new(CONCURRENT_RENDERS / 2)),
            renders: Arc::new(Semaphore::new(CONCURRENT_RENDERS)),
        }
    }

    fn reports(&self) -> Vec<Arc<Report>> {
        self.shown.borrow().clusters.iter().map(|cluster| cluster.borrow().clone()).collect()
    }
}
