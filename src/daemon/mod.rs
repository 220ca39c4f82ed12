//! The running process: for each cluster, poll loops feed one analyst, whose reports the web server shows.

mod analyst;
mod loops;

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use tokio::runtime::{Builder, Handle};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::analyst::Analyst;
use crate::config::Settings;
use crate::kafka::Dialer;
use crate::model::{Address, Time};
use crate::store::{self, Store};
use crate::telemetry::Instruments;
use crate::web;

/// Enough to decode two large answers at once. The work is mostly waiting.
const POLL_THREADS: usize = 2;
/// Findings that may wait for the analyst before the loops slow down to its pace.
const BACKLOG: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: Address, cause: io::Error },
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
    #[error("cannot set up the daemon's own metrics: {0}")]
    Instruments(#[from] prometheus::Error),
    #[error("stopping, because a part of the daemon has ended: {0}")]
    Broken(String),
}

/// Runs until SIGTERM or SIGINT.
pub fn run(settings: Settings) -> Result<(), Error> {
    let pollers = Builder::new_multi_thread().worker_threads(POLL_THREADS).thread_name("poll").enable_all().build()?;
    // The server shares this thread only with the probes, so that no poll can delay a health check.
    let server = Builder::new_current_thread().enable_all().build()?;
    let result = server.block_on(watch(settings, pollers.handle()));
    // Not waited for: a name lookup can hang for long.
    pollers.shutdown_background();
    server.shutdown_background();
    result
}

async fn watch(settings: Settings, pollers: &Handle) -> Result<(), Error> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let address = &settings.web.listen_address;
    let listener = web::bind(address).await.map_err(|cause| Error::Listen { address: address.clone(), cause })?;
    let instruments = Arc::new(Instruments::new()?);
    let store = Arc::new(Store::open(&settings.storage, instruments.storage_healthy()?, now())?);
    let names: Vec<_> = settings.clusters.iter().map(|cluster| cluster.name.clone()).collect();

    let (mut tasks, mut reports) = (JoinSet::new(), Vec::new());
    for cluster in &settings.clusters {
        let cluster = Arc::new(cluster.clone());
        let dialer = Arc::new(Dialer::new(cluster.poll.request_timeout, instruments.kafka_requests(&cluster.name)?));
        let (findings, inbox) = mpsc::channel(BACKLOG);
        let analyst = Analyst::new(cluster.clone(), names.clone(), store.clone());
        let (ask, questions) = mpsc::unbounded_channel();
        reports.push(analyst.reports());
        let channels = loops::Channels { findings, questions, reports: analyst.reports() };
        tasks.spawn_blocking(move || analyst.run(inbox, ask));
        loops::spawn(&mut tasks, pollers, cluster, dialer, channels);
    }

    tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %listener.local_addr()?, "listening");
    let mut result = Ok(());
    let shutdown = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            // Serving a report that no longer changes would be worse than being restarted.
            Some(ended) = tasks.join_next() => {
                result = Err(Error::Broken(ended.err().map_or("no cause".to_owned(), |error| error.to_string())));
            }
        }
    };
    web::serve(listener, Arc::new(web::Site::new(&settings, reports, store, instruments)), shutdown).await;
    // Ending the loops closes each analyst's inbox, which makes the analyst store its state and end.
    tasks.shutdown().await;
    tracing::info!("stopped");
    result
}

fn now() -> Time {
    SystemTime::now().into()
}
