//! Families about a broker.

use super::family::Scope::Broker;
use super::family::{Family, family};
use super::text::Text;
use crate::model::BrokerReport;

pub const FAMILIES: &[Family] = &[
    family(
        "broker_up",
        "1 if the cluster lists the broker as live. One that holds replicas stays here, at 0, while it is down.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.up))),
    ),
    family("broker_info", "Always 1. Adds `address` and `rack`.", Broker(info)),
    family(
        "broker_leader_partitions",
        "Partitions that the broker leads.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.leader_partitions))),
    ),
    family(
        "broker_replicas",
        "Replicas that the broker holds.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.replicas))),
    ),
    family(
        "broker_follower_isr_shrinks_total",
        "Times that one of the broker's replicas was seen to leave an ISR.",
        Broker(|broker, text| text.sample(broker.isr_changes.follower_shrinks)),
    ),
    family(
        "broker_follower_isr_expands_total",
        "Times that one of the broker's replicas was seen to rejoin an ISR.",
        Broker(|broker, text| text.sample(broker.isr_changes.follower_expands)),
    ),
    family(
        "broker_leader_isr_shrinks_total",
        "Replicas seen to leave the ISR of a partition that the broker leads.",
        Broker(|broker, text| text.sample(broker.isr_changes.leader_shrinks)),
    ),
    family(
        "broker_leader_isr_expands_total",
        "Replicas seen to rejoin the ISR of a partition that the broker leads.",
        Broker(|broker, text| text.sample(broker.isr_changes.leader_expands)),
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
];

fn info(broker: &BrokerReport, text: &mut Text<'_>) {
    if let Some(registration) = &broker.registration {
        text.with("address", &registration.address.to_string(), |text| {
            text.with("rack", registration.rack.as_deref().unwrap_or_default(), |text| text.sample(1));
        });
    }
}
