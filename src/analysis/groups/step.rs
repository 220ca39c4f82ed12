//! What one poll saw of a commit, and what its step from the last poll can have been.

use std::ops::Range;
use std::time::Duration;

use crate::model::{Offset, Time};

/// Everything about one partition in one poll that bears on what a step was.
#[derive(Clone, Debug)]
pub struct Facts {
    pub now: Time,
    pub interval: Duration,
    pub commit: Offset,
    /// The first offset from the commit on that may hold a record, rather than a transaction's marker.
    pub next_record: Offset,
    /// The same for the old commit.
    pub unread_from: Offset,
    pub log: Range<Offset>,
    pub membership: Membership,
    /// Whether the old commit had stood for too long.
    pub was_overdue: bool,
    pub has_lost_recently: bool,
    /// Of the record at the old commit.
    pub expiry: Expiry,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Membership {
    HasMembers,
    /// Clients join this group, and none has.
    Deserted,
    /// Its clients only commit, as Flink does, or it could not be described.
    Unknown,
}

/// Whether the topic's limits can have deleted a record by now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expiry {
    Due,
    NotDue,
    Unknown,
}

/// Ways in which the start of the log passes this group's commits all the time, at no loss.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Habits {
    /// It deletes what it has read, as Kafka Streams does.
    pub purges: bool,
    /// It keeps up, on a topic whose records go within a poll or a commit.
    pub outruns_retention: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Still,
    Read,
    /// Read, and then deleted up to the commit.
    Purged,
    /// Back by about one commit, as after a rebalance.
    Replay,
    /// Further back.
    Rewind,
    /// Forward within the log, far faster than the group reads.
    Jump,
    /// From beyond the end.
    BackIntoRange,
    /// From below the start, and not by reading.
    Overtaken(Overtaking),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Overtaking {
    pub reset: Certainty,
    /// Gone before they were committed.
    pub deleted: Range<Offset>,
    /// Still in the log, and jumped over.
    pub skipped: Range<Offset>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Certain,
    /// The step may just as well have been reading.
    Possible,
}

impl Facts {
    pub fn has_members(&self) -> bool {
        self.membership == Membership::HasMembers
    }
}
