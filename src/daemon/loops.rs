//! The loops that poll one cluster. Each has its own connections, and none overlaps itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};

use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{Finding, Topology};
use crate::poll::{MetadataPoller, OffsetPoller};

/// A large cluster's metadata is asked for at most one twentieth of the time.
const METADATA_REST_FACTOR: u32 = 20;

/// Absent until the first attempt to reach the cluster has ended, and empty until one has succeeded.
type View = Option<Arc<Topology>>;

pub fn spawn(
    tasks: &mut JoinSet<()>,
    runtime: &Handle,
    settings: Arc<ClusterSettings>,
    dialer: Arc<Dialer>,
    findings: mpsc::Sender<Finding>,
) {
    let (publish_view, view) = watch::channel(None);
    let metadata = MetadataPoller::new(settings.clone(), dialer.clone());
    tasks.spawn_on(metadata_loop(metadata, settings.poll.isr_interval, publish_view, findings.clone()), runtime);
    let offsets = OffsetPoller::new(settings.clone(), dialer);
    tasks.spawn_on(offsets_loop(offsets, settings.poll.interval, view, findings), runtime);
}

async fn metadata_loop(
    mut poller: MetadataPoller,
    period: Duration,
    view: watch::Sender<View>,
    findings: mpsc::Sender<Finding>,
) {
    loop {
        let began = Instant::now();
        let result = poller.poll().await;
        let finding = result.clone().map_or_else(Finding::Unreachable, Finding::Topology);
        // The analyst must have a view before any poll that was routed by it.
        if findings.send(finding).await.is_err() {
            return;
        }
        view.send_modify(|view| *view = Some(result.unwrap_or_else(|_| view.take().unwrap_or_default())));
        sleep_until(began + period.max(poller.usual_duration() * METADATA_REST_FACTOR)).await;
    }
}

async fn offsets_loop(
    mut poller: OffsetPoller,
    period: Duration,
    mut view: watch::Receiver<View>,
    findings: mpsc::Sender<Finding>,
) {
    if view.wait_for(Option::is_some).await.is_err() {
        return;
    }
    let mut ticks = interval(period);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        let topology = view.borrow().clone().unwrap_or_default();
        if findings.send(Finding::Offsets(poller.poll(topology).await)).await.is_err() {
            return;
        }
    }
}
