//! The families of kafka_exporter, quirks included. They come from the poll as it was read, so that none of those quirks
//! reaches the analysis.

mod groups;

use std::env::consts;
use std::sync::Arc;

use self::groups::{Position, members, positions};
use super::text::Text;
use crate::config::KafkaExporterSettings;
use crate::model::{LogOffsets, Observation, Partition, Report};

enum Scope {
    Cluster(fn(&Observation, &mut Text<'_>)),
    PartitionCount,
    Partition(fn(&Partition, &LogOffsets) -> Option<i64>),
    Position(fn(&Position) -> Option<i64>),
    Sum(fn(&Position) -> Option<i64>),
}

const FAMILIES: [(&str, &str, Scope); 15] = [
    ("kafka_brokers", "Live brokers.", Scope::Cluster(|seen, text| text.sample(seen.topology.brokers.len()))),
    ("kafka_broker_info", "1 for each live broker.", Scope::Cluster(brokers)),
    ("kafka_topic_partitions", "Partitions in the topic.", Scope::PartitionCount),
    ("kafka_topic_partition_current_offset", "The high watermark.", Scope::Partition(|_, log| log.end())),
    ("kafka_topic_partition_oldest_offset", "The oldest offset that is kept.", Scope::Partition(|_, log| log.start())),
    ("kafka_topic_partition_leader", "The leader's id.", Scope::Partition(|state, _| state.leader.map(i64::from))),
    ("kafka_topic_partition_replicas", "Replicas.", Scope::Partition(|state, _| Some(state.replicas.len() as i64))),
    (
        "kafka_topic_partition_in_sync_replica",
        "Replicas in the ISR.",
        Scope::Partition(|state, _| Some(state.isr.len() as i64)),
    ),
    (
        "kafka_topic_partition_leader_is_preferred",
        "1 if the first replica leads.",
        Scope::Partition(|state, _| Some(state.leader.is_some_and(|id| state.replicas.first() == Some(&id)).into())),
    ),
    (
        "kafka_topic_partition_under_replicated_partition",
        "1 if the ISR is shorter than the list of replicas.",
        Scope::Partition(|state, _| Some((state.isr.len() < state.replicas.len()).into())),
    ),
    ("kafka_consumergroup_members", "Members of a classic group, and 0 for any other.", Scope::Cluster(group_sizes)),
    ("kafka_consumergroup_current_offset", "The commit, or -1 without one.", Scope::Position(Position::offset)),
    ("kafka_consumergroup_current_offset_sum", "The sum of those, with each -1.", Scope::Sum(Position::offset)),
    (
        "kafka_consumergroup_lag",
        "The high watermark less the commit, deleted records included, or -1 without a commit.",
        Scope::Position(|position| position.end.map(|_| position.lag().unwrap_or(-1))),
    ),
    ("kafka_consumergroup_lag_sum", "The sum of those, over partitions with a commit.", Scope::Sum(Position::lag)),
];

pub fn write(reports: &[Arc<Report>], settings: &KafkaExporterSettings, text: &mut Text<'_>) {
    for (name, help, scope) in &FAMILIES {
        text.begin(name, "gauge", help);
        for report in reports.iter().filter(|report| report.up) {
            let Some(seen) = &report.observation else { continue };
            let mut labels = settings.labels.clone();
            // That tool watches one cluster, so nothing else would tell two apart.
            labels.extend((reports.len() > 1).then(|| ("kafka_cluster".into(), report.cluster.to_string())));
            text.with_all(&labels, |text| write_family(scope, seen, settings, text));
        }
    }
    let version = concat!("lagwatch-", env!("CARGO_PKG_VERSION"));
    let build = [("version", version), ("goos", consts::OS), ("goarch", consts::ARCH)];
    let labels = build.into_iter().chain(["revision", "branch", "goversion", "tags"].map(|label| (label, "unknown")));
    text.begin("kafka_exporter_build_info", "gauge", "1, with the version of lagwatch.");
    text.with_all(&labels.map(|(label, value)| (label.into(), value.into())).collect(), |text| text.sample(1));
}

fn write_family(scope: &Scope, seen: &Observation, settings: &KafkaExporterSettings, text: &mut Text<'_>) {
    let topics = seen.topology.topics.iter().zip(&seen.logs).filter(|(topic, _)| settings.topics.admits(&topic.name));
    match *scope {
        Scope::Cluster(write) => write(seen, text),
        Scope::PartitionCount => {
            topics.for_each(|(topic, logs)| text.with("topic", &topic.name, |text| text.sample(logs.len())));
        }
        Scope::Partition(value) => topics.for_each(|(topic, logs)| {
            text.with("topic", &topic.name, |text| {
                for (number, (state, log)) in topic.partitions.iter().zip(logs).enumerate() {
                    text.with_number("partition", number, |text| text.sample(value(state, log)));
                }
            });
        }),
        Scope::Position(value) => each_reading(seen, settings, text, |positions, text| {
            for position in positions {
                text.with_number("partition", position.partition, |text| text.sample(value(position)));
            }
        }),
        Scope::Sum(value) => each_reading(seen, settings, text, |positions, text| {
            text.sample(positions.iter().filter_map(value).fold(0, i64::wrapping_add));
        }),
    }
}

fn brokers(seen: &Observation, text: &mut Text<'_>) {
    for broker in &seen.topology.brokers {
        let address = broker.address.to_string();
        text.with_number("id", broker.id, |text| text.with("address", &address, |text| text.sample(1)));
    }
}

fn group_sizes(seen: &Observation, text: &mut Text<'_>) {
    for group in &seen.groups {
        text.with("consumergroup", &group.name, |text| text.sample(members(group).map(<[_]>::len)));
    }
}

/// For each group and topic.
fn each_reading(
    seen: &Observation,
    settings: &KafkaExporterSettings,
    text: &mut Text<'_>,
    write: impl Fn(&[Position], &mut Text<'_>),
) {
    for group in &seen.groups {
        text.with("consumergroup", &group.name, |text| {
            for (topic, positions) in positions(group, seen, settings.assigned_only) {
                text.with("topic", &seen.topology.topics[topic].name, |text| write(&positions, text));
            }
        });
    }
}
