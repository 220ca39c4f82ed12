//! The running process: for each cluster, poll loops feed one analyzer, whose reports the web server shows.

mod analyzer;
mod channels;
mod clock;
mod clusters;
mod collectors;
mod error;
mod loops;
mod once;
mod plan;
mod watched;

use std::sync::Arc;

use tokio::runtime::{Builder, Handle};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;

use self::clusters::Clusters;
pub use self::error::Error;
pub use self::once::poll_once;
pub use self::plan::{ClusterPlan, Plan};
use self::watched::Shared;
use crate::config::Sources;
use crate::model::Time;
use crate::store::Store;
use crate::telemetry::Instruments;
use crate::web;

/// Up to this, each cluster adds one. The work is mostly waiting, and a thread keeps the memory of its largest answers.
const MAX_POLL_THREADS: usize = 4;

/// Runs until SIGTERM or SIGINT. A reload reads `sources` again.
pub fn run(plan: Plan, sources: Sources) -> Result<(), Error> {
    let threads = plan.clusters.len().min(MAX_POLL_THREADS);
    let pollers = Builder::new_multi_thread().worker_threads(threads).thread_name("poll").enable_all().build()?;
    // The server shares this thread only with the probes, so that no poll can delay a health check.
    let server = Builder::new_current_thread().enable_all().build()?;
    let result = server.block_on(serve(plan, sources, pollers.handle().clone()));
    // Not waited for: a name lookup can hang for long.
    pollers.shutdown_background();
    server.shutdown_background();
    result
}

async fn serve(mut plan: Plan, sources: Sources, pollers: Handle) -> Result<(), Error> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut hangup = signal(SignalKind::hangup())?;
    let (web_settings, gate) = (plan.settings.web.clone(), plan.gate.take());
    let address = &web_settings.listen_address;
    let listener = web::bind(address).await.map_err(|cause| Error::Listen { address: address.clone(), cause })?;
    let instruments = Arc::new(Instruments::new()?);
    let store = Arc::new(Store::open(&plan.settings.storage, instruments.storage_healthy()?, Time::now())?);
    store.follow_clock(Time::now());
    instruments.register(store.piece_errors.counter())?;

    let ((report_broken, mut broken), (ask_reload, mut reloads)) = (mpsc::unbounded_channel(), mpsc::channel(1));
    let shared = Shared { pollers, store: store.clone(), instruments: instruments.clone(), broken: report_broken };
    let mut clusters = Clusters::start(plan, sources, shared).await?;
    let site = web::Site::new(&web_settings, clusters.shown(), store, instruments, ask_reload);

    tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %listener.local_addr()?, "listening");
    let control = async {
        loop {
            tokio::select! {
                _ = terminate.recv() => return Ok(()),
                _ = interrupt.recv() => return Ok(()),
                _ = hangup.recv() => drop(clusters.reload().await?),
                Some(reply) = reloads.recv() => drop(reply.send(clusters.reload().await?)),
                // Serving a report that no longer changes would be worse than being restarted.
                Some(cause) = broken.recv() => return Err(Error::Broken(cause)),
            }
        }
    };
    let result = web::serve(listener, gate, Arc::new(site), control).await;
    clusters.stop().await;
    tracing::info!("stopped");
    result
}
