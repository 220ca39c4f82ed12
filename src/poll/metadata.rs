//! Metadata: which brokers, topics and replicas there are.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use kafka_protocol::messages::metadata_response::{MetadataResponsePartition, MetadataResponseTopic};
use kafka_protocol::messages::{MetadataRequest, MetadataResponse};
use tokio::time::{Instant, timeout};

use super::problem::Problem;
use crate::config::ClusterSettings;
use crate::kafka::{Deferred, Dialer, Link, Undecoded};
use crate::model::{Address, Broker, Partition, Topic, Topology};

const OFFSETS_TOPIC: &str = "__consumer_offsets";
/// How long a broker may take before the next one is asked as well.
const MIN_HEAD_START: Duration = Duration::from_secs(1);

type Answer = Undecoded<MetadataRequest>;

/// Stays with one broker while it answers, since a switch can fake an ISR change. Otherwise it tries the other
/// brokers, and then the bootstrap list.
pub struct MetadataPoller {
    settings: Arc<ClusterSettings>,
    dialer: Arc<Dialer>,
    source: Option<Link>,
    /// How long the last few answers took.
    durations: [Duration; 5],
    last: Arc<Topology>,
    /// Of what `last` was made from. A quiet cluster gives the same bytes every time.
    digest: Option<u64>,
}

impl MetadataPoller {
    pub fn new(settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        Self { settings, dialer, source: None, durations: Default::default(), last: Arc::default(), digest: None }
    }

    /// Fails, with the first cause, only when no address gave a topology. Those that are `stale` are asked last.
    pub async fn poll(&mut self, stale: &[Address]) -> Result<Arc<Topology>, String> {
        let mut waiting = self.candidates(stale).into_iter();
        let mut asked = FuturesUnordered::new();
        let mut cause = None;
        let head_start = MIN_HEAD_START.max(self.durations[0] * 3);
        loop {
            asked.extend(waiting.next().map(ask));
            let Ok(answer) = timeout(head_start, asked.next()).await else { continue };
            let Some((link, result, began)) = answer else {
                return Err(cause.unwrap_or_default());
            };
            match self.accept(result, link.address()) {
                Ok(()) => {
                    self.durations.rotate_right(1);
                    self.durations[0] = began.elapsed();
                    self.source = Some(link);
                    return Ok(self.last.clone());
                }
                Err(problem) => cause = cause.or(Some(problem)),
            }
        }
    }

    /// What an answer costs when nothing is wrong. A broker that is slow for a moment must not slow the polling.
    pub fn usual_duration(&self) -> Duration {
        self.durations.into_iter().min().unwrap_or_default()
    }

    fn candidates(&mut self, stale: &[Address]) -> Vec<Link> {
        let mut links = Vec::from_iter(self.source.take());
        for address in self.last.brokers.iter().map(|broker| &broker.address).chain(&self.settings.bootstrap) {
            if links.iter().all(|link| link.address() != address) {
                links.push(Link::new(address.clone(), self.dialer.clone()));
            }
        }
        // The source may be a stale broker behind a bootstrap address, and only moving to a broker's own rules that out.
        let is_doubtful = |address: &Address| {
            stale.contains(address)
                || (!stale.is_empty() && self.last.brokers.iter().all(|broker| broker.address != *address))
        };
        links.sort_by_key(|link| is_doubtful(link.address()));
        links
    }

