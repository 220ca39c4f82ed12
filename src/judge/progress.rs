//! All that the judge is told of a group on a topic.

use std::time::Duration;

use crate::model::Time;

pub struct TopicProgress<'a> {
    pub partitions: &'a [Progress],
    /// An unknown partition counts with its last backlog, so that it fakes no drop.
    pub backlog: u64,
    /// The running total of what was written to the topic.
    pub written: u64,
    /// Whether a member is assigned a partition, or the group has just moved on one.
    pub shows_life: bool,
    /// The longest wait that reading has just ended.
    pub ended_wait: Option<Duration>,
    pub was_reset: bool,
    pub has_lost: bool,
}

/// A group on one partition.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// It could not be read.
    Unknown,
    /// Its position is beyond the end, and so says nothing.
    OutOfRange,
    /// It has no position here.
    Unstarted {
        has_records: bool,
    },
    Known(Backlog),
}

#[derive(Clone, Copy, Debug)]
pub struct Backlog {
    pub size: u64,
    pub unread: Unread,
    /// Of the oldest unread record.
    pub age: Age,
    /// Since when the group has stood still with something to read.
    pub waiting_since: Option<Time>,
    /// Whether it has been seen to move.
    pub has_moved: bool,
    /// Whether a member holds the partition.
    pub is_owned: bool,
    /// Whether its latest move left no more than a step or two to read.
    pub keeps_up: bool,
    /// Whether what it would read next has been deleted.
    pub is_overtaken: bool,
    pub pace: Option<Pace>,
    /// Absent if the limits on what is kept are unknown.
    pub risk: Option<Risk>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unread {
    Nothing,
    /// Something, which need not be a record that a consumer would be given.
    Doubtful,
    Records,
}

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Age {
    Known(f64),
    AtLeast(f64),
}

/// In records a second.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub read: f64,
    pub written: f64,
    pub measured_over: Duration,
}

/// What the limits on age and on size will do to a backlog.
#[derive(Clone, Copy, Debug)]
pub struct Risk {
    /// Absent for a limit that is not set, or cannot be judged.
    pub outlooks: [Option<Outlook>; 2],
    /// False if a limit is set and cannot be judged.
    pub is_whole: bool,
    /// The pace that the outlooks assume. Absent until it has been measured for long enough.
    pub pace: Option<Pace>,
}

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The share of the limit that the oldest unread record has used. Past its deadline, more than 1.
    pub used: f64,
    /// In seconds, and infinite if no loss is coming or the pace is unknown.
    pub time_to_loss: f64,
}

impl Age {
    pub fn seconds(self) -> f64 {
        let (Self::Known(seconds) | Self::AtLeast(seconds)) = self;
        seconds
    }

    pub fn known(self) -> Option<f64> {
        matches!(self, Self::Known(_)).then(|| self.seconds())
    }
}

impl Pace {
    /// By more than the blur of measuring.
    pub fn is_gaining(&self) -> bool {
        self.read > self.written * 1.05
    }
}
