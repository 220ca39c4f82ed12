//! One poll of offsets and groups, in the order that `Observation` promises.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::committed_topics::CommittedTopics;
use super::denials::Denials;
use super::listing::{GroupQuery, ShareBacklog};
use super::pool::BrokerPool;
use super::shares::Positions;
use super::{Poller, groups, offsets};
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{
    BrokerId, Collector, Finding, LogOffsets, Name, Observation, ObservedGroup, Offset, Outcome, Topology,
};

const MIN_PATIENCE: Duration = Duration::from_secs(1);

pub struct OffsetPoller {
    settings: Arc<ClusterSettings>,
    pool: BrokerPool,
    denied: Denials,
    committed_topics: Arc<CommittedTopics>,
    share_positions: Positions,
}

impl Poller for OffsetPoller {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        let began = Instant::now();
        self.pool.update_brokers(&topology);
        let mut seen = Observation { logs: offsets::table(&topology), topology, ..Observation::default() };

        let mut logs_outcome =
            self.read_logs(&mut seen, offsets::EARLIEST, |_, start| LogOffsets::new(start, None)).await;
        let backlogs = self.read_groups(&mut seen).await;
        logs_outcome
            .merge(self.read_logs(&mut seen, offsets::LATEST, |log, end| LogOffsets::new(log.start(), end)).await);

        seen.collectors.push((Collector::Offsets, logs_outcome.required()));
        self.share_positions.fill_in(&mut seen, backlogs);
        if !seen.listed_by.is_empty() && seen.listed_by.len() == seen.topology.brokers.len() {
            let exists = |name: &Name| seen.groups.binary_search_by(|group| group.name.cmp(name)).is_ok();
            self.committed_topics.keep(exists);
            self.share_positions.keep(exists);
        }
        seen.duration = began.elapsed();
        Some(Finding::Offsets(seen))
    }

    /// While leaders move, what failed is soon readable again.
    fn wants_second_try(&self, finding: &Finding) -> bool {
        let has_failed = |(_, outcome): &(_, Outcome)| matches!(outcome, Outcome::Failed(_));
        matches!(finding, Finding::Offsets(seen) if seen.collectors.iter().any(has_failed))
    }
}

impl OffsetPoller {
    pub fn new(settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        // Short enough that a poll which meets a frozen broker still ends within its interval.
        let patience = MIN_PATIENCE.max(settings.poll.interval / 3);
        let (pool, denied) = (BrokerPool::new(dialer, patience), Denials::new(&settings, Collector::Groups));
        Self { settings, pool, denied, committed_topics: Arc::default(), share_positions: Positions::default() }
    }

    async fn read_logs(
        &mut self,
        seen: &mut Observation,
        timestamp: i64,
        update: fn(LogOffsets, Option<Offset>) -> LogOffsets,
    ) -> Outcome {
        let queries = offsets::for_every_partition(&seen.topology, move |_| timestamp);
        let answers = offsets::list(&mut self.pool, &seen.topology, queries, offsets::as_consumer).await;
        for listed in answers.values.into_iter().flat_map(|(_, listed)| listed) {
            let log = &mut seen.logs[listed.query.topic][listed.query.partition];
            *log = update(*log, listed.offset);
        }
        answers.outcome
    }

    /// Leaves the outcomes of its two collectors in `seen`.
    async fn read_groups(&mut self, seen: &mut Observation) -> Vec<ShareBacklog> {
        let topology = &seen.topology;
        let (settings, denied, committed_topics) =
            (self.settings.clone(), self.denied.current(), self.committed_topics.clone());
        let query = Arc::new(GroupQuery { settings, topology: topology.clone(), denied, committed_topics });
        let work: Vec<_> = topology.brokers.iter().map(|broker| (broker.id, (broker.id, query.clone()))).collect();
        let mut answers = self.pool.ask(work, groups::read).await;
        let (mut outcome, mut backlogs, mut hidden) = (self.denied.record(&mut answers), Vec::new(), None);
        let is_silent = |id: &BrokerId| answers.values.iter().all(|(broker, _)| broker != id);
        seen.unanswering = topology.brokers.iter().map(|broker| broker.id).filter(is_silent).collect();
        for (broker, listing) in answers.values {
            seen.listed_by.extend(listing.complete.then_some(broker));
            seen.groups.extend(listing.groups);
            backlogs.extend(listing.share_backlogs);
            hidden = hidden.or(listing.hidden_topic);
        }

        // Two brokers can list one group. Believe the one that has its commits, then its owner.
        let doubt = |group: &ObservedGroup| {
            (group.commits.is_none(), topology.coordinator_of(&group.name) != Some(group.coordinator))
        };
        seen.groups.sort_by(|a, b| a.name.cmp(&b.name).then_with(|| doubt(a).cmp(&doubt(b))));
        seen.groups.dedup_by(|a, b| a.name == b.name);
        if topology.coordinators.contains(&None) {
            // Its groups vanish from every listing without an error.
            outcome.merge(Outcome::Failed("a partition of __consumer_offsets has no leader".to_owned()));
        } else if let Some(group) =
            seen.groups.iter().find(|group| group.commits.is_none() && outcome == Outcome::Success)
        {
            outcome = Outcome::Failed(format!("no broker answers for the group {}", group.name));
        }

        // A topic without Describe is left out of every answer in silence, and only a group's assignment reveals it.
        let topics = match hidden {
            Some((group, topic)) => Outcome::Denied(format!(
                "the group {group} is assigned the topic {topic}, which is hidden: it needs the ACL Describe on that topic, \
                 unless it has just been created or deleted"
            )),
            None if topology.replica_holders.is_empty() && !seen.groups.is_empty() => Outcome::Denied(
                "there are groups, but every topic is hidden: it needs the ACL Describe on the topics".into(),
            ),
            None => Outcome::Success,
        };
        seen.collectors = vec![(Collector::Groups, outcome.required()), (Collector::Topics, topics)];
        backlogs
    }
}
