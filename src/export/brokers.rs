//! Families about a broker's load and disks.

use super::family::Scope::{Broker, Disk};
use super::family::{Family, family, histogram};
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
        "broker_non_preferred_leader_partitions",
        "Partitions that the broker leads although it is not their first replica.",
        Broker(|broker, text| text.sample(broker.status.map(|status| status.non_preferred))),
    ),
    family(
        "broker_leader_skew_ratio",
        "How many more partitions it leads than the mean live broker, as a share of that mean.",
        Broker(|broker, text| text.sample(broker.status.and_then(|status| status.leader_skew))),
    ),
    family(
        "broker_replica_skew_ratio",
        "The same for the replicas that it holds.",
        Broker(|broker, text| text.sample(broker.status.and_then(|status| status.replica_skew))),
    ),
    family(
        "broker_leader_changes_total",
        "Times that the broker was seen to become the leader of a partition.",
        Broker(|broker, text| text.sample(broker.totals.leader_changes)),
    ),
    family(
        "broker_produced_offsets_total",
        "Offsets by which the partitions that it leads have grown.",
        Broker(|broker, text| text.sample(broker.totals.written.offsets)),
    ),
    family(
        "broker_estimated_in_bytes_total",
        "An estimate: those offsets, times each partition's mean size of an offset on disk.",
        Broker(|broker, text| text.sample(broker.totals.written.estimated_bytes)),
    ),
    histogram(
        "broker_request_delay_seconds",
        "How long a trivial request waited in the broker, less the network's round trip.",
        Broker(|broker, text| text.histogram(broker.delay.as_ref())),
    ),
    family(
        "broker_log_dir_size_bytes",
        "The size of all replicas in the directory.",
        Disk(|disk, text| text.sample(disk.bytes)),
    ),
    family(
        "broker_log_dir_free_bytes",
        "Usable space on the directory's file system, which several can share.",
        Disk(|disk, text| text.sample(disk.space.map(|space| space.free))),
    ),
    family(
        "broker_log_dir_capacity_bytes",
        "The size of that file system.",
        Disk(|disk, text| text.sample(disk.space.map(|space| space.capacity))),
    ),
    family(
        "broker_log_dir_time_to_full_seconds",
        "How long until it is full, at its recent growth. `+Inf` while it does not fill.",
        Disk(|disk, text| text.sample(disk.time_to_full)),
    ),
    family(
        "broker_log_dir_offline",
        "1 if the broker has given up on the directory.",
        Disk(|disk, text| text.sample(disk.offline)),
    ),
];

fn info(broker: &BrokerReport, text: &mut Text<'_>) {
    if let Some(registration) = &broker.registration {
        text.with("address", &registration.address.to_string(), |text| {
            text.with("rack", registration.rack.as_deref().unwrap_or_default(), |text| text.sample(1));
        });
    }
}
