//! The figures of a cluster. An alert's counts are the peak of its window, so one that is about to clear never says 0.

use super::definition::{Definition, Facts, Show, figure};
use crate::model::{Collector, TopicReport};
use crate::view::words::Figure;

const IN_TOPIC: Show = Show::Pipeline(r#"printf "%.0f in %s" (value .) (label "topic" .)"#);

pub const FIGURES: &[Definition] = &[
    figure("cluster").label("kafka_cluster").read(|of| Some(of.report.cluster.to_string())),
    figure("unreachable_cause").read(|of| Some(of.report.collectors.get(&Collector::Metadata)?.cause()?.into())),
    figure("reached").query(Show::Nothing, "max(last_over_time(lagwatch_up{$of}[5m])) == 1"),
    // The subquery finds the leader seen last by any replica, not the last word of a replica that is long gone.
    figure("last_controller").query(Show::Count, "last_over_time(max(lagwatch_quorum_leader_id{$of} >= 0)[1h:15s])"),
    figure("suspects")
        .read(suspects)
        .query(Show::Labels("broker"), "max by (broker) (max_over_time(lagwatch_broker_isr_suspect{$of}[5m])) > 0"),
    figure("offline")
        .read(|of| total(of, |topic| topic.offline))
        .query(Show::Count, "sum(max by (topic) (max_over_time(lagwatch_topic_offline_partitions{$of}[5m]))) > 0"),
    figure("most_offline")
        .read(|of| most(of, |topic| topic.offline))
        .query(IN_TOPIC, "topk(1, max_over_time(lagwatch_topic_offline_partitions{$of}[5m])) > 0"),
    figure("under_min_isr").read(|of| total(of, |topic| topic.under_min_isr.unwrap_or(0))).query(
        Show::Count,
        "sum(max by (topic) (max_over_time(lagwatch_topic_under_min_isr_partitions{$of}[5m]))) > 0",
    ),
    figure("most_under_min_isr").read(|of| most(of, |topic| topic.under_min_isr.unwrap_or(0))),
    figure("on_last_replica")
        .read(|of| total(of, |topic| topic.on_last_replica))
        .query(Show::Count, "sum(max by (topic) (max_over_time(lagwatch_topic_last_replica_partitions{$of}[5m]))) > 0"),
    figure("most_on_last_replica").read(|of| most(of, |topic| topic.on_last_replica)),
    figure("unclean_lost")
        .read(unclean_lost)
        .query(Show::Count, "sum(max by (topic) (max_over_time(lagwatch_unclean_recent_lost_offsets{$of}[5m]))) > 0"),
    figure("most_unclean_lost")
        .query(IN_TOPIC, "topk(1, max_over_time(lagwatch_unclean_recent_lost_offsets{$of}[5m])) > 0"),
    figure("left_to_copy")
        .read(|of| Some(of.report.reassignments?.remaining_bytes?.as_size()))
        .query(Show::Size, "max(last_over_time(lagwatch_reassignment_remaining_bytes{$of}[5m])) > 0"),
];

fn suspects(of: &Facts<'_>) -> Option<String> {
    let suspects = of.report.brokers.iter().filter(|broker| broker.suspect.is_some());
    let ids: Vec<_> = suspects.map(|broker| broker.id.to_string()).collect();
    (!ids.is_empty()).then(|| ids.join(", "))
}

fn total(of: &Facts<'_>, count: fn(&TopicReport) -> u32) -> Option<String> {
    Some(of.report.topics.iter().map(count).fold(0, u32::saturating_add).as_count())
}

/// `3 in orders`.
fn most(of: &Facts<'_>, count: fn(&TopicReport) -> u32) -> Option<String> {
    let worst = of.report.topics.iter().filter(|topic| count(topic) > 0).max_by_key(|topic| count(topic))?;
    Some(format!("{} in {}", count(worst), worst.name))
}

fn unclean_lost(of: &Facts<'_>) -> Option<String> {
    Some(of.report.unclean.recently_lost.iter().map(|(_, lost)| *lost).fold(0, u64::saturating_add).as_count())
}