    fn accept(&mut self, result: Result<Answer, Problem>, address: &Address) -> Result<(), String> {
        let is_bootstrap = self.settings.bootstrap.contains(address);
        let explain = |problem: Problem| problem.explain(address, &self.dialer, !is_bootstrap);
        let answer = result.map_err(explain)?;
        let digest = Some(answer.digest());
        if self.digest == digest && self.last.source.as_ref() == Some(address) {
            return Ok(());
        }
        let response = answer.decode().map_err(Problem::from).map_err(explain)?;
        Problem::check("Metadata", response.error_code).map_err(explain)?;
        if response.brokers.is_empty() {
            return Err(format!("{address}: it knows of no broker yet"));
        }
        // Only the user's own addresses may lead to another cluster: a broker's old address can go to anyone.
        let known_id = self.last.cluster_id.as_deref();
        if known_id.is_some() && response.cluster_id.as_deref() != known_id && !is_bootstrap {
            return Err(format!("{address}: it now belongs to another cluster"));
        }
        self.digest = digest;
        self.last = Arc::new(topology(&response, address, &self.settings, &self.last));
        Ok(())
    }
}

async fn ask(mut link: Link) -> (Link, Result<Answer, Problem>, Instant) {
    let began = Instant::now();
    // Naming a topic can create it, whatever the request says on an old broker. Asking for all never does.
    let result = link.send(|_| Deferred(MetadataRequest::default().with_topics(None))).await;
    (link, result.map_err(Problem::from), began)
}

fn topology(response: &MetadataResponse, source: &Address, settings: &ClusterSettings, last: &Topology) -> Topology {
    let mut brokers: Vec<_> = (response.brokers.iter())
        .filter_map(|broker| {
            let address = Address { host: broker.host.to_string(), port: broker.port.try_into().ok()? };
            Some(Broker { id: broker.node_id.0, address, rack: broker.rack.as_ref().map(ToString::to_string) })
        })
        .collect();
    brokers.sort_by_key(|broker| broker.id);
    brokers.dedup_by_key(|broker| broker.id);

    let (mut topics, mut coordinators, mut replica_holders) = (Vec::new(), Vec::new(), BTreeSet::new());
    for listed in &response.topics {
        let Some(name) = listed.name.as_ref().map(|name| name.as_str()) else { continue };
        replica_holders.extend(listed.partitions.iter().flat_map(|p| &p.replica_nodes).map(|replica| replica.0));
        if name == OFFSETS_TOPIC {
            coordinators = partitions(listed).iter().map(|partition| partition.leader).collect();
        }
        if settings.watches_topic(name) {
            topics.extend(topic(name, listed, last.topic(name)));
        }
    }
    topics.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    topics.dedup_by(|a, b| a.name == b.name);

    let cluster_id = response.cluster_id.as_ref().map(ToString::to_string);
    let controller = Some(response.controller_id.0).filter(|&id| id >= 0);
    Topology { cluster_id, source: Some(source.clone()), brokers, controller, replica_holders, topics, coordinators }
}

fn topic(name: &str, listed: &MetadataResponseTopic, last: Option<&Arc<Topic>>) -> Option<Arc<Topic>> {
    if listed.partitions.is_empty() {
        // Listed with an error, so it is not gone.
        return last.cloned();
    }
    let topic = Topic {
        name: last.map_or_else(|| name.into(), |last| last.name.clone()),
        id: Some(listed.topic_id.as_u128()).filter(|&id| id != 0),
        partitions: partitions(listed),
    };
    Some(last.filter(|last| ***last == topic).cloned().unwrap_or_else(|| Arc::new(topic)))
}

fn partitions(listed: &MetadataResponseTopic) -> Vec<Partition> {
    let mut partitions = vec![Partition::default(); listed.partitions.len()];
    for entry in &listed.partitions {
        if let Some(slot) = partitions.get_mut(entry.partition_index as usize) {
            *slot = partition(entry);
        }
    }
    partitions
}

fn partition(entry: &MetadataResponsePartition) -> Partition {
    Partition {
        leader: Some(entry.leader_id.0).filter(|&id| id >= 0),
        leader_epoch: Some(entry.leader_epoch).filter(|&epoch| epoch >= 0),
        replicas: entry.replica_nodes.iter().map(|id| id.0).collect(),
        isr: entry.isr_nodes.iter().map(|id| id.0).collect(),
    }
}
