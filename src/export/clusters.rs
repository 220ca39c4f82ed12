//! Families about a cluster as a whole, and about how well it is being watched.

use super::detail::Detail;
use super::family::Scope::Cluster;
use super::family::{Family, Scrape, family};
use super::text::Text;
use crate::model::{Outcome, Subject};

pub const FAMILIES: &[Family] = &[
    family("up", "1 if the cluster answers.", Cluster(|scrape, text| text.sample(scrape.report.up))),
    family(
        "last_poll_timestamp_seconds",
        "When the last poll of offsets that the cluster answered ended.",
        Cluster(|scrape, text| {
            text.sample(scrape.report.last_poll.map(|poll| poll.finished.on_wall_clock().unix_seconds()))
        }),
    ),
    family(
        "poll_duration_seconds",
        "How long that poll took, from its first request until its findings were stored.",
        Cluster(|scrape, text| text.sample(scrape.report.last_poll.map(|poll| poll.duration))),
    ),
    family(
        "poll_interval_seconds",
        "The configured time between polls of offsets.",
        Cluster(|scrape, text| text.sample(scrape.report.poll_interval)),
    ),
    family(
        "polls_total",
        "Polls of offsets that have ended.",
        Cluster(|scrape, text| text.sample(scrape.report.polls)),
    ),
    family(
        "scrape_collector_success",
        "By `collector`: 1 if it read everything, 0 if any of it failed or was denied. Absent if the cluster does not support it.",
        Cluster(collectors),
    ),
    family(
        "partition_series_capped",
        "1 while `per_partition: auto` leaves per-partition series out because there are too many.",
        Cluster(|scrape, text| text.sample(scrape.detail == Detail::Troubled)),
    ),
    family(
        "cluster_condition",
        "1 while the `condition` holds, else absent. Adds the cluster's labels, and `broker` or `topic` where it has one.",
        Cluster(conditions),
    ),
];

fn collectors(scrape: &Scrape<'_>, text: &mut Text<'_>) {
    for (collector, outcome) in
        scrape.report.collectors.iter().filter(|(_, outcome)| !matches!(outcome, Outcome::Unsupported(_)))
    {
        text.with("collector", collector.name(), |text| text.sample(*outcome == Outcome::Success));
    }
}

fn conditions(scrape: &Scrape<'_>, text: &mut Text<'_>) {
    for verdict in &scrape.report.verdicts {
        let holds = |text: &mut Text<'_>| text.with_all(&scrape.report.labels, |text| text.sample(1));
        text.with("condition", verdict.condition.name(), |text| match &verdict.subject {
            Subject::Cluster => holds(text),
            Subject::Broker(id) => text.with_number("broker", *id, holds),
            Subject::Topic(name) => text.with("topic", name, holds),
        });
    }
}
