//! The HTTP server. It shows what the clusters have published, and never calls Kafka.

mod api;
mod metrics;
mod query;
mod reply;
mod routes;
mod server;

use std::sync::Arc;

use tokio::sync::{Semaphore, watch};

pub use self::server::{bind, serve};
use crate::config::{MetricsSettings, Settings};
use crate::model::Report;
use crate::store::Store;
use crate::telemetry::Instruments;

/// More scrapes than this at once wait their turn, so that they cannot starve the polling.
const CONCURRENT_RENDERS: usize = 4;

pub struct Site {
    telemetry_path: String,
    metrics: MetricsSettings,
    clusters: Vec<watch::Receiver<Arc<Report>>>,
    store: Arc<Store>,
    instruments: Arc<Instruments>,
    renders: Arc<Semaphore>,
}

impl Site {
    pub fn new(
        settings: &Settings,
        clusters: Vec<watch::Receiver<Arc<Report>>>,
        store: Arc<Store>,
        instruments: Arc<Instruments>,
    ) -> Self {
        Self {
            telemetry_path: settings.web.telemetry_path.clone(),
            metrics: settings.metrics.clone(),
            clusters,
            store,
            instruments,
            renders: Arc::new(Semaphore::new(CONCURRENT_RENDERS)),
        }
    }

    fn reports(&self) -> Vec<Arc<Report>> {
        self.clusters.iter().map(|cluster| cluster.borrow().clone()).collect()
    }
}
