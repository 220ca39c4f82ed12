//! Totals that leave out a partition, and how they say so.

use super::words::Figure;
use crate::model::{LogOffsets, ProgressReport, Report};

/// Whether its totals leave out a partition that is unknown, or one that has no commit and may hold records.
pub fn is_partial(progress: &ProgressReport, report: &Report) -> bool {
    let leaves_out_records = || {
        let logs = report.log(&progress.topic).map_or(&[][..], |log| &log.partitions);
        let is_empty = |log: &LogOffsets| log.start().zip(log.end()).is_some_and(|(start, end)| start >= end);
        let mut uncommitted = progress.partitions.iter().enumerate().filter(|(_, cursor)| cursor.commit().is_none());
        uncommitted.any(|(partition, _)| !logs.get(partition).is_some_and(is_empty))
    };
    progress.unknown_partitions > 0 || (progress.uncommitted_partitions > 0 && leaves_out_records())
}

/// Words for the totals of a group or of one of its topics.
#[derive(Clone, Copy)]
pub struct Totals {
    pub is_partial: bool,
}

impl Totals {
    pub fn lag(self, offsets: &impl Figure) -> String {
        offsets.as_count() + self.mark(offsets)
    }

    pub fn wait(self, time: &impl Figure) -> String {
        time.as_time() + self.mark(time)
    }

    /// What is left out may be lost sooner, so "never" cannot be said.
    pub fn time_left(self, time: &impl Figure) -> String {
        match time.figure().filter(|_| self.is_partial) {
            None => time.as_time(),
            Some(seconds) if seconds.is_finite() => format!("{} or less", time.as_time()),
            Some(_) => None::<f64>.as_time(),
        }
    }

    fn mark(self, figure: &impl Figure) -> &'static str {
        if self.is_partial && figure.figure().is_some() { "+?" } else { "" }
    }
}
