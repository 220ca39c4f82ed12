//! Which brokers there are, and each one's totals.

use std::collections::BTreeMap;

use super::counts::ReplicaCounts;
use crate::analysis::context::Context;
use crate::model::{Address, Broker, BrokerId, BrokerReport, BrokerTotals, Detail, Time, Topology};
use crate::stored;

#[derive(Debug, Default)]
pub struct KnownBrokers {
    brokers: BTreeMap<BrokerId, Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    registration: Option<Broker>,
    up: bool,
    totals: BrokerTotals,
    out_of_sync_since: Option<Time>,
}

impl KnownBrokers {
    pub fn follow(&mut self, topology: &Topology, counts: &ReplicaCounts, context: &mut Context<'_>) {
        let first_view = self.brokers.is_empty();
        for (&id, status) in &counts.brokers {
            self.brokers.entry(id).or_insert(Entry { up: first_view && status.up, ..Entry::default() });
        }
        self.brokers.retain(|&broker, entry| {
            let registration = topology.broker(broker);
            match (entry.up, registration.is_some()) {
                (true, false) => context.emit(Detail::BrokerDown { broker }),
                (false, true) => context.emit(Detail::BrokerUp { broker }),
                _ => {}
            }
            entry.up = registration.is_some();
            entry.registration = registration.cloned().or(entry.registration.take());
            // A broker that left with no replicas was retired, not lost.
            let Some(status) = counts.brokers.get(&broker) else { return false };
            entry.out_of_sync_since =
                (status.out_of_sync_replicas > 0).then(|| entry.out_of_sync_since.unwrap_or(context.now));
            true
        });
    }

    pub fn totals(&mut self, broker: BrokerId) -> &mut BrokerTotals {
        &mut self.brokers.entry(broker).or_default().totals
    }

    pub fn reports(&self, counts: Option<&ReplicaCounts>, now: Time) -> impl Iterator<Item = BrokerReport> {
        self.brokers.iter().map(move |(&id, entry)| BrokerReport {
            id,
            registration: entry.registration.clone(),
            status: counts.and_then(|counts| counts.brokers.get(&id).copied()),
            totals: entry.totals,
            out_of_sync_for: counts.map(|_| now - entry.out_of_sync_since.unwrap_or(now)),
            ..BrokerReport::default()
        })
    }

    pub fn save(&self) -> Vec<stored::Broker> {
        let registration =
            |Broker { address: Address { host, port }, rack, .. }| stored::Registration { host, port, rack };
        let broker = |(&id, entry): (_, &Entry)| stored::Broker {
            id,
            registration: entry.registration.clone().map(registration),
            up: entry.up,
            follower_shrinks: entry.totals.follower_shrinks,
            follower_expands: entry.totals.follower_expands,
            leader_shrinks: entry.totals.leader_shrinks,
            leader_expands: entry.totals.leader_expands,
            leader_changes: entry.totals.leader_changes,
            written: entry.totals.written.into(),
            out_of_sync_since: entry.out_of_sync_since,
        };
        self.brokers.iter().map(broker).collect()
    }

    pub fn restore(stored: Vec<stored::Broker>) -> Self {
        let entry = |stored: stored::Broker| {
            let stored::Broker { id, up, out_of_sync_since, .. } = stored;
            let registration = stored.registration.map(|stored::Registration { host, port, rack }| Broker {
                id,
                address: Address { host, port },
                rack,
            });
            let totals = BrokerTotals {
                follower_shrinks: stored.follower_shrinks,
                follower_expands: stored.follower_expands,
                leader_shrinks: stored.leader_shrinks,
                leader_expands: stored.leader_expands,
                leader_changes: stored.leader_changes,
                written: stored.written.into(),
            };
            (id, Entry { registration, up, totals, out_of_sync_since })
        };
        Self { brokers: stored.into_iter().map(entry).collect() }
    }
}
