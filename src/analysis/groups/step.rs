//! What a move of a commit means. A reset leaves no trace but the size of the step and where it lands.

use std::cmp::Ordering;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use crate::model::{Offset, Time};

/// A step this many times the largest ordinary one was not made by reading.
const RESET_FACTOR: f64 = 2.0;
/// Inside the log, a burst of reading looks just like a jump, so it takes far more to call it one.
pub const JUMP_FACTOR: f64 = 10.0;
const SMALL_REPLAY: u64 = 100;
/// How close to an end of the log is near it, as a share of its length.
const NEAR: f64 = 0.1;
/// With more polls than this missing, lagwatch was not looking.
const BLIND_POLLS: u32 = 3;

/// A commit as one poll saw it, and its circumstances.
pub struct Sighting<'a> {
    pub now: Time,
    pub interval: Duration,
    pub commit: Offset,
    /// The first offset from the commit on that may hold a record.
    pub next_record: Offset,
    /// The same for the commit that was seen before.
    pub unread_from: Offset,
    pub log: Range<Offset>,
    pub has_members: bool,
    /// Whether the group is one that clients join, and none has.
    pub is_deserted: bool,
    /// Whether the commit seen before had stood for too long.
    pub was_overdue: bool,
    pub has_lost_recently: bool,
    /// Whether the topic's limits could have deleted the record at that commit by now. Absent if they are unknown.
    pub retention_explains: &'a dyn Fn() -> Option<bool>,
}

/// Ways in which the start of the log passes this group's commits all the time, at no loss.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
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
    Rewind,
    Jump,
    /// From beyond the end.
    BackIntoRange,
    /// From below the start.
    Overtaken(Overtaking),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overtaking {
    /// False when the step may just as well have been reading.
    pub is_reset: bool,
    pub deleted: Range<Offset>,
    pub skipped: Range<Offset>,
}

