//! Families from the two opt-in probes.

use super::family::Scope::{Canary, Producers};
use super::family::{Family, family, histogram};

pub const FAMILIES: &[Family] = &[
    histogram(
        "canary_produce_seconds",
        "From sending a record with acks=all to its acknowledgement.",
        Canary(|canary, text| text.histogram(Some(&canary.produce))),
    ),
    histogram(
        "canary_end_to_end_seconds",
        "From sending it to having read it back.",
        Canary(|canary, text| text.histogram(Some(&canary.end_to_end))),
    ),
    family(
        "canary_failures_total",
        "Records that could not be written, or read back.",
        Canary(|canary, text| text.sample(canary.failures)),
    ),
    family(
        "canary_lost_total",
        "Acknowledged records that turned out to be gone, by the broker that they were sent through.",
        Canary(|canary, text| text.sample(canary.lost)),
    ),
    histogram(
        "topic_produce_delay_seconds",
        "From the creation of a batch's first record to its arrival, for a sample of batches.",
        Producers(|probe, text| text.histogram(Some(&probe.delay))),
    ),
    family(
        "topic_produce_clock_skew_seconds",
        "How far the latest batch's timestamps were ahead, if that cannot be delay. Otherwise 0.",
        Producers(|probe, text| text.sample(probe.skew)),
    ),
    family(
        "topic_produce_delay_measurable",
        "0 if recent batches have kept no time from their producer.",
        Producers(|probe, text| text.sample(probe.is_measurable)),
    ),
];
