//! One partition's start and end.

use std::ops::Range;
use std::time::Duration;

use super::history::{History, Reader};
use crate::analysis::context::Moment;
use crate::model::{EpochEnd, LogOffsets, Offset, Stability, Surveyed, Time};
use crate::stored;

/// Over how many polls the rate of writing is smoothed.
const RATE_POLLS: f32 = 30.0;

#[derive(Debug, Default)]
pub struct Log {
    believed: Option<SeenEnd>,
    pub truncated_at: Option<Time>,
    /// Offsets written and seconds passed, both fading.
    recent: (f32, f32),
    pub bytes_per_offset: Option<f32>,
    pub history: Option<Box<History>>,
    /// The end under an earlier leader, until the present one has shown that it has all of that.
    pub unverified: Option<Box<EpochEnd>>,
    open_transaction: Option<Box<OpenTransaction>>,
    doubted: bool,
    /// How much the latest poll found to have been written. Absent at the first.
    growth: Option<u32>,
    /// As read by the latest poll.
    fresh: LogOffsets,
}

#[derive(Clone, Copy, Debug)]
struct SeenEnd {
    end: Offset,
    leader_epoch: Option<i32>,
    time: Time,
}

#[derive(Debug)]
struct OpenTransaction {
    offset: Offset,
    first_seen: Time,
    last_seen: Time,
}

pub enum Movement {
    Grew(u64),
    Truncated { from_offset: Offset, to_offset: Offset },
}

impl Log {
    pub fn update(&mut self, offsets: LogOffsets, leader_epoch: Option<i32>, moment: Moment) -> Movement {
        self.fresh = offsets;
        if let Some(history) = &mut self.history {
            history.begin_poll();
        }
        let Some(end) = offsets.end() else { return Movement::Grew(0) };
        let new = SeenEnd { end, leader_epoch, time: moment.now };
        let old = self.believed.unwrap_or(new);
        self.growth = self.believed.map(|old| u32::try_from((end - old.end).max(0)).unwrap_or(u32::MAX));
        // Only a new leader can cut a log. Without one, a lower end is a stale answer until it is repeated.
        self.doubted = end < old.end && leader_epoch <= old.leader_epoch && !self.doubted;
        if self.doubted {
            self.fresh = LogOffsets::default();
            return Movement::Grew(0);
        }
        self.believed = Some(new);
        if let Some(epoch) = old.leader_epoch.filter(|_| leader_epoch > old.leader_epoch) {
            self.unverified.get_or_insert_with(|| Box::new(EpochEnd { epoch, end: old.end }));
        }
        if end < old.end {
            (self.truncated_at, self.history) = (Some(moment.now), None);
            return Movement::Truncated { from_offset: old.end, to_offset: end };
        }
        let (written, elapsed) = (end.abs_diff(old.end), new.time - old.time);
        let kept = (1.0 - elapsed.div_duration_f32(moment.interval) / RATE_POLLS).max(0.0);
        self.recent = (self.recent.0 * kept + written as f32, self.recent.1 * kept + elapsed.as_secs_f32());
        if let Some(history) = &mut self.history {
            history.arrivals.record(end, moment.now);
        }
        Movement::Grew(written)
    }

    /// What the survey could not read keeps its last value.
    pub fn learn(&mut self, surveyed: Surveyed, now: Time) {
        self.bytes_per_offset = surveyed.bytes_per_offset.or(self.bytes_per_offset);
        match (surveyed.stability, &mut self.open_transaction) {
            (Stability::Unknown, _) => {}
            (Stability::Stable, open) => *open = None,
            (Stability::OpenAt(offset), Some(open)) if open.offset == offset => open.last_seen = now,
            (Stability::OpenAt(offset), open) => {
                *open = Some(Box::new(OpenTransaction { offset, first_seen: now, last_seen: now }));
            }
        }
    }

