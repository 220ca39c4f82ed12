//! The loops that poll one cluster. Each has its own connections, and none overlaps itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, sleep_until};

use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{Finding, Questions, Topology};
use crate::poll::{Inquirer, MetadataPoller, OffsetPoller, Surveyor};

/// A large cluster is asked for its metadata, or surveyed, at most one twentieth of the time.
const REST_FACTOR: u32 = 20;
/// Once a minute by default.
const POLLS_PER_SURVEY: u32 = 6;

/// Absent until the first attempt to reach the cluster has ended, and empty until one has succeeded.
type View = Option<Arc<Topology>>;

pub fn spawn(
    tasks: &mut JoinSet<()>,
    runtime: &Handle,
    settings: Arc<ClusterSettings>,
    dialer: Arc<Dialer>,
    findings: mpsc::Sender<Finding>,
    questions: mpsc::UnboundedReceiver<Questions>,
) {
    let (publish_view, view) = watch::channel(None);
    let metadata = MetadataPoller::new(settings.clone(), dialer.clone());
    tasks.spawn_on(metadata_loop(metadata, settings.poll.isr_interval, publish_view, findings.clone()), runtime);
    let surveyor = Surveyor::new(&settings, dialer.clone());
    tasks.spawn_on(survey_loop(surveyor, settings.poll.interval, view.clone(), findings.clone()), runtime);
    tasks.spawn_on(inquiry_loop(Inquirer::new(&settings, dialer.clone()), questions, findings.clone()), runtime);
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
        sleep_until(began + period.max(poller.usual_duration() * REST_FACTOR)).await;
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

async fn survey_loop(
    mut surveyor: Surveyor,
    period: Duration,
    mut view: watch::Receiver<View>,
    findings: mpsc::Sender<Finding>,
) {
    let (mut due, mut last_took) = (Instant::now(), Duration::ZERO);
    loop {
        let has_brokers = |view: &View| view.as_ref().is_some_and(|view| !view.brokers.is_empty());
        let Ok(Some(topology)) = view.wait_for(has_brokers).await.map(|view| view.clone()) else { return };
        let began = Instant::now();
        let survey = if began >= due {
            let survey = surveyor.survey(topology).await;
            // One slow survey is a sick broker, and no reason to look away for longer.
            let usual = std::mem::replace(&mut last_took, began.elapsed()).min(last_took);
            due = began + (usual * REST_FACTOR).clamp(period * POLLS_PER_SURVEY, period * POLLS_PER_SURVEY * 5);
            Some(survey)
        } else {
            surveyor.catch_up(topology).await
        };
        if let Some(survey) = survey
            && findings.send(Finding::Survey(survey)).await.is_err()
        {
            return;
        }
        sleep_until(began + period).await;
    }
}

async fn inquiry_loop(
    mut inquirer: Inquirer,
    mut questions: mpsc::UnboundedReceiver<Questions>,
    findings: mpsc::Sender<Finding>,
) {
    while let Some(round) = questions.recv().await {
        let (answers, rest) = inquirer.answer(round).await;
        if findings.send(Finding::Answers(answers)).await.is_err() {
            return;
        }
        sleep(rest).await;
    }
}
