//! One broker.

use std::sync::Arc;

use serde::Serialize;

use super::delay::median;
use super::words::Seconds;
use super::{Standing, Status, clusters, reasons};
use crate::model::{BrokerId, BrokerReport, ClusterCondition, Name, Report, Subject};

#[derive(Debug, Serialize)]
pub struct BrokerView {
    pub cluster: Name,
    pub broker: BrokerId,
    #[serde(flatten)]
    pub standing: Standing,
    pub up: Option<bool>,
    pub address: Option<String>,
    pub rack: Option<String>,
    pub suspect: Option<&'static str>,
    pub recent_dips: usize,
    pub leader_partitions: Option<u32>,
    pub replicas: Option<u32>,
    pub leader_skew_ratio: Option<f64>,
    pub out_of_sync_replicas: Option<u32>,
    pub under_replicated_partitions: Option<u32>,
    pub follower_lag_offsets: Option<u64>,
    pub follower_isr_shrinks: u64,
    pub leader_isr_shrinks: u64,
    /// The median of the last ten probes.
    pub request_delay_seconds: Option<f64>,
    pub canary_end_to_end_seconds: Option<f64>,
    pub disks: Vec<DiskView>,
}

#[derive(Debug, Serialize)]
pub struct DiskView {
    pub dir: String,
    pub offline: bool,
    pub size_bytes: Option<u64>,
    pub free_bytes: Option<u64>,
    pub capacity_bytes: Option<u64>,
    pub time_to_full_seconds: Option<Seconds>,
}

/// Worst first.
pub fn brokers(reports: &[Arc<Report>]) -> Vec<BrokerView> {
    let views = reports.iter().flat_map(|report| report.brokers.iter().map(|broker| BrokerView::new(broker, report)));
    let mut views: Vec<_> = views.collect();
    views.sort_by_key(|view| view.standing.status);
    views
}

impl BrokerView {
    fn new(broker: &BrokerReport, report: &Report) -> Self {
        let (status, registration) = (broker.status, broker.registration.as_ref());
        let verdicts = report.verdicts.iter().filter(|verdict| verdict.subject == Subject::Broker(broker.id));
        let lapsed = reasons::of_lapsed(report.lapsed.iter().filter(|own| own.subject == Subject::Broker(broker.id)));
        let otherwise = match status {
            None => (Status::Unknown, "The cluster does not answer.".into()),
            Some(_) if lapsed.is_some() => (Status::Unknown, lapsed.unwrap_or_default()),
            Some(status) if !status.up => {
                (Status::Pending, reasons::of_broker(ClusterCondition::BrokerDown, broker, report))
            }
            Some(_) if report.unanswering.contains(&broker.id) => {
                (Status::Unknown, "The cluster lists it as live, but it does not answer.".into())
            }
            Some(_) if broker.suspect.is_some() => {
                (Status::Pending, reasons::of_broker(ClusterCondition::PartitionsUnderReplicated, broker, report))
            }
            Some(_) => (Status::Ok, String::new()),
        };
        let disks = broker.disks.iter().map(|disk| DiskView {
            dir: disk.path.clone(),
            offline: disk.offline,
            size_bytes: disk.bytes,
            free_bytes: disk.space.map(|space| space.free),
            capacity_bytes: disk.space.map(|space| space.capacity),
            time_to_full_seconds: disk.time_to_full.map(Seconds),
        });
        Self {
            cluster: report.cluster.clone(),
            broker: broker.id,
            standing: Standing::new(verdicts.map(|verdict| clusters::verdict(verdict, report)).collect(), otherwise),
            up: status.map(|status| status.up),
            address: registration.map(|own| own.address.to_string()),
            rack: registration.and_then(|own| own.rack.clone()),
            suspect: broker.suspect.map(|role| role.name()),
            recent_dips: broker.recent_dips,
            leader_partitions: status.map(|status| status.leader_partitions),
            replicas: status.map(|status| status.replicas),
            leader_skew_ratio: status.and_then(|status| status.leader_skew),
            out_of_sync_replicas: status.map(|status| status.out_of_sync_replicas),
            under_replicated_partitions: status.map(|status| status.under_replicated_partitions),
            follower_lag_offsets: broker.follower_lag,
            follower_isr_shrinks: broker.totals.follower_shrinks,
            leader_isr_shrinks: broker.totals.leader_shrinks,
            request_delay_seconds: median(broker.delay.as_ref().filter(|_| status.is_some_and(|status| status.up))),
            canary_end_to_end_seconds: median(report.canaries.get(&broker.id).map(|canary| &canary.end_to_end)),
            disks: disks.collect(),
        }
    }
}
