//! One group's commit on one partition, and what each of its moves means.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Offset, Time};

/// A step this many times the largest ordinary one was not made by reading.
const RESET_FACTOR: f64 = 2.0;
/// Inside the log, a burst of reading looks just like a jump, so it takes far more to call it one.
const JUMP_FACTOR: f64 = 10.0;
const SMALL_REPLAY: u64 = 100;
/// Lets one big catch-up fade from what counts as an ordinary step.
const STEP_DECAY: f32 = 0.98;

#[derive(Debug, Serialize, Deserialize)]
pub struct Cursor {
    pub commit: Offset,
    /// The log as it was when the commit was last read, and when that was.
    pub log: Range<Offset>,
    read_at: Time,
    pub moved_at: Time,
    /// The largest recent step that was ordinary reading. Zero before the first.
    ordinary_step: f32,
    /// Whether the commit has been beyond the end in two polls running.
    pub beyond_end: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Still,
    Read,
    /// Back by about one commit, as after a rebalance.
    Replay,
    Rewind,
    Jump,
    OutOfRange,
}

/// What is known of the group beyond this partition.
pub struct Habits {
    pub has_members: bool,
    /// How many polls' worth of steps can lie between two sightings, per second.
    pub polls_per_second: f64,
}

impl Cursor {
    pub fn new(commit: Offset, log: Range<Offset>, now: Time) -> Self {
        Self { commit, log, read_at: now, moved_at: now, ordinary_step: 0.0, beyond_end: false }
    }

    /// The readable backlog. A commit beyond the end is a fault, and has none.
    pub fn lag(&self) -> Option<u64> {
        u64::try_from(self.log.end - self.commit.max(self.log.start)).ok()
    }

    pub fn expired(&self) -> u64 {
        u64::try_from(self.log.start - self.commit).unwrap_or(0)
    }

    pub fn advance(&mut self, commit: Offset, log: Range<Offset>, habits: &Habits, now: Time) -> Step {
        let polls = (now.seconds_after(self.read_at) * habits.polls_per_second).max(1.0);
        let step = match commit.cmp(&self.commit) {
            std::cmp::Ordering::Equal => Step::Still,
            std::cmp::Ordering::Less => self.judge_backward(commit, &log, habits),
            std::cmp::Ordering::Greater => self.judge_forward(commit, &log, polls),
        };
        let size = (commit.abs_diff(self.commit) as f64 / polls) as f32;
        match step {
            Step::Read => self.ordinary_step = size.max(self.ordinary_step * STEP_DECAY),
            // A job that always moves like this soon stops being reported.
            Step::Jump => self.ordinary_step = size.min(self.ordinary_step * JUMP_FACTOR as f32),
            _ => {}
        }
        if step != Step::Still {
            self.moved_at = now;
        }
        self.beyond_end = commit > log.end && self.commit > self.log.end;
        (self.commit, self.log, self.read_at) = (commit, log, now);
        step
    }

    fn judge_backward(&self, commit: Offset, log: &Range<Offset>, habits: &Habits) -> Step {
        let size = commit.abs_diff(self.commit);
        let is_small = size <= SMALL_REPLAY || (habits.has_members && size as f32 <= self.ordinary_step);
        if self.commit > log.end.min(self.log.end) {
            Step::OutOfRange
        } else if is_small && commit > log.start {
            Step::Replay
        } else {
            Step::Rewind
        }
    }

    fn judge_forward(&self, commit: Offset, log: &Range<Offset>, polls: f64) -> Step {
        let ordinary = f64::from(self.ordinary_step) * polls;
        let was_waiting = (commit.min(self.log.end) - self.commit) as f64;
        if self.commit < log.start
            && (commit - self.commit) as f64 > ordinary * RESET_FACTOR
            && (ordinary > 0.0 || self.expired() > 0)
        {
            Step::OutOfRange
        } else if ordinary > 0.0 && was_waiting > (ordinary * JUMP_FACTOR).max(SMALL_REPLAY as f64) {
            Step::Jump
        } else {
            Step::Read
        }
    }
}
