//! A cluster as a whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::{Standing, Status, Verdict, reasons};
use crate::model::{BrokerId, ClusterVerdict, Labels, Name, Outcome, Report, Subject, Time};

#[derive(Debug, Serialize)]
pub struct ClusterView {
    pub cluster: Name,
    #[serde(flatten)]
    pub standing: Standing,
    pub labels: Labels,
    pub up: bool,
    /// When the last poll that it answered ended.
    pub as_of: Option<Time>,
    pub is_stale: bool,
    pub brokers: usize,
    pub topics: usize,
    pub groups: usize,
    pub controller: Option<BrokerId>,
    /// Those that failed or were denied, with the cause.
    pub failing_collectors: BTreeMap<&'static str, String>,
}

/// Worst first.
pub fn clusters(reports: &[Arc<Report>], now: Time) -> Vec<ClusterView> {
    let mut views: Vec<_> = reports.iter().map(|report| ClusterView::new(report, now)).collect();
    views.sort_by_key(|view| view.standing.status);
    views
}

pub(super) fn verdict(verdict: &ClusterVerdict, report: &Report) -> Verdict {
    Verdict {
        condition: verdict.condition.name(),
        severity: verdict.condition.severity().into(),
        alert: verdict.condition.row().alert_name(),
        topic: if let Subject::Topic(name) = &verdict.subject { Some(name.clone()) } else { None },
        broker: if let Subject::Broker(id) = verdict.subject { Some(id) } else { None },
        since: verdict.since,
        reason: reasons::of_cluster(verdict, report),
        held_against: None,
        rank: verdict.condition as usize,
    }
}

impl ClusterView {
    fn new(report: &Report, now: Time) -> Self {
        let is_stale =
            report.last_poll.is_none_or(|poll| now - poll.finished > (report.poll_interval + poll.duration) * 3);
        let failing = report.collectors.iter().filter_map(|(collector, outcome)| match outcome {
            Outcome::Failed(cause) | Outcome::Denied(cause) if report.up => Some((*collector, cause.clone())),
            _ => None,
        });
        let essential = failing.clone().filter(|(own, _)| own.is_essential()).map(|(own, _)| own.name()).min();
        let failing_collectors = failing.map(|(collector, cause)| (collector.name(), cause)).collect();
        let has_fault = report
            .brokers
            .iter()
            .any(|broker| broker.suspect.is_some() || broker.status.is_some_and(|status| !status.up));
        let lapsed = reasons::of_lapsed(report.lapsed.iter());
        let otherwise = match essential {
            _ if !report.up => (Status::Unknown, reasons::unreachable(report)),
            _ if is_stale => (Status::Unknown, "No recent poll has ended.".into()),
            Some(name) => (Status::Unknown, format!("Some {name} cannot be read.")),
            None if lapsed.is_some() => (Status::Unknown, lapsed.unwrap_or_default()),
            None if has_fault => (Status::Pending, "A broker has a fault that has not lasted yet.".into()),
            None => (Status::Ok, String::new()),
        };
        Self {
            cluster: report.cluster.clone(),
            standing: Standing::new(report.verdicts.iter().map(|held| verdict(held, report)).collect(), otherwise),
            labels: report.labels.clone(),
            up: report.up,
            as_of: report.last_poll.map(|poll| poll.finished),
            is_stale,
            brokers: report.brokers.len(),
            topics: report.topics.len(),
            groups: report.groups.len(),
            controller: report.control.quorum.as_ref().map(|quorum| quorum.leader),
            failing_collectors,
        }
    }
}
