//! Where a topic's delay is: before, in or after the broker.

use serde::Serialize;

use crate::model::{BrokerId, Histogram, Name, Report};

/// Each is the median of the last ten samples, but for the lag.
#[derive(Debug, Serialize)]
pub struct DelayView {
    pub before_seconds: Option<f64>,
    pub is_measurable: Option<bool>,
    pub clock_skew_seconds: Option<f64>,
    /// Of the slowest broker.
    pub in_seconds: Option<f64>,
    pub slowest_broker: Option<BrokerId>,
    /// Of the slowest group that is not dormant, or of the one that is being looked at.
    pub after_seconds: Option<f64>,
    pub slowest_group: Option<Name>,
    /// The resolution of that.
    pub poll_seconds: f64,
}

impl DelayView {
    /// Absent unless a probe has something on the topic, or on the brokers.
    pub(super) fn new(topic: &str, after: Option<(f64, &Name)>, report: &Report) -> Option<Self> {
        let probe = report.produce_delays.get(topic);
        let trips = report.canaries.iter().filter_map(|(&broker, canary)| Some((canary.end_to_end.median()?, broker)));
        let slowest = trips.max();
        (probe.is_some() || slowest.is_some()).then(|| Self {
            before_seconds: median(probe.map(|probe| &probe.delay)),
            is_measurable: probe.and_then(|probe| probe.is_measurable),
            clock_skew_seconds: probe.and_then(|probe| probe.skew).filter(|&skew| skew != 0.0),
            in_seconds: slowest.map(|(time, _)| time.as_secs_f64()),
            slowest_broker: slowest.map(|(_, broker)| broker),
            after_seconds: after.map(|(seconds, _)| seconds),
            slowest_group: after.map(|(_, group)| group.clone()),
            poll_seconds: report.poll_interval.as_secs_f64(),
        })
    }
}

pub fn median(histogram: Option<&Histogram>) -> Option<f64> {
    Some(histogram?.median()?.as_secs_f64())
}
