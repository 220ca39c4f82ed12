//! The figures of a topic.

use super::definition::{Definition, Show, figure};
use crate::view::words::Figure;

pub const FIGURES: &[Definition] = &[
    figure("topic").label("topic").read(|of| Some(of.topic?.into())),
    figure("transaction_open")
        .read(|of| Some(of.report.log(of.topic?)?.open_transaction?.as_time()))
        .query(Show::Time, "max(max_over_time(lagwatch_topic_open_transaction_seconds{$of}[5m])) > 0"),
    // An alert gives the mean, since buckets blur a median. Without samples it is NaN, which the comparison drops.
    figure("produce_delay").read(|of| Some(of.report.produce_delays.get(of.topic?)?.delay.median()?.as_delay())).query(
        Show::Delay,
        "max(rate(lagwatch_topic_produce_delay_seconds_sum{$of}[5m]) \
         / rate(lagwatch_topic_produce_delay_seconds_count{$of}[5m]) > 0)",
    ),
];
