//! The slow questions, which together make a `Survey`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::denials::{CLUSTER, Denials};
use super::offsets::{self, BrokerQueries, EARLIEST, EARLIEST_LOCAL, LATEST, Listed};
use super::pool::{BrokerPool, Job};
use super::{Poller, configs, log_dirs, versions};
use crate::config::ClusterSettings;
use crate::kafka::{Dialer, Link};
use crate::model::{Collector, Finding, Name, Offset, Outcome, Stability, Survey, Topic, TopicSettings, Topology};

/// Once a minute by default.
const POLLS_PER_SURVEY: u32 = 6;
/// A large cluster is surveyed at most one twentieth of the time.
const REST_FACTOR: u32 = 20;

pub struct SurveyPoller {
    settings: Arc<ClusterSettings>,
    pool: BrokerPool,
    period: Duration,
    due: Instant,
    last_took: Duration,
    /// The topics whose settings have been read.
    known: HashMap<Name, Known>,
    /// Every topic at the last read of settings, whether or not it succeeded.
    seen: HashSet<Name>,
    denied_topics: Denials,
    denied_broker_config: Denials,
    denied_log_dirs: Denials,
}

struct Known {
    id: Option<u128>,
    is_tiered: bool,
}

impl Poller for SurveyPoller {
    /// Between surveys it reads only the settings of new topics.
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        let (began, is_due) = (Instant::now(), Instant::now() >= self.due);
        let is_new = |topic: &Topic| self.known.get(&topic.name).is_none_or(|known| known.id != topic.id);
        let is_wanted = |topic: &Topic| (is_due || is_new(topic)) && self.denied_topics.allows(&topic.name);
        let wanted: Vec<_> = (0..topology.topics.len()).filter(|&index| is_wanted(&topology.topics[index])).collect();
        let has_seen_all = || topology.topics.iter().all(|topic| self.seen.contains(&topic.name));
        if topology.brokers.is_empty() || (!is_due && wanted.is_empty() && has_seen_all()) {
            return None;
        }
        self.pool.update_brokers(&topology);
        let mut survey = Survey { topology, is_whole: is_due, ..Survey::default() };
        self.read_settings(&mut survey, wanted).await;
        self.read_caps(&mut survey).await;
        if is_due {
            self.known.retain(|name, _| survey.topology.topic(name).is_some());
            self.read_offsets_retention(&mut survey).await;
            self.read_disks(&mut survey).await;
            self.read_partitions(&mut survey).await;
            // The quicker of the last two, so that one slow broker does not put off the next survey.
            let usual = std::mem::replace(&mut self.last_took, began.elapsed()).min(self.last_took);
            let half_an_interval = self.period / POLLS_PER_SURVEY / 2;
            self.due = began + (usual * REST_FACTOR).clamp(self.period, self.period * 5) - half_an_interval;
        }
        Some(Finding::Survey(survey))
    }
}

impl SurveyPoller {
    pub fn new(settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        Self {
            pool: BrokerPool::new(dialer, settings.poll.interval),
            period: settings.poll.interval * POLLS_PER_SURVEY,
            due: Instant::now(),
            last_took: Duration::ZERO,
            known: HashMap::new(),
            denied_topics: Denials::new(&settings, Collector::TopicConfigs),
            denied_broker_config: Denials::new(&settings, Collector::TopicConfigs),
            denied_log_dirs: Denials::new(&settings, Collector::LogDirs),
            seen: HashSet::new(),
            settings,
        }
    }

    async fn read_settings(&mut self, survey: &mut Survey, wanted: Vec<usize>) {
        let broker = self.pool.any_broker().filter(|_| !wanted.is_empty());
        let work = broker.map(|broker| (broker, (survey.topology.clone(), wanted)));
        let mut answers = self.pool.ask(work, configs::of_topics).await;
        if answers.outcome != Outcome::Success {
            self.pool.prefer_next_broker();
        }
        survey.collectors.push((Collector::TopicConfigs, self.denied_topics.record(&mut answers)));
        survey.settings = answers.values.into_iter().flat_map(|(_, settings)| settings).collect();
        for (index, settings) in &survey.settings {
            let topic = &survey.topology.topics[*index];
            self.known.insert(topic.name.clone(), Known { id: topic.id, is_tiered: settings.tiered });
        }
        self.seen = survey.topology.topics.iter().map(|topic| topic.name.clone()).collect();
        for (index, topic) in
            survey.topology.topics.iter().enumerate().filter(|(_, topic)| !self.known.contains_key(&topic.name))
        {
            let stated = self.settings.retention.of(&topic.name);
            survey
                .settings
                .extend(stated.map(|retention| (index, TopicSettings { retention, ..TopicSettings::default() })));
        }
    }