impl Sighting<'_> {
    pub fn is_after_blind_time(&self, cursor: &Cursor) -> bool {
        self.now - cursor.read_at > self.interval * BLIND_POLLS
    }

    /// How many of the group's usual steps can lie between the last sighting and this one.
    pub fn steps_since(&self, cursor: &Cursor) -> f64 {
        (self.now.seconds_after(cursor.read_at) / self.interval.as_secs_f64().max(cursor.last_gap.into())).max(1.0)
    }

    pub fn judge(&self, cursor: &Cursor, habits: &mut Habits) -> Step {
        let start_came_to_commit = cursor.log.start < self.log.start && self.log.start == cursor.commit();
        if start_came_to_commit && self.log.start < self.log.end && (self.retention_explains)() != Some(true) {
            habits.purges = true;
        }
        match self.commit.cmp(&cursor.commit()) {
            Ordering::Equal => Step::Still,
            Ordering::Less => self.judge_backward(cursor),
            Ordering::Greater if self.unread_from < self.log.start => self.judge_from_below(cursor, habits),
            Ordering::Greater => self.judge_within(cursor),
        }
    }

    fn judge_backward(&self, cursor: &Cursor) -> Step {
        let size = self.commit.abs_diff(cursor.commit());
        let is_small = size <= SMALL_REPLAY || (self.has_members && size as f32 <= cursor.ordinary_step);
        if cursor.commit() > self.log.end.min(cursor.log.end) {
            Step::BackIntoRange
        } else if is_small && self.commit > self.log.start {
            Step::Replay
        } else {
            Step::Rewind
        }
    }

    fn judge_within(&self, cursor: &Cursor) -> Step {
        let ordinary = f64::from(cursor.ordinary_step) * self.steps_since(cursor);
        let was_waiting = (self.commit.min(cursor.log.end) - cursor.commit()) as f64;
        let is_huge = ordinary > 0.0 && was_waiting > (ordinary * JUMP_FACTOR).max(SMALL_REPLAY as f64);
        // A member that has always kept up may simply be that fast.
        let can_be_reading = self.has_members
            && cursor.reach(self.interval).is_none_or(|reach| was_waiting <= reach as f64 * JUMP_FACTOR);
        if is_huge && !can_be_reading { Step::Jump } else { Step::Read }
    }

    fn judge_from_below(&self, cursor: &Cursor, habits: &mut Habits) -> Step {
        let was_expired = self.unread_from < cursor.log.start;
        if !was_expired && self.is_purge(cursor, *habits) {
            habits.purges = true;
            return Step::Purged;
        }
        let ordinary = f64::from(cursor.ordinary_step) * self.steps_since(cursor);
        let is_unusual = ordinary > 0.0 && (self.commit - self.unread_from) as f64 > ordinary * RESET_FACTOR;
        let kept_up = !was_expired && cursor.keeps_up() && !self.is_after_blind_time(cursor);
        if kept_up && (habits.outruns_retention || !is_unusual) && !self.was_overdue {
            habits.outruns_retention |= ordinary > 0.0;
            return Step::Read;
        }
        let is_back_in_range = self.commit >= self.log.start;
        let resumed_from_nothing = was_expired && cursor.abandoned && self.has_members;
        if is_unusual || resumed_from_nothing || (self.was_overdue && is_back_in_range) {
            Step::Overtaken(self.overtaking(cursor, true))
        } else if ordinary > 0.0 && self.may_hide_a_reset(cursor) {
            Step::Overtaken(self.overtaking(cursor, false))
        } else if ordinary == 0.0 && was_expired && is_back_in_range && self.has_members {
            // A first step shows nothing of how far the group had read.
            Step::Overtaken(Overtaking { is_reset: true, ..Overtaking::default() })
        } else {
            Step::Read
        }
    }

    fn is_purge(&self, cursor: &Cursor, habits: Habits) -> bool {
        // Retention that empties a log puts a consumer that resets on the very same offset.
        let is_emptied_backlog = self.log.is_empty() && !cursor.keeps_up();
        self.commit >= self.log.start
            && match (self.retention_explains)() {
                Some(true) => false,
                Some(false) => habits.purges || self.commit == self.log.start,
                None => habits.purges || (self.commit == self.log.start && !is_emptied_backlog),
            }
    }

    /// A step of the usual size, by a group that was not gaining on a start which has now passed it. Small segments
    /// make small resets, and a long blind time makes any step look usual.
    fn may_hide_a_reset(&self, cursor: &Cursor) -> bool {
        // After a reset to the start, even a fast group is only a segment ahead of retention.
        if self.has_lost_recently && self.commit >= self.log.start && !cursor.keeps_up() {
            return true;
        }
        let Some(pace) = cursor.pace(Duration::MAX, cursor.read_at) else { return false };
        let projected = cursor.commit() as f64 + pace.read * self.now.seconds_after(cursor.read_at);
        let near_start = self.log.start as f64 + self.length() * NEAR;
        (self.commit >= self.log.start || self.is_after_blind_time(cursor))
            && !cursor.keeps_up()
            && !pace.is_gaining()
            && projected.min(self.commit as f64) <= near_start
            && (self.retention_explains)() != Some(false)
    }

    fn overtaking(&self, cursor: &Cursor, is_reset: bool) -> Overtaking {
        // A reset to the end lands on an end that is no older than the last poll, less the time that commits take.
        let unreported = f64::from(cursor.last_gap)
            * 2.0
            * cursor.pace(Duration::MAX, cursor.read_at).map_or(0.0, |pace| pace.written);
        let lands_near_end = self.commit as f64 >= cursor.log.end as f64 - (self.length() * NEAR).max(unreported);
        let is_far_past_start = (self.commit - self.log.start) as f64 > f64::from(cursor.ordinary_step) * RESET_FACTOR;
        let skipped_until = if lands_near_end && is_far_past_start { self.commit.min(self.log.end) } else { 0 };
        Overtaking {
            is_reset,
            deleted: self.unread_from..self.commit.min(self.log.start),
            skipped: self.log.start..skipped_until,
        }
    }

    fn length(&self) -> f64 {
        (self.log.end - self.log.start) as f64
    }
}
