//! A client that commits once it has read a batch of some size is not late while there is less than that to read. One
//! that commits on a timer is. From outside, the two differ only when the traffic changes: then one keeps the size of
//! its steps, and the other the time between them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Time;
use crate::stored;

/// A smaller step is no batch, whatever makes it.
const SMALLEST_BATCH: f32 = 10.0;
/// The same for all of a group's partitions together.
const SMALLEST_TOTAL: f32 = 100.0;
/// Batches overshoot by what one fetch returns.
const MARGIN: f32 = 1.25;
const LATE_TIMER: f32 = 1.1;
/// A step of less than this share of a batch is small.
const SHORTFALL: f32 = 0.9;
/// A deployment flushes a few partial batches. More small steps in a row than this are the new size.
const FLUSHES: u8 = 8;
/// Two sizes or times within the first factor are the same, and beyond the second they differ.
const SAME: f32 = 1.2;
const DIFFERENT: f32 = 1.5;
/// A client that commits what has come within this long of a silence was not waiting for more.
const PROMPT: f32 = 120.0;
/// For reading and committing a batch once it is full.
const GRACE: Duration = Duration::from_mins(10);

/// What makes a group commit on a topic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trigger {
    #[default]
    Unknown,
    Size,
    /// Seen once.
    MaybeTimer,
    /// In seconds.
    Timer(f32),
}

/// Of one partition.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    pub size: f32,
    /// How many steps in a row have been smaller, and the largest of those.
    small_steps: u8,
    largest_small_step: f32,
    /// The size of an earlier step, and the seconds before it, to compare later ones with.
    earlier: (f32, f32),
    /// Whether it has stood at the end since its last step.
    pub was_idle: bool,
    /// Whether its last step was seen when it was made. If not, the wait since then seems shorter than it is.
    pub is_timed: bool,
    /// When there was last less to read than a batch.
    pub filling_at: Option<Time>,
}

/// A group's backlog and its batches, summed over partitions, for a client that counts them together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub backlog: f32,
    pub batches: f32,
}

/// A step of ordinary reading.
pub struct Move {
    pub size: f32,
    /// The seconds before it, and before the one before.
    pub wait: f32,
    pub last_wait: f32,
    pub reaches_end: bool,
}

impl Batch {
    pub fn learn(&mut self, step: Move, interval: Duration, trigger: &mut Trigger) {
        let Move { size, wait, last_wait, reaches_end } = step;
        let ratio = |one: f32, other: f32| (one / other).max(other / one);
        let (sizes, waits) = (ratio(size, self.earlier.0), ratio(wait, self.earlier.1));
        // Several batches can fall within one poll, and make steps of different sizes.
        let [is_single, is_long] = [2.0, 4.0].map(|polls| wait > interval.as_secs_f32() * polls);
        // After a silence, the wait is only the part since the first record.
        let is_whole = std::mem::replace(&mut self.is_timed, true) && !(self.was_idle && wait <= PROMPT);
        let committed_the_rest = self.small_steps > 0 && last_wait <= PROMPT;
        let is_prompt = self.was_idle && (reaches_end || committed_the_rest) && wait <= PROMPT;
        if is_prompt || (is_long && waits < SAME && sizes > DIFFERENT) {
            *trigger = match *trigger {
                Trigger::Unknown | Trigger::Size => Trigger::MaybeTimer,
                Trigger::MaybeTimer => Trigger::Timer(wait),
                Trigger::Timer(earlier) => Trigger::Timer(wait.max(earlier * 0.9)),
            };
        } else if is_single && is_whole && sizes < SAME && waits > DIFFERENT && size >= SMALLEST_BATCH {
            *trigger = Trigger::Size;
        }
        if sizes.max(waits) > DIFFERENT && is_whole {
            self.earlier = (size, wait);
        }
        (self.small_steps, self.largest_small_step) = (self.small_steps + 1, self.largest_small_step.max(size));
        if size >= self.size * SHORTFALL || self.small_steps >= FLUSHES {
            (self.size, self.small_steps, self.largest_small_step) = (self.largest_small_step, 0, 0.0);
        }
    }

    /// `together` is present if no partition of the group has moved during this wait.
    pub fn observe(&mut self, backlog: u64, waited: Duration, trigger: Trigger, together: Option<Totals>, now: Time) {
        let fits = |backlog: f32, batch: f32, smallest| batch >= smallest && backlog < batch * MARGIN;
        let has_room = fits(backlog as f32, self.size, SMALLEST_BATCH)
            || together.is_some_and(|totals| fits(totals.backlog, totals.batches, SMALLEST_TOTAL));
        if matches!(trigger, Trigger::Timer(seconds) if waited.as_secs_f32() > seconds * LATE_TIMER) {
            self.filling_at = None;
        } else if has_room {
            self.filling_at = Some(now);
        }
    }

    pub fn is_filling(&self, now: Time) -> bool {
        self.filling_at.is_some_and(|time| now - time < GRACE)
    }

    pub fn save(&self) -> stored::Batch {
        let Self {
            size,
            small_steps,
            largest_small_step,
            earlier: (earlier_size, earlier_wait),
            was_idle,
            filling_at,
            ..
        } = *self;
        stored::Batch { size, small_steps, largest_small_step, earlier_size, earlier_wait, was_idle, filling_at }
    }

    pub fn restore(
        stored::Batch { size, small_steps, largest_small_step, earlier_size, earlier_wait, was_idle, filling_at }: stored::Batch,
    ) -> Self {
        Self {
            size,
            small_steps: small_steps % FLUSHES,
            largest_small_step,
            earlier: (earlier_size, earlier_wait),
            was_idle,
            is_timed: false,
            filling_at,
        }
    }
}

impl Trigger {
    pub fn save(self) -> (stored::Trigger, f32) {
        match self {
            Self::Unknown => (stored::Trigger::Unknown, 0.0),
            Self::Size => (stored::Trigger::Size, 0.0),
            Self::MaybeTimer => (stored::Trigger::MaybeTimer, 0.0),
            Self::Timer(seconds) => (stored::Trigger::Timer, seconds),
        }
    }

    pub fn restore(stored: stored::Trigger, seconds: f32) -> Self {
        match stored {
            stored::Trigger::Unknown => Self::Unknown,
            stored::Trigger::Size => Self::Size,
            stored::Trigger::MaybeTimer => Self::MaybeTimer,
            stored::Trigger::Timer => Self::Timer(seconds),
        }
    }
}
