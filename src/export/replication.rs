//! Families about ISRs, elections and reassignments.

use super::family::Scope::{Broker, Cluster};
use super::family::{Family, Scrape, family};
use super::text::Text;
use crate::model::BrokerReport;

pub const FAMILIES: &[Family] = &[
    family(
        "broker_isr_suspect",
        "1 for a broker that explains replicas being out of sync, or that is flapping. Adds its `role`: `follower` or `leader`.",
        Broker(suspect),
    ),
    family(
        "broker_isr_recent_dips",
        "Separate losses of sync within `flapping.within` for which the broker is the suspect.",
        Broker(|broker, text| text.sample(broker.status.map(|_| broker.recent_dips))),
    ),
    family(
        "broker_follower_isr_shrinks_total",
        "Times that one of the broker's replicas was seen to leave an ISR.",
        Broker(|broker, text| text.sample(broker.totals.follower_shrinks)),
    ),
    family(
        "broker_follower_isr_expands_total",
        "Times that one of the broker's replicas was seen to rejoin an ISR.",
        Broker(|broker, text| text.sample(broker.totals.follower_expands)),
    ),
    family(
        "broker_leader_isr_shrinks_total",
        "Replicas seen to leave the ISR of a partition that the broker leads.",
        Broker(|broker, text| text.sample(broker.totals.leader_shrinks)),
    ),
    family(
        "broker_leader_isr_expands_total",
        "Replicas seen to rejoin the ISR of a partition that the broker leads.",
        Broker(|broker, text| text.sample(broker.totals.leader_expands)),
    ),
    family(
        "broker_out_of_sync_replicas",
        "The broker's replicas that are outside their ISR.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.out_of_sync_replicas))),
    ),
    family(
        "broker_under_replicated_partitions",
        "Partitions that the broker leads with a follower outside the ISR.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.under_replicated_partitions))),
    ),
    family(
        "broker_out_of_sync_seconds",
        "How long the broker has had a replica outside its ISR, without a break.",
        Broker(|broker, text| text.sample(broker.out_of_sync_for)),
    ),
    family(
        "broker_follower_lag_offsets",
        "How many of their leaders' offsets its replicas outside the ISR lack.",
        Broker(|broker, text| text.sample(broker.follower_lag)),
    ),
    family(
        "unclean_elections_total",
        "Changes of leader that provably lost acknowledged records.",
        Cluster(|scrape, text| text.sample(scrape.report.unclean.elections)),
    ),
    family(
        "unclean_lost_offsets_total",
        "A lower bound on the offsets that they lost.",
        Cluster(|scrape, text| text.sample(scrape.report.unclean.lost)),
    ),
    family(
        "unclean_recent_lost_offsets",
        "The same by `topic`, present for an hour after one.",
        Cluster(recently_lost),
    ),
    family(
        "reassigning_partitions",
        "Partitions with a new replica that has yet to join the ISR.",
        Cluster(|scrape, text| text.sample(scrape.report.reassignments.map(|moves| moves.partitions))),
    ),
    family(
        "reassignment_remaining_bytes",
        "What those replicas have yet to copy.",
        Cluster(|scrape, text| text.sample(scrape.report.reassignments.and_then(|moves| moves.remaining_bytes))),
    ),
    family(
        "reassignment_remaining_seconds",
        "How long that takes, at the rate at which it has been falling. `+Inf` while it does not fall.",
        Cluster(|scrape, text| text.sample(scrape.report.reassignments.and_then(|moves| moves.remaining_seconds))),
    ),
];

fn suspect(broker: &BrokerReport, text: &mut Text<'_>) {
    if let Some(role) = broker.suspect {
        text.with("role", role.name(), |text| text.sample(1));
    }
}

fn recently_lost(scrape: &Scrape<'_>, text: &mut Text<'_>) {
    for (topic, lost) in &scrape.report.unclean.recently_lost {
        text.with("topic", topic, |text| text.sample(*lost));
    }
}
