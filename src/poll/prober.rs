//! ApiVersions as a probe: it waits in the broker's request queue like any request, and then costs nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::task::JoinSet;
use tokio::time::Instant;

use super::Poller;
use crate::kafka::{Dialer, Error, Link, greeting};
use crate::model::{Address, BrokerId, Finding, Probe, Reading, Readings, Topology};

/// Each poll probes every broker with no probe in flight, and gives the answers that have come since the last.
pub struct Prober {
    dialer: Arc<Dialer>,
    /// The link is absent while a probe is in flight.
    brokers: BTreeMap<BrokerId, (Address, Option<Link>)>,
    in_flight: JoinSet<(BrokerId, Link, Option<Probe>)>,
}

impl Prober {
    pub fn new(dialer: Arc<Dialer>) -> Self {
        Self { dialer, brokers: BTreeMap::new(), in_flight: JoinSet::new() }
    }

    /// A broker that was fenced but holds replicas is still probed: it may be alive, with its metadata stuck.
    fn update_brokers(&mut self, topology: &Topology) {
        self.brokers.retain(|id, (address, _)| match topology.broker(*id) {
            Some(broker) => broker.address == *address,
            None => topology.replica_holders.contains(id),
        });
        for broker in &topology.brokers {
            let link = || Some(Link::new(broker.address.clone(), self.dialer.clone()));
            self.brokers.entry(broker.id).or_insert_with(|| (broker.address.clone(), link()));
        }
    }
}

impl Poller for Prober {
    async fn poll(&mut self, topology: Arc<Topology>) -> Option<Finding> {
        self.update_brokers(&topology);
        let mut readings = Vec::new();
        while let Some(Ok((broker, link, probe))) = self.in_flight.try_join_next() {
            if let Some((_, idle)) = self.brokers.get_mut(&broker).filter(|(address, _)| address == link.address()) {
                *idle = Some(link);
                readings.extend(probe.map(Reading::Probe));
            }
        }
        for (&broker, (_, idle)) in &mut self.brokers {
            if let Some(link) = idle.take() {
                self.in_flight.spawn(probe(broker, link));
            }
        }
        (!readings.is_empty()).then(|| Finding::Readings(Readings { topology, readings, collectors: Vec::new() }))
    }
}

async fn probe(broker: BrokerId, mut link: Link) -> (BrokerId, Link, Option<Probe>) {
    let began = Instant::now();
    let measured = match link.send(greeting).await {
        Ok(response) => link.last_delay().map(|delay| (delay, Some(response.finalized_features_epoch))),
        // A link that is backing off repeats its last error at once.
        Err(Error::Timeout { after, .. }) if began.elapsed() >= after => Some((after, None)),
        Err(_) => None,
    };
    let probe =
        measured.map(|(delay, epoch)| Probe { broker, delay, metadata_offset: epoch.filter(|&epoch| epoch >= 0) });
    (broker, link, probe)
}
