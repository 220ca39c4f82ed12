//! One topic.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;

use super::DelayView;
use super::search::contains;
use crate::model::{Name, Report};

#[derive(Debug, Serialize)]
pub struct TopicView {
    pub cluster: Name,
    pub topic: Name,
    pub partitions: u32,
    pub offline_partitions: u32,
    pub under_min_isr_partitions: Option<u32>,
    pub under_replicated_partitions: u32,
    pub size_bytes: Option<u64>,
    pub retention_seconds: Option<u64>,
    pub retention_bytes: Option<u64>,
    pub open_transaction_seconds: Option<u64>,
    /// For the topics under `produce_delay`.
    pub delay: Option<DelayView>,
}

/// Worst first.
pub fn topics(reports: &[Arc<Report>], search: Option<&str>) -> Vec<TopicView> {
    let views = reports.iter().flat_map(|report| {
        report.topics.iter().filter(|topic| contains(&topic.name, search)).map(|topic| {
            let log = report.log(&topic.name);
            let retention = log.and_then(|log| log.retention).unwrap_or_default();
            TopicView {
                cluster: report.cluster.clone(),
                topic: topic.name.clone(),
                partitions: topic.partitions,
                offline_partitions: topic.offline,
                under_min_isr_partitions: topic.under_min_isr,
                under_replicated_partitions: topic.under_replicated,
                delay: report
                    .produce_delays
                    .get(&topic.name)
                    .and_then(|_| DelayView::new(&topic.name, slowest_reader(&topic.name, report), report)),
                size_bytes: log.and_then(|log| log.bytes),
                retention_seconds: retention.time.map(|time| time.as_secs()),
                retention_bytes: retention.bytes,
                open_transaction_seconds: log.and_then(|log| log.open_transaction).map(|time| time.as_secs()),
            }
        })
    });
    let mut views: Vec<_> = views.collect();
    views.sort_by_key(|view| {
        Reverse((view.offline_partitions, view.under_min_isr_partitions.unwrap_or(0), view.under_replicated_partitions))
    });
    views
}

fn slowest_reader<'a>(topic: &Name, report: &'a Report) -> Option<(f64, &'a Name)> {
    let waits = report.groups.iter().filter_map(|group| {
        let progress = group.topics.iter().find(|progress| progress.topic == *topic)?;
        let is_dormant = progress.is_dormant();
        Some((progress.lag_seconds.filter(|_| !is_dormant)?, &group.name))
    });
    waits.max_by(|a, b| a.0.total_cmp(&b.0))
}
