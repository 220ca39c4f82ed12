//! One poll of offsets and groups, in the order that `Observation` promises.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::crew::Crew;
use super::{Poller, groups, offsets};
use crate::config::ClusterSettings;
use crate::kafka::Dialer;
use crate::model::{Collector, Finding, LogOffsets, Observation, ObservedGroup, Offset, Outcome, Topology};

const MIN_PATIENCE: Duration = Duration::from_secs(1);

pub struct OffsetPoller {
    settings: Arc<ClusterSettings>,
    crew: Crew,
}

impl Poller for OffsetPoller {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        let began = Instant::now();
        self.crew.follow(&topology.brokers);
        let mut seen = Observation { logs: offsets::table(&topology), topology, ..Observation::default() };

        let mut logs_outcome = self.read_logs(&mut seen, offsets::EARLIEST, |log| &mut log.start).await;
        let groups_outcome = self.read_groups(&mut seen).await;
        logs_outcome.merge(self.read_logs(&mut seen, offsets::LATEST, |log| &mut log.end).await);

        seen.collectors =
            vec![(Collector::Groups, groups_outcome.required()), (Collector::Offsets, logs_outcome.required())];
        seen.duration = began.elapsed();
        Some(Finding::Offsets(seen))
    }
}

impl OffsetPoller {
    pub fn new(settings: Arc<ClusterSettings>, dialer: Arc<Dialer>) -> Self {
        // Short enough that a poll which meets a frozen broker still ends within its interval.
        let patience = MIN_PATIENCE.max(settings.poll.interval / 3);
        Self { settings, crew: Crew::new(dialer, patience) }
    }

    async fn read_logs(
        &mut self,
        seen: &mut Observation,
        timestamp: i64,
        field: fn(&mut LogOffsets) -> &mut Option<Offset>,
    ) -> Outcome {
        let queries = offsets::everywhere(&seen.topology, move |_| timestamp);
        let answers = offsets::list(&mut self.crew, &seen.topology, queries, offsets::as_consumer).await;
        for listed in answers.values.into_iter().flat_map(|(_, listed)| listed) {
            *field(&mut seen.logs[listed.query.topic][listed.query.partition]) = listed.offset;
        }
        answers.outcome
    }

    async fn read_groups(&mut self, seen: &mut Observation) -> Outcome {
        let topology = &seen.topology;
        let share = |broker| groups::Share { broker, settings: self.settings.clone(), topology: topology.clone() };
        let shares: Vec<_> = topology.brokers.iter().map(|broker| (broker.id, share(broker.id))).collect();
        let mut answers = self.crew.ask(shares, groups::read).await;
        for (broker, listing) in answers.values {
            seen.listed_by.extend(listing.complete.then_some(broker));
            seen.groups.extend(listing.groups);
        }
        if topology.coordinators.contains(&None) {
            // Its groups vanish from every listing without an error.
            answers.outcome.merge(Outcome::Failed("a partition of __consumer_offsets has no leader".to_owned()));
        }

        // Two brokers can list one group while it moves. Believe the one that has its commits, then its owner.
        let doubt = |group: &ObservedGroup| {
            (group.commits.is_none(), topology.coordinator_of(&group.name) != Some(group.coordinator))
        };
        seen.groups.sort_by(|a, b| a.name.cmp(&b.name).then_with(|| doubt(a).cmp(&doubt(b))));
        seen.groups.dedup_by(|a, b| a.name == b.name);
        answers.outcome
    }
}
