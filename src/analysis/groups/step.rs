//! What one poll saw of a commit, and what its step from the last poll can have been.

use std::ops::Range;
use std::time::Duration;

use crate::model::{Offset, Time};

/// A habit that has not shown for this long is gone.
const HABIT_LASTS: Duration = Duration::from_hours(24);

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
    /// In offsets a second.
    pub write_rate: f64,
    pub membership: Membership,
    /// Whether the old commit had stood for too long.
    pub was_overdue: bool,
    pub has_lost_recently: bool,
    /// Of the record at the old commit.
    pub expiry: Expiry,
    pub is_purged_by_streams: bool,
    /// The largest ordinary step on any of the topic's partitions. Zero before the first.
    pub step_elsewhere: f32,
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
    /// When it last seemed to delete what it had read, as Kafka Streams does.
    pub purged_at: Option<Time>,
    /// Whether that was more than a coincidence.
    pub has_purged_again: bool,
    /// When it last kept up, on a topic whose records go within a poll or a commit.
    pub outran_retention_at: Option<Time>,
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
    /// Not by reading: from below the start, or from where it stood when its commit went.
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

impl Habits {
    pub fn purges(&self, facts: &Facts) -> bool {
        facts.is_purged_by_streams || (self.has_purged_again && is_recent(self.purged_at, facts.now))
    }

    pub fn outruns_retention(&self, now: Time) -> bool {
        is_recent(self.outran_retention_at, now)
    }

    /// With the retention unknown, one sign can be a segment that happened to end at the commit.
    pub fn with_purge(self, facts: &Facts) -> Self {
        let has_purged_again = facts.expiry == Expiry::NotDue
            || self.purged_at.is_some_and(|time| time < facts.now && is_recent(Some(time), facts.now));
        Self { purged_at: Some(facts.now), has_purged_again: has_purged_again || self.purges(facts), ..self }
    }
}

fn is_recent(time: Option<Time>, now: Time) -> bool {
    time.is_some_and(|time| now - time < HABIT_LASTS)
}
