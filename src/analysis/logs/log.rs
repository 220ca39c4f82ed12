//! One partition's start and end.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{LogOffsets, Offset, Time};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Log {
    /// The last end that was believed, and the leader epoch that it was read in.
    believed_end: Option<(Offset, Option<i32>)>,
    pub truncated_at: Option<Time>,
    #[serde(skip)]
    doubted: bool,
    /// As read by the latest poll.
    #[serde(skip)]
    fresh: LogOffsets,
}

pub enum Movement {
    Grew(u64),
    Truncated { from_offset: Offset, to_offset: Offset },
}

impl Log {
    pub fn update(&mut self, offsets: LogOffsets, epoch: Option<i32>, now: Time) -> Movement {
        self.fresh = offsets;
        let Some(end) = offsets.end else { return Movement::Grew(0) };
        let (old_end, old_epoch) = self.believed_end.unwrap_or((end, epoch));
        // Only a new leader can cut a log. Without one, a lower end is a stale answer until it is repeated.
        self.doubted = end < old_end && epoch <= old_epoch && !self.doubted;
        if self.doubted {
            self.fresh = LogOffsets::default();
            return Movement::Grew(0);
        }
        self.believed_end = Some((end, epoch));
        if end < old_end {
            self.truncated_at = Some(now);
            return Movement::Truncated { from_offset: old_end, to_offset: end };
        }
        Movement::Grew(end.abs_diff(old_end))
    }

    pub fn offsets(&self) -> LogOffsets {
        self.fresh
    }

    /// The offsets that can be read now, if the latest poll saw both ends.
    pub fn range(&self) -> Option<Range<Offset>> {
        let end = self.fresh.end?;
        Some(self.fresh.start?.min(end)..end)
    }

    /// Whether the log is known to have grown beyond this offset.
    pub fn is_past(&self, offset: Offset) -> bool {
        self.believed_end.is_some_and(|(end, _)| end > offset)
    }
}
