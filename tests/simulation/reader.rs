//! A consumer on one partition, which knows what it never received.

use std::ops::Range;

use lagwatch::model::{Offset, Time};

use crate::log::Log;

/// How the whole group behaves. A scenario changes this as it goes.
#[derive(Clone, Copy, Debug)]
pub struct Conduct {
    pub running: bool,
    /// False for one like Flink, which only commits.
    pub joins: bool,
    /// Records a second, on each partition.
    pub rate: f64,
    pub commit_every: i64,
    pub resets_to_latest: bool,
    /// Whether it deletes what it has committed, every half minute.
    pub purges: bool,
}

#[derive(Default)]
pub struct Reader {
    pub commit: Option<Offset>,
    /// Whether it reads without committing.
    pub withholds_commits: bool,
    /// Absent while no consumer runs.
    position: Option<Offset>,
    /// The first offset that it has neither received nor lost.
    pub frontier: Offset,
    credit: f64,
    committed_at: i64,
    /// What it jumped over, and when.
    pub missed: Vec<(Time, Range<Offset>)>,
}

impl Reader {
    pub fn act(&mut self, log: &mut Log, conduct: &Conduct, now: Time) {
        let second = now.0 / 1000;
        if !conduct.running {
            // One that hangs is killed, and makes no last commit.
            self.commit =
                self.position.take().filter(|_| conduct.rate > 0.0 && !self.withholds_commits).or(self.commit);
            return;
        }
        if self.position.is_none() {
            self.committed_at = second;
        }
        // One whose commit has gone starts as one that is out of range does.
        let without_commit = if self.frontier == 0 { log.range.start } else { -1 };
        let mut position = self.position.or(self.commit).unwrap_or(without_commit);
        // A paused process neither fetches nor commits.
        if conduct.rate > 0.0 {
            if position < log.range.start {
                let landing = if conduct.resets_to_latest { log.range.end } else { log.range.start };
                self.missed.push((now, position.max(self.frontier)..landing));
                position = landing;
            }
            self.credit += conduct.rate;
            position = log.range.end.min(position + self.credit as i64);
            self.credit = self.credit.fract();
            self.frontier = self.frontier.max(position);
            if second - self.committed_at >= conduct.commit_every && !self.withholds_commits {
                (self.commit, self.committed_at) = (Some(position), second);
            }
            if conduct.purges && second % 30 == 0 {
                log.delete_before(self.commit.unwrap_or(0));
            }
        }
        self.position = Some(position);
    }

    /// Every range that it will never receive, including what is gone from under a consumer that has yet to notice.
    pub fn losses(&self, log: &Log) -> Vec<Range<Offset>> {
        let pending = self.commit.map(|commit| commit.max(self.frontier)..log.range.start);
        self.missed.iter().map(|(_, range)| range.clone()).chain(pending).filter(|range| !range.is_empty()).collect()
    }
}