    /// Has no collector: without it, the count of partitions under their minimum is unknown where it matters.
    async fn read_caps(&mut self, survey: &mut Survey) {
        let is_short = |&(topic, settings): &(usize, TopicSettings)| {
            let mut partitions = survey.topology.topics[topic].partitions.iter();
            partitions.any(|partition| Some(partition.isr.len() as u32) < settings.min_isr)
        };
        if survey.settings.iter().any(is_short) {
            let work: Vec<_> = survey.topology.brokers.iter().map(|broker| (broker.id, ())).collect();
            survey.caps_min_isr = self.pool.ask(work, versions::caps_min_isr).await.values;
        }
    }

    /// Has no collector: without it, Kafka's default is assumed.
    async fn read_offsets_retention(&mut self, survey: &mut Survey) {
        let broker = self.pool.any_broker().filter(|_| self.denied_broker_config.allows(CLUSTER));
        let mut answers = self.pool.ask(broker.map(|broker| (broker, broker)), configs::offsets_retention).await;
        self.denied_broker_config.record(&mut answers);
        survey.offsets_retention = answers.values.pop().and_then(|(_, retention)| retention);
    }

    async fn read_disks(&mut self, survey: &mut Survey) {
        let brokers = survey.topology.brokers.iter().filter(|_| self.denied_log_dirs.allows(CLUSTER));
        let work: Vec<_> = brokers.map(|broker| (broker.id, survey.topology.clone())).collect();
        let mut answers = self.pool.ask(work, log_dirs::read).await;
        survey.collectors.push((Collector::LogDirs, self.denied_log_dirs.record(&mut answers)));
        survey.disks = answers.values.into_iter().filter_map(|(broker, dirs)| Some((broker, dirs?))).collect();
    }

    /// Reads offsets of its own: a deletion since the last poll would skew their ratio to the sizes, and a last stable
    /// offset shows an open transaction only if it is below an end that was read before it.
    async fn read_partitions(&mut self, survey: &mut Survey) {
        let topology = &survey.topology;
        let is_tiered =
            |topic: usize| self.known.get(&topology.topics[topic].name).is_some_and(|known| known.is_tiered);
        let on_disk = |topic| if is_tiered(topic) { EARLIEST_LOCAL } else { EARLIEST };
        let (starts, _) = read_all(&mut self.pool, topology, on_disk, offsets::as_consumer).await;
        let (ends, _) = read_all(&mut self.pool, topology, |_| LATEST, offsets::as_consumer).await;
        let (stable, outcome) = read_all(&mut self.pool, topology, |_| LATEST, offsets::as_committed_reader).await;
        survey.collectors.push((Collector::Transactions, outcome));

        survey.partitions = offsets::table(topology);
        let offsets = ends.iter().flatten().zip(stable.iter().flatten());
        for (surveyed, (&end, &stable)) in survey.partitions.iter_mut().flatten().zip(offsets) {
            if let Some((end, stable)) = end.zip(stable) {
                surveyed.stability = if stable < end { Stability::OpenAt(stable) } else { Stability::Stable };
            }
        }
        for (broker, dirs) in &survey.disks {
            for replica in dirs.iter().flat_map(|dir| &dir.replicas) {
                let (topic, partition) = (replica.topic, replica.partition);
                if topology.topics[topic].partitions[partition].leader == Some(*broker)
                    && let Some((start, end)) = starts[topic][partition].zip(ends[topic][partition])
                    && end > start
                    && replica.bytes > 0
                {
                    let density = replica.bytes as f32 / (end - start) as f32;
                    survey.partitions[topic][partition].bytes_per_offset = Some(density);
                }
            }
        }
    }
}

/// By topic and partition.
async fn read_all(
    pool: &mut BrokerPool,
    topology: &Arc<Topology>,
    timestamp: impl Fn(usize) -> i64,
    job: fn(&mut Link, BrokerQueries) -> Job<'_, Vec<Listed>>,
) -> (Vec<Vec<Option<Offset>>>, Outcome) {
    let answers = offsets::list(pool, topology, offsets::for_every_partition(topology, timestamp), job).await;
    let mut table = offsets::table(topology);
    for listed in answers.values.into_iter().flat_map(|(_, listed)| listed) {
        table[listed.query.topic][listed.query.partition] = listed.offset;
    }
    (table, answers.outcome)
}
