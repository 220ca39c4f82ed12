//! Families about a topic.

use super::family::Scope::{Log, Topic};
use super::family::{Family, family};

pub const FAMILIES: &[Family] = &[
    family("topic_partitions", "Partitions in the topic.", Topic(|topic, text| text.sample(topic.partitions))),
    family(
        "topic_produced_offsets_total",
        "Offsets by which the topic's partitions have grown.",
        Log(|log, text| text.sample(log.written.offsets)),
    ),
    family(
        "topic_estimated_in_bytes_total",
        "An estimate: those offsets, times each partition's mean size of an offset on disk.",
        Log(|log, text| text.sample(log.written.estimated_bytes)),
    ),
    family(
        "topic_size_bytes",
        "On the live brokers' disks, over all replicas.",
        Log(|log, text| text.sample(log.bytes)),
    ),
    family(
        "topic_retention_seconds",
        "`retention.ms`. Absent if it is unlimited, or the topic is only compacted.",
        Log(|log, text| text.sample(log.retention.and_then(|limits| limits.time))),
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
    family(
        "topic_under_min_isr_partitions",
        "Partitions with a leader and fewer replicas in sync than `min.insync.replicas`. They refuse writes with acks=all.",
        Topic(|topic, text| text.sample(topic.under_min_isr)),
    ),
    family(
        "topic_last_replica_partitions",
        "Partitions whose ISR has lost all but one of three or more replicas.",
        Topic(|topic, text| text.sample(topic.on_last_replica)),
    ),
    family(
        "topic_open_transaction_seconds",
        "At least how long a last stable offset has stood behind the end, on the worst partition.",
        Log(|log, text| text.sample(log.open_transaction)),
    ),
    family("topic_offline_partitions", "Partitions without a leader.", Topic(|topic, text| text.sample(topic.offline))),
];
