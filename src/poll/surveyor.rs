//! The slow questions, which together make a `Survey`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::crew::Crew;
use super::denials::{CLUSTER, Denials};
use super::offsets::{self, Query};
use super::{configs, log_dirs};
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{BrokerId, Collector, Density, Name, Offset, Outcome, Survey, TopicSettings, Topology};

pub struct Surveyor {
    crew: Crew,
    /// By topic, with the id that it had then.
    known: HashMap<Name, (Option<u128>, TopicSettings)>,
    /// Picks the broker that is asked for what any broker can answer. It moves on when that fails.
    turn: usize,
    denied_topics: Denials,
    denied_broker_config: Denials,
    denied_log_dirs: Denials,
}

impl Surveyor {
    pub fn new(settings: &ClusterSettings, dialer: Arc<Dialer>) -> Self {
        let denials = || Denials::new(settings.poll.interval);
        Self {
            crew: Crew::new(dialer, settings.poll.interval),
            known: HashMap::new(),
            turn: 0,
            denied_topics: denials(),
            denied_broker_config: denials(),
            denied_log_dirs: denials(),
        }
    }

    pub async fn survey(&mut self, topology: Arc<Topology>) -> Survey {
        self.known.retain(|name, _| topology.topic(name).is_some());
        let mut survey = self.read_settings(topology, |_, _| true).await;
        self.read_offsets_retention(&mut survey).await;
        self.read_disks(&mut survey).await;
        self.measure_densities(&mut survey).await;
        survey
    }

    /// Between surveys: the settings of the topics that have none yet, if there are any.
    pub async fn catch_up(&mut self, topology: Arc<Topology>) -> Option<Survey> {
        let mut is_needed = false;
        let survey = self
            .read_settings(topology, |known_id, id| {
                is_needed |= known_id != Some(id);
                known_id != Some(id)
            })
            .await;
        is_needed.then_some(survey)
    }

    async fn read_settings(
        &mut self,
        topology: Arc<Topology>,
        mut is_wanted: impl FnMut(Option<Option<u128>>, Option<u128>) -> bool,
    ) -> Survey {
        self.crew.follow(&topology.brokers);
        let wanted = topology.topics.iter().enumerate().filter(|(_, topic)| {
            self.denied_topics.allows(&topic.name)
                && is_wanted(self.known.get(&topic.name).map(|known| known.0), topic.id)
        });
        let wanted: Vec<_> = wanted.map(|(index, _)| index).collect();
        let share = self
            .any_broker(&topology)
            .filter(|_| !wanted.is_empty())
            .map(|broker| (broker, (topology.clone(), wanted)));
        let mut answers = self.crew.ask(share, configs::of_topics).await;
        self.turn += usize::from(answers.outcome != Outcome::Success);
        let collectors = vec![(Collector::TopicConfigs, self.denied_topics.settle(&mut answers))];
        let settings: Vec<_> = answers.values.into_iter().flat_map(|(_, settings)| settings).collect();
        for &(topic, settings) in &settings {
            self.known.insert(topology.topics[topic].name.clone(), (topology.topics[topic].id, settings));
        }
        Survey { topology, settings, collectors, ..Survey::default() }
    }

    /// Has no collector: without it, Kafka's default is assumed.
    async fn read_offsets_retention(&mut self, survey: &mut Survey) {
        let broker = self.any_broker(&survey.topology).filter(|_| self.denied_broker_config.allows(CLUSTER));
        let mut answers = self.crew.ask(broker.map(|broker| (broker, broker)), configs::offsets_retention).await;
        self.denied_broker_config.settle(&mut answers);
        survey.offsets_retention = answers.values.pop().and_then(|(_, retention)| retention);
    }

    async fn read_disks(&mut self, survey: &mut Survey) {
        let brokers = survey.topology.brokers.iter().filter(|_| self.denied_log_dirs.allows(CLUSTER));
        let shares: Vec<_> = brokers.map(|broker| (broker.id, survey.topology.clone())).collect();
        let mut answers = self.crew.ask(shares, log_dirs::read).await;
        survey.collectors.push((Collector::LogDirs, self.denied_log_dirs.settle(&mut answers)));
        survey.disks = answers.values.into_iter().filter_map(|(broker, dirs)| Some((broker, dirs?))).collect();
    }

    /// Pairs the leaders' sizes with offsets read at the same time: a deletion in between would skew the ratio.
    async fn measure_densities(&mut self, survey: &mut Survey) {
        let topology = &survey.topology;
        let mut sizes = BTreeMap::new();
        for (broker, dirs) in &survey.disks {
            for replica in dirs.iter().flat_map(|dir| &dir.replicas) {
                let topic = &topology.topics[replica.topic];
                if let Some((_, settings)) = self.known.get(&topic.name)
                    && settings.retention.bytes.is_some()
                    && topic.partitions[replica.partition].leader == Some(*broker)
                {
                    sizes.insert((replica.topic, replica.partition), (replica.bytes, settings.tiered));
                }
            }
        }
        let mut read = async |timestamp: fn(bool) -> i64| -> HashMap<_, Offset> {
            let queries = sizes.iter().map(|(&(topic, partition), &(_, tiered))| Query {
                topic,
                partition,
                timestamp: timestamp(tiered),
            });
            let queries: Vec<_> = queries.collect();
            let listed = offsets::list(&mut self.crew, topology, queries.into_iter())
                .await
                .values
                .into_iter()
                .flat_map(|(_, listed)| listed);
            listed.filter_map(|listed| Some(((listed.query.topic, listed.query.partition), listed.offset?))).collect()
        };
        let starts = read(|tiered| if tiered { offsets::EARLIEST_LOCAL } else { offsets::EARLIEST }).await;
        let ends = read(|_| offsets::LATEST).await;
        let densities = sizes.iter().filter_map(|(place, &(bytes, _))| {
            let offsets = Some(ends.get(place)? - starts.get(place)?).filter(|&offsets| offsets > 0 && bytes > 0)?;
            Some(Density { topic: place.0, partition: place.1, bytes_per_offset: bytes as f64 / offsets as f64 })
        });
        survey.densities = densities.collect();
    }

    fn any_broker(&self, topology: &Topology) -> Option<BrokerId> {
        Some(topology.brokers[self.turn.checked_rem(topology.brokers.len())?].id)
    }
}
