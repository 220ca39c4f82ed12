//! Which per-partition series a scrape holds, and the cap on them.

use crate::config::PerPartition;
use crate::model::{GroupReport, Report};

/// The most partitions plus commits that `auto` exports for one cluster.
const AUTO_CAP: usize = 20_000;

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
