//! The loops that poll one cluster. Each has its own connections, and none overlaps itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, sleep_until};

use super::channels::Channels;
use super::plan::ClusterPlan;
use crate::kafka::Dialer;
use crate::model::{Finding, Name, Questions, Report, Topology};
use crate::poll::{
    ControllerPoller, FollowerPoller, LookupPoller, MetadataPoller, OffsetPoller, Poller, Prober, SurveyPoller,
};
use crate::probe::{ArrivalProbe, Canary};
use crate::telemetry::ClusterInstruments;

/// A large cluster is asked for its metadata at most one twentieth of the time.
const REST_FACTOR: u32 = 20;

/// Absent until the first attempt to reach the cluster has ended, and empty until one has succeeded.
type LatestTopology = Option<Arc<Topology>>;

pub fn spawn(
    tasks: &mut JoinSet<()>,
    runtime: &Handle,
    ClusterPlan { settings, dialer, instruments }: ClusterPlan,
    Channels { findings, questions, reports }: Channels,
) {
    let (publish, topology) = watch::channel(None);
    let (slow, fast) = (settings.poll.interval, settings.poll.isr_interval);
    let every = |period| PollLoop { period, topology: topology.clone(), findings: findings.clone() };
    tasks.spawn_on(every(slow).run(OffsetPoller::new(settings.clone(), dialer.clone())), runtime);
    tasks.spawn_on(every(slow).run(SurveyPoller::new(settings.clone(), dialer.clone())), runtime);
    tasks.spawn_on(every(slow).run(FollowerPoller::new(&settings, dialer.clone())), runtime);
    tasks.spawn_on(every(slow).run(ControllerPoller::new(&settings, dialer.clone())), runtime);
    if settings.security != Default::default() {
        tasks.spawn_on(credentials_loop(dialer.clone(), settings.name.clone(), slow, instruments), runtime);
    }
    if let Some(canary) = &settings.canary {
        tasks.spawn(every(canary.interval).run(Canary::new(canary.topic.clone(), settings.clone(), dialer.clone())));
    }
    if let Some(probe) = &settings.produce_delay {
        tasks.spawn(every(ArrivalProbe::PERIOD).run(ArrivalProbe::new(probe, &settings, dialer.clone())));
    }
    // No probe is on the pollers' threads, where decoding a large answer would pass for a broker's delay.
    tasks.spawn(every(fast).run(Prober::new(dialer.clone())));
    tasks.spawn_on(lookup_loop(LookupPoller::new(&settings, dialer.clone()), questions, findings.clone()), runtime);
    tasks.spawn_on(metadata_loop(MetadataPoller::new(settings, dialer), fast, publish, reports, findings), runtime);
}

struct PollLoop {
    period: Duration,
    topology: watch::Receiver<LatestTopology>,
    findings: mpsc::Sender<Finding>,
}

impl PollLoop {
    async fn run(mut self, mut poller: impl Poller) {
        if self.topology.wait_for(Option::is_some).await.is_err() {
            return;
        }
        let mut ticks = interval(self.period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut used = Arc::<Topology>::default();
        loop {
            let is_of_another_cluster = |topology: &LatestTopology| {
                topology.as_ref().is_some_and(|topology| topology.cluster_id != used.cluster_id)
            };
            tokio::select! {
                biased;
                _ = ticks.tick() => {}
                Ok(_) = self.topology.wait_for(is_of_another_cluster) => ticks.reset(),
            }
            let earlier = std::mem::replace(&mut used, self.latest_topology());
            let Some(wants_second_try) = self.poll(&mut poller, &used).await else { return };
            if wants_second_try {
                // Only if the topology has changed: a cluster that stays broken would just be asked twice as often.
                sleep(self.period / 4).await;
                let latest = self.latest_topology();
                if !Arc::ptr_eq(&latest, &earlier) && self.poll(&mut poller, &latest).await.is_none() {
                    return;
                }
            }
        }
    }

    fn latest_topology(&self) -> Arc<Topology> {
        self.topology.borrow().clone().unwrap_or_default()
    }

    /// Whether the poller wants a second try. Absent once the analyzer has gone.
    async fn poll(&self, poller: &mut impl Poller, topology: &Arc<Topology>) -> Option<bool> {
        let Some(finding) = poller.poll(topology.clone()).await else { return Some(false) };
        let wants_second_try = poller.wants_second_try(&finding);
        self.findings.send(finding).await.ok().map(|()| wants_second_try)
    }
}

async fn metadata_loop(
    mut poller: MetadataPoller,
    period: Duration,
    publish: watch::Sender<LatestTopology>,
    reports: watch::Receiver<Arc<Report>>,
    findings: mpsc::Sender<Finding>,
) {
    loop {
        let began = Instant::now();
        let stale: Vec<_> = (reports.borrow().brokers.iter().filter(|broker| broker.is_stale))
            .filter_map(|broker| Some(broker.registration.as_ref()?.address.clone()))
            .collect();
        let result = poller.poll(&stale).await;
        let finding = result.clone().map_or_else(Finding::Unreachable, Finding::Topology);
        // The analyzer must have a topology before any poll that was routed by it.
        if findings.send(finding).await.is_err() {
            return;
        }
        publish.send_modify(|latest| *latest = Some(result.unwrap_or_else(|_| latest.take().unwrap_or_default())));
        sleep_until(began + period.max(poller.usual_duration() * REST_FACTOR)).await;
    }
}

async fn lookup_loop(
    mut lookups: LookupPoller,
    mut questions: mpsc::UnboundedReceiver<Questions>,
    findings: mpsc::Sender<Finding>,
) {
    while let Some(round) = questions.recv().await {
        let (answers, rest) = lookups.answer(round).await;
        if findings.send(Finding::Answers(answers)).await.is_err() {
            return;
        }
        sleep(rest).await;
    }
}

async fn credentials_loop(dialer: Arc<Dialer>, cluster: Name, period: Duration, instruments: ClusterInstruments) {
    loop {
        if let Some(expiry) = dialer.certificate_expiry() {
            instruments.certificate_expiry.with_label_values::<&str>(&[]).set(expiry.unix_seconds());
        }
        sleep(period).await;
        let (dialer, span) = (dialer.clone(), tracing::warn_span!("credentials", cluster = &*cluster));
        let _ = tokio::task::spawn_blocking(move || span.in_scope(|| dialer.refresh())).await;
    }
}
