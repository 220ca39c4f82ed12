//! Brokers and replicas.

mod census;
mod isr;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::census::Census;
use self::isr::IsrWatch;
use super::context::Context;
use super::latch::Latches;
use crate::model::{
    Broker, BrokerId, BrokerReport, ClusterCondition, ClusterVerdict, Detail, IsrCounters, Report, Severity, Subject,
    Topology,
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Cluster {
    brokers: BTreeMap<BrokerId, BrokerHistory>,
    #[serde(skip)]
    isr: IsrWatch,
    /// Absent while the cluster is unreachable.
    #[serde(skip)]
    census: Option<Census>,
    latches: Latches<(ClusterCondition, Subject)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct BrokerHistory {
    registration: Option<Broker>,
    up: bool,
    isr_changes: IsrCounters,
}

impl Cluster {
    pub fn handle_topology(&mut self, topology: Arc<Topology>, context: &mut Context<'_>) {
        self.follow_brokers(&topology, context);
        for change in self.isr.compare(&topology) {
            for (id, history) in &mut self.brokers {
                change.count(*id, &mut history.isr_changes);
            }
            context.emit(change.into_event());
        }
        let census = Census::take(&topology, &self.isr);

        self.observe(ClusterCondition::ClusterUnreachable, Subject::Cluster, false, context);
        let offline = census.topics.iter().any(|topic| topic.offline > 0);
        self.observe(ClusterCondition::PartitionsOffline, Subject::Cluster, offline, context);
        for (&id, status) in &census.brokers {
            self.observe(ClusterCondition::BrokerDown, Subject::Broker(id), !status.up, context);
            let behind = status.out_of_sync_replicas > 0;
            self.observe(ClusterCondition::PartitionsUnderReplicated, Subject::Broker(id), behind, context);
        }
        self.latches.retain(|(_, subject)| !matches!(subject, Subject::Broker(id) if !census.brokers.contains_key(id)));
        self.census = Some(census);
    }

    pub fn handle_unreachable(&mut self, context: &Context<'_>) {
        self.census = None;
        self.observe(ClusterCondition::ClusterUnreachable, Subject::Cluster, true, context);
    }

    /// Whether a verdict was reached or lifted since the last call.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.latches.changed)
    }

    pub fn report(&self, report: &mut Report) {
        let broker = |(&id, history): (&BrokerId, &BrokerHistory)| BrokerReport {
            id,
            registration: history.registration.clone(),
            status: self.census.as_ref().and_then(|census| census.brokers.get(&id).copied()),
            isr_changes: history.isr_changes,
        };
        report.brokers = self.brokers.iter().map(broker).collect();
        report.topics = self.census.as_ref().map(|census| census.topics.clone()).unwrap_or_default();
        let verdicts = self.latches.verdicts();
        report.verdicts = verdicts
            .map(|((condition, subject), since)| ClusterVerdict {
                condition: *condition,
                subject: subject.clone(),
                since,
            })
            .collect();
    }

    fn observe(&mut self, condition: ClusterCondition, subject: Subject, present: bool, context: &Context<'_>) {
        let policy = &context.settings.cluster_policy;
        let hold = if condition.severity() == Severity::Critical { policy.hold_critical } else { policy.hold };
        self.latches.observe((condition, subject), Some(present), hold, context.now);
    }

    fn follow_brokers(&mut self, topology: &Topology, context: &mut Context<'_>) {
        let first_view = self.brokers.is_empty();
        for id in topology.brokers.iter().map(|broker| broker.id).chain(topology.replica_holders.iter().copied()) {
            let up = first_view && topology.broker(id).is_some();
            self.brokers.entry(id).or_insert(BrokerHistory { up, ..BrokerHistory::default() });
        }
        self.brokers.retain(|&broker, history| {
            let registration = topology.broker(broker);
            match (history.up, registration.is_some()) {
                (true, false) => context.emit(Detail::BrokerDown { broker }),
                (false, true) => context.emit(Detail::BrokerUp { broker }),
                _ => {}
            }
            history.up = registration.is_some();
            history.registration = registration.cloned().or(history.registration.take());
            // A broker that left with no replicas was retired, not lost.
            history.up || topology.replica_holders.contains(&broker)
        });
    }
}
