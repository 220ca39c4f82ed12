//! All that the judge is told of a group on a topic.

use std::time::Duration;

use crate::model::Time;

pub struct TopicProgress<'a> {
    pub partitions: &'a [Progress],
    /// An unknown partition counts with its last backlog, so that it fakes no drop.
    pub backlog: u64,
    /// The running total of what was written to the topic.
    pub written: u64,
    pub attendance: Attendance,
    pub has_moved: bool,
    /// The longest wait that a move has just ended.
    pub ended_wait: Option<EndedWait>,
    /// Whether it has just gone back to read records again.
    pub went_back: bool,
    pub was_reset: bool,
    pub has_lost: bool,
    /// When the group last had a member or moved, on any topic.
    pub active_elsewhere_at: Option<Time>,
    /// Whether another group is reading in its place. Absent if nobody has looked since the last poll.
    pub has_successor: Option<bool>,
    /// False while nothing at all can be seen.
    pub is_reachable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attendance {
    /// A member has one of the topic's partitions.
    Assigned,
    /// The group has members, and they have only other topics.
    Elsewhere,
    /// Clients join this group, and none has.
    Absent,
    /// Its clients do not join, or the assignments are hidden.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct EndedWait {
    pub since: Time,
    pub held: Duration,
    /// Whether reading ended it, while lagwatch watched.
    pub was_reading: bool,
    /// Whether it lasted as long as it did because the client moves once a batch is full.
    pub filled_a_batch: bool,
}

/// A group on one partition.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// It could not be read.
    Unknown,
    /// Its position is beyond the end, and so says nothing.
    OutOfRange,
    /// It has no position here. The backlog is what it will have to read, and has a risk only if it is meant to.
    Unstarted(Backlog),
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
    /// For how much of that a member has held the partition.
    pub held: Duration,
    /// The same for its last wait, if that was an ordinary one.
    pub last_held: Duration,
    /// Whether there is less to read than it ordinarily moves by, or was a moment ago.
    pub is_filling: bool,
    /// Whether it has been seen to wait longer when less is written.
    pub moves_by_size: bool,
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
    /// For each limit, whether it is set and cannot be judged.
    pub is_unjudged: [bool; 2],
    /// The pace that the outlooks assume. Absent until it has been measured for long enough.
    pub pace: Option<Pace>,
}

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The share of the limit that the oldest unread record has used. Past its deadline, more than 1.
    pub used: f64,
    /// The seconds until a record may be deleted, if the group stopped now.
    pub headroom: f64,
    /// In seconds, and infinite if no loss is coming or the pace is unknown.
    pub time_to_loss: f64,
}

impl Progress {
    /// The largest share of a limit that its backlog has used.
    pub fn used(&self) -> Option<f64> {
        let Self::Known(backlog) = self else { return None };
        backlog.risk?.outlooks.into_iter().flatten().map(|outlook| outlook.used).reduce(f64::max)
    }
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