    /// A lower bound on how long the last stable offset has stood behind the end.
    pub fn held_for(&self) -> Duration {
        self.open_transaction.as_ref().map_or(Duration::ZERO, |open| open.last_seen - open.first_seen)
    }

    /// Whether a reader of committed records can get no further than this commit, but for a marker.
    pub fn holds_back(&self, commit: Offset) -> bool {
        let (offset, _) = self.next_record(commit);
        let is_at = |open: &OpenTransaction| (open.offset - 1..=open.offset).contains(&offset);
        self.open_transaction.as_deref().is_some_and(is_at) && !self.held_for().is_zero()
    }

    /// Every group must say at each poll where it is, or what it needs is forgotten.
    pub fn add_reader(&mut self, reader: Reader) {
        let history = self.history.get_or_insert_with(|| {
            let mut history = Box::<History>::default();
            self.believed.inspect(|seen| history.arrivals.record(seen.end, seen.time));
            history
        });
        history.add_reader(reader);
    }

    pub fn end_poll(&mut self, moment: Moment) {
        self.history.take_if(|history| !history.end_poll(self.fresh.start(), moment));
    }

    pub fn offsets(&self) -> LogOffsets {
        self.fresh
    }

    /// The offsets that can be read now, if the latest poll saw both ends.
    pub fn range(&self) -> Option<Range<Offset>> {
        let end = self.fresh.end()?;
        Some(self.fresh.start()?.min(end)..end)
    }

    /// Where the end was at the poll before the latest.
    pub fn previous_end(&self) -> Option<Offset> {
        Some(self.believed?.end - Offset::from(self.growth?))
    }

    /// Offsets per second, from the second poll on.
    pub fn write_rate(&self) -> Option<f64> {
        let (offsets, seconds) = self.recent;
        // Fading never reaches zero by itself.
        (seconds > 0.0).then(|| if offsets < 0.1 { 0.0 } else { (offsets / seconds).into() })
    }

    /// The first offset from this commit on that may hold a record, and whether it is known to.
    pub fn next_record(&self, commit: Offset) -> (Offset, bool) {
        self.history.as_ref().map_or((commit, false), |history| history.markers.skip(commit))
    }

    /// Whether the log is known to have grown beyond this offset.
    pub fn is_past(&self, offset: Offset) -> bool {
        self.believed.is_some_and(|seen| seen.end > offset)
    }

    pub fn save(&self) -> stored::Log {
        stored::Log {
            end: self.believed.map(|SeenEnd { end, leader_epoch, time }| stored::LogEnd {
                offset: end,
                leader_epoch,
                time,
            }),
            truncated_at: self.truncated_at,
            recent_offsets: self.recent.0,
            recent_seconds: self.recent.1,
            bytes_per_offset: self.bytes_per_offset,
            history: self.history.as_deref().map(History::save),
            unverified: self.unverified.as_deref().map(|&EpochEnd { epoch, end }| stored::EpochEnd { epoch, end }),
            open_transaction: self.open_transaction.as_deref().map(|open| stored::OpenTransaction {
                offset: open.offset,
                seen: stored::Span { from: open.first_seen, until: open.last_seen },
            }),
        }
    }

    pub fn restore(stored: stored::Log) -> Self {
        Self {
            believed: stored.end.map(|stored::LogEnd { offset, leader_epoch, time }| SeenEnd {
                end: offset,
                leader_epoch,
                time,
            }),
            truncated_at: stored.truncated_at,
            recent: (stored.recent_offsets, stored.recent_seconds),
            bytes_per_offset: stored.bytes_per_offset,
            history: stored.history.map(|history| Box::new(History::restore(&history))),
            unverified: stored.unverified.map(|stored::EpochEnd { epoch, end }| Box::new(EpochEnd { epoch, end })),
            open_transaction: stored.open_transaction.map(|stored::OpenTransaction { offset, seen }| {
                Box::new(OpenTransaction { offset, first_seen: seen.from, last_seen: seen.until })
            }),
            ..Self::default()
        }
    }
}
