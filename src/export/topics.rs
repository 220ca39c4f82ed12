//! Families about a topic.

use super::family::Scope::{Log, Topic};
use super::family::{Family, family};

pub const FAMILIES: &[Family] = &[
    family("topic_partitions", "Partitions in the topic.", Topic(|topic, text| text.sample(topic.partitions))),
    family(
        "topic_produced_offsets_total",
        "Offsets by which the topic's partitions have grown.",
        Log(|log, text| text.sample(log.produced)),
    ),
    family(
        "topic_size_bytes",
        "On the live brokers' disks, over all replicas.",
        Log(|log, text| text.sample(log.bytes)),
    ),
    family(
        "topic_retention_seconds",
        "`retention.ms`. Absent if it is unlimited, or the topic is only compacted.",
        Log(|log, text| text.sample(log.retention.and_then(|limits| limits.time).map(|time| time.as_secs_f64()))),
    ),
    family(
        "topic_retention_bytes",
        "`retention.bytes`, which is for each partition. Absent likewise.",
        Log(|log, text| text.sample(log.retention.and_then(|limits| limits.bytes))),
    ),
    family(
        "topic_under_replicated_partitions",
        "Partitions with a replica outside the ISR, not counting one that a reassignment is adding.",
        Topic(|topic, text| text.sample(topic.under_replicated)),
    ),
    family("topic_offline_partitions", "Partitions without a leader.", Topic(|topic, text| text.sample(topic.offline))),
];
