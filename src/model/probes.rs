//! What the two opt-in probes see, and what it adds up to.

use std::time::Duration;

use super::{BrokerId, Histogram, Name, Time};

/// One record's way through one broker.
#[derive(Clone, Debug, Default)]
pub struct CanaryTrip {
    pub broker: BrokerId,
    /// Absent if the write failed.
    pub acknowledged_after: Option<Duration>,
    /// Absent if the write or the read failed.
    pub read_after: Option<Duration>,
    /// For each earlier record that has turned out to be gone, the broker that it was sent through.
    pub lost: Vec<BrokerId>,
}

#[derive(Clone, Debug, Default)]
pub struct CanaryReport {
    pub produce: Histogram,
    pub end_to_end: Histogram,
    pub failures: u64,
    pub lost: u64,
    pub is_failing: bool,
}

/// A batch that arrived while lagwatch was waiting for it.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub topic: Name,
    /// By the producer's clock: when its first record was made.
    pub created: Option<Time>,
    /// By that clock too, for its newest record. Or, if `is_append_time`, by the broker's, for the batch's arrival.
    pub newest: Option<Time>,
    pub is_append_time: bool,
    /// By our wall clock.
    pub seen: Time,
}

#[derive(Clone, Debug, Default)]
pub struct ProduceDelayReport {
    pub delay: Histogram,
    /// In seconds, and positive if the producer's clock is ahead. Absent without recent batches, like the next.
    pub skew: Option<f64>,
    pub is_measurable: Option<bool>,
}
