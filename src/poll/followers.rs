//! How far the replicas outside the ISR trail their leaders. On a healthy cluster it asks nothing.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Poller;
use super::offsets::{self, BrokerQueries, LATEST, Query};
use super::pool::BrokerPool;
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{BrokerId, Collector, Finding, Reading, Readings, Topology};

pub struct FollowerPoller {
    pool: BrokerPool,
}

impl FollowerPoller {
    pub fn new(settings: &ClusterSettings, dialer: Arc<Dialer>) -> Self {
        Self { pool: BrokerPool::new(dialer, settings.poll.interval) }
    }
}

impl Poller for FollowerPoller {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        self.pool.update_brokers(&topology);
        let (mut troubled, mut work) = (Vec::new(), BTreeMap::<BrokerId, BrokerQueries>::new());
        for query in offsets::for_every_partition(&topology, |_| LATEST) {
            let partition = &topology.topics[query.topic].partitions[query.partition];
            let is_live = |&broker: &BrokerId| partition.leader.is_some() && topology.broker(broker).is_some();
            for follower in partition.outsiders().filter(is_live) {
                work.entry(follower).or_insert_with(|| (topology.clone(), Vec::new())).1.push(query);
            }
            troubled.extend(partition.outsiders().find(is_live).map(|_| query));
        }
        let asked: BTreeMap<_, _> = work.iter().map(|(&broker, (_, queries))| (broker, queries.len())).collect();

        // The leaders first, so that what a follower lacks was truly written before it was asked.
        let mut leaders = offsets::list(&mut self.pool, &topology, troubled.into_iter(), offsets::of_replicas).await;
        let followers = self.pool.ask(work, offsets::of_replicas).await;
        leaders.outcome.merge(followers.outcome);

        let place = |query: Query| (query.topic, query.partition);
        let listed = leaders.values.iter().flat_map(|(_, listed)| listed);
        let ends: HashMap<_, _> = listed.filter_map(|listed| Some((place(listed.query), listed.offset?))).collect();
        let lags = followers.values.iter().filter(|(broker, listed)| listed.len() == asked[broker]);
        let lags = lags.filter_map(|(broker, listed)| {
            let total = listed.iter().try_fold(0u64, |total, listed| {
                let lag = ends.get(&place(listed.query))? - listed.offset?;
                Some(total.saturating_add(lag.max(0) as u64))
            });
            Some((*broker, total?))
        });
        let readings = vec![Reading::FollowerLag(lags.collect())];
        let collectors = vec![(Collector::FollowerOffsets, leaders.outcome)];
        Some(Finding::Readings(Readings { topology, readings, collectors }))
    }
}
