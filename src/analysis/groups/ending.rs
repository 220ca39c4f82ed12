//! Some clients commit the last offset that they read, rather than the next. Such a client never reaches the end.

use super::cursor::Cursor;
use super::step::{Facts, Step};
use crate::model::Offset;

/// Coming to rest one short of the end this often, with no commit at the end in between, is a habit.
const RESTS: u8 = 3;
/// A client that is always busy never comes to rest, and only its first silence would tell.
const STEPS: u8 = 100;

/// Of one group on one topic, since a commit was last at the end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ending {
    pub rests_short: u8,
    pub steps_short: u8,
}

/// What the partitions show in one poll. One poll counts once, since all partitions can stick together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Landing {
    #[default]
    None,
    Short,
    RestsShort,
    AtEnd,
}

impl Landing {
    pub fn of(old: &Cursor, step: &Step, new: &Facts) -> Self {
        let has_just_moved = old.committed_at == old.read_at && old.last_gap > 0.0;
        match step {
            Step::Read if new.commit == new.log.end => Self::AtEnd,
            Step::Read => Self::Short,
            // One more offset if a transaction's marker follows the record.
            Step::Still
                if has_just_moved && old.log.end == new.log.end && (1..=2).contains(&(new.log.end - new.commit)) =>
            {
                Self::RestsShort
            }
            _ => Self::None,
        }
    }
}

impl Ending {
    pub fn observe(&mut self, landing: Landing) {
        match landing {
            Landing::None => {}
            Landing::Short => self.steps_short = self.steps_short.saturating_add(1),
            Landing::RestsShort => self.rests_short = self.rests_short.saturating_add(1),
            Landing::AtEnd => *self = Self::default(),
        }
    }

    pub fn next_to_read(&self, commit: Offset) -> Offset {
        commit.saturating_add((self.rests_short >= RESTS).into())
    }

    pub fn may_commit_last_read(&self) -> bool {
        self.steps_short >= STEPS
    }
}
