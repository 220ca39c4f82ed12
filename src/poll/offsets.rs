//! ListOffsets: where logs start and end.

use std::collections::BTreeMap;
use std::sync::Arc;

use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::{ListOffsetsRequest, TopicName};
use kafka_protocol::protocol::StrBytes;

use super::pool::{Answers, BrokerPool, Job};
use super::problem::{Partial, Problem};
use crate::kafka::Link;
use crate::model::{BrokerId, Offset, Time, Topology};

pub const LATEST: i64 = -1;
pub const EARLIEST: i64 = -2;
pub const EARLIEST_LOCAL: i64 = -4;
/// One handler thread serves a whole request, at about 2 ms for 1,000 partitions.
pub const PARTITIONS_PER_REQUEST: usize = 20_000;
/// The crate's default of 0 would silently give the leader's own end instead of the high watermark.
const CONSUMER: BrokerId = -1;
/// Kafka's debugging replica id, to which followers answer too.
const DEBUGGER: BrokerId = -2;
pub const READ_COMMITTED: i8 = 1;

/// What one broker is asked, with the topology that the indices refer to.
pub type BrokerQueries = (Arc<Topology>, Vec<Query>);

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub topic: usize,
    pub partition: usize,
    pub timestamp: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub query: Query,
    /// Absent if no record matches.
    pub offset: Option<Offset>,
    /// Of the record, when the query was for a time.
    pub timestamp: Time,
}

/// A default value for each partition, by topic.
pub fn table<T: Clone + Default>(topology: &Topology) -> Vec<Vec<T>> {
    topology.topics.iter().map(|topic| vec![T::default(); topic.partitions.len()]).collect()
}

/// A query for every partition, in order. `timestamp` is given the topic's index.
pub fn for_every_partition(topology: &Topology, timestamp: impl Fn(usize) -> i64) -> impl Iterator<Item = Query> {
    topology.topics.iter().enumerate().flat_map(move |(topic, listed)| {
        let timestamp = timestamp(topic);
        (0..listed.partitions.len()).map(move |partition| Query { topic, partition, timestamp })
    })
}

/// Asks each partition's leader. The queries must be sorted by topic and partition, with at most one for each.
pub async fn list(
    pool: &mut BrokerPool,
    topology: &Arc<Topology>,
    queries: impl Iterator<Item = Query>,
    job: fn(&mut Link, BrokerQueries) -> Job<'_, Vec<Listed>>,
) -> Answers<Vec<Listed>> {
    pool.ask(by_leader(topology, queries, |query| (query.topic, query.partition)), job).await
}

/// Groups work on partitions by their leader, in order. One without a leader is left out.
pub fn by_leader<T>(
    topology: &Arc<Topology>,
    work: impl Iterator<Item = T>,
    place: impl Fn(&T) -> (usize, usize),
) -> BTreeMap<BrokerId, (Arc<Topology>, Vec<T>)> {
    let mut by_broker = BTreeMap::new();
    for item in work {
        let (topic, partition) = place(&item);
        if let Some(leader) = topology.topics[topic].partitions[partition].leader {
            by_broker.entry(leader).or_insert_with(|| (topology.clone(), Vec::new())).1.push(item);
        }
    }
    by_broker
}

/// The latest offset is the high watermark.
pub fn as_consumer(link: &mut Link, queries: BrokerQueries) -> Job<'_, Vec<Listed>> {
    Box::pin(list_on_broker(link, queries, CONSUMER, 0))
}

/// The latest offset is the last stable one.
pub fn as_committed_reader(link: &mut Link, queries: BrokerQueries) -> Job<'_, Vec<Listed>> {
    Box::pin(async {
        link.require::<ListOffsetsRequest>(2).await?;
        list_on_broker(link, queries, CONSUMER, READ_COMMITTED).await
    })
}

/// Any replica answers, and the latest offset is the end of its own log.
pub fn of_replicas(link: &mut Link, queries: BrokerQueries) -> Job<'_, Vec<Listed>> {
    Box::pin(list_on_broker(link, queries, DEBUGGER, 0))
}

async fn list_on_broker(
    link: &mut Link,
    (topology, queries): BrokerQueries,
    replica: BrokerId,
    isolation: i8,
) -> Result<Partial<Vec<Listed>>, Problem> {
    let mut answer = Partial { value: Vec::with_capacity(queries.len()), ..Partial::default() };
    for queries in queries.chunks(PARTITIONS_PER_REQUEST) {
        let build = |_| request(&topology, queries).with_replica_id(replica.into()).with_isolation_level(isolation);
        // Brokers nearly always answer in the order asked, which spares the two searches.
        let mut next = 0;
        for listed in &link.send(build).await?.topics {
            let expected = queries.get(next).map(|query| query.topic);
            let expected = expected.filter(|&topic| *topology.topics[topic].name == **listed.name);
            let Some(topic) = expected.or_else(|| topology.topic_index(&listed.name)) else { continue };
            for entry in &listed.partitions {
                let (key, place) =
                    ((topic, entry.partition_index as usize), |query: &Query| (query.topic, query.partition));
                let expected = queries.get(next).is_some_and(|query| place(query) == key).then_some(next);
                let Some(asked) = expected.or_else(|| queries.binary_search_by_key(&key, place).ok()) else { continue };
                next = asked + 1;
                if answer.accepts("ListOffsets", entry.error_code, &listed.name) {
                    let offset = Some(entry.offset).filter(|&offset| offset >= 0);
                    answer.value.push(Listed { query: queries[asked], offset, timestamp: Time(entry.timestamp) });
                }
            }
        }
    }
    Ok(answer)
}

fn request(topology: &Topology, queries: &[Query]) -> ListOffsetsRequest {
    let topics = queries.chunk_by(|a, b| a.topic == b.topic).map(|queries| {
        let topic = &topology.topics[queries[0].topic];
        let partitions = queries.iter().map(|query| {
            ListOffsetsPartition::default()
                .with_partition_index(query.partition as i32)
                .with_timestamp(query.timestamp)
                // With the epoch, a deposed leader gives an error rather than an old offset.
                .with_current_leader_epoch(topic.partitions[query.partition].leader_epoch.unwrap_or(-1))
        });
        ListOffsetsTopic::default().with_name(topic_name(&topic.name)).with_partitions(partitions.collect())
    });
    ListOffsetsRequest::default().with_topics(topics.collect())
}

pub fn topic_name(name: &str) -> TopicName {
    TopicName(StrBytes::from_string(name.to_owned()))
}
