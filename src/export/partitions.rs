//! Families with a series for each partition, and the cap on them. No alert needs these.

use super::family::Scope::{Cursor, Partition};
use super::family::{Family, family};
use crate::config::PerPartition;
use crate::model::{GroupReport, Report};

/// The most partitions plus commits that `auto` exports for one cluster.
pub const AUTO_CAP: usize = 20_000;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    All,
    /// Only the partitions of groups with a condition, as far as the cap allows.
    Troubled,
    None,
}

impl Detail {
    pub fn choose(report: &Report, setting: PerPartition) -> Self {
        let partitions = || report.logs.iter().map(|log| log.partitions.len()).sum::<usize>();
        match setting {
            PerPartition::None => Self::None,
            PerPartition::Auto if partitions() + report.groups.iter().map(cursors).sum::<usize>() > AUTO_CAP => {
                Self::Troubled
            }
            PerPartition::Auto | PerPartition::All => Self::All,
        }
    }

    pub fn groups(self, report: &Report) -> impl Iterator<Item = &GroupReport> {
        let mut room = AUTO_CAP;
        report.groups.iter().filter(move |group| match self {
            Self::All => true,
            Self::Troubled => group.is_troubled() && room.checked_sub(cursors(group)).map(|left| room = left).is_some(),
            Self::None => false,
        })
    }
}

fn cursors(group: &GroupReport) -> usize {
    group.topics.iter().map(|progress| progress.partitions.len()).sum()
}
