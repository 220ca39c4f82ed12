//! Families with a series for each partition. No alert needs these.

use super::family::Scope::{Cursor, Partition};
use super::family::{Family, family};

pub const FAMILIES: &[Family] = &[
    family(
        "partition_start_offset",
        "The oldest offset that is kept.",
        Partition(|log, text| text.sample(log.start())),
    ),
    family("partition_end_offset", "The high watermark.", Partition(|log, text| text.sample(log.end()))),
    family(
        "group_partition_committed_offset",
        "The group's commit.",
        Cursor(|cursor, text| text.sample(cursor.commit())),
    ),
    family(
        "group_partition_lag_offsets",
        "The backlog that can still be read.",
        Cursor(|cursor, text| text.sample(cursor.lag())),
    ),
    family(
        "group_partition_lag_seconds",
        "How long the oldest unread record has waited.",
        Cursor(|cursor, text| {
            text.sample(cursor.lag_seconds().map(|seconds| (f64::from(seconds) * 1e3).round() / 1e3))
        }),
    ),
];
