//! One partition as a broker keeps it: segments that roll by size, and go whole.

use std::collections::VecDeque;
use std::ops::Range;

use lagwatch::model::{Offset, Retention, Stamped, Time};

pub const RECORD_BYTES: u64 = 500;

#[derive(Clone)]
pub struct Log {
    pub range: Range<Offset>,
    /// How many records a segment holds.
    pub segment: i64,
    /// The first offset and the timestamp of each write. Timestamps never fall.
    writes: VecDeque<Stamped>,
    /// The first offset and the last timestamp of each segment.
    segments: VecDeque<Stamped>,
}

impl Log {
    pub fn new(start: Offset, segment: i64) -> Self {
        Self { range: start..start, segment, writes: VecDeque::new(), segments: VecDeque::new() }
    }

    pub fn append(&mut self, count: i64, timestamp: Time) {
        if count == 0 {
            return;
        }
        match self.segments.back_mut() {
            Some((base, newest)) if self.range.end - *base < self.segment => *newest = timestamp,
            _ => self.segments.push_back((self.range.end, timestamp)),
        }
        self.writes.push_back((self.range.end, timestamp));
        self.range.end += count;
    }

    pub fn enforce(&mut self, retention: Retention, now: Time) {
        while let Some(&(_, newest)) = self.segments.front() {
            let next = self.segments.get(1).map_or(self.range.end, |&(base, _)| base);
            let too_old = retention.time.is_some_and(|limit| now - newest > limit);
            let too_large = retention.bytes.is_some_and(|limit| (self.range.end - next) as u64 * RECORD_BYTES >= limit);
            if !too_old && !too_large {
                break;
            }
            self.segments.pop_front();
            self.delete_before(next);
        }
    }

    pub fn delete_before(&mut self, offset: Offset) {
        self.range.start = self.range.start.max(offset);
        while self.writes.get(1).map_or(self.range.end, |&(first, _)| first) <= self.range.start
            && self.writes.pop_front().is_some()
        {}
    }

    /// What ListOffsets answers for a time.
    pub fn first_at(&self, time: Time) -> Option<Stamped> {
        let &(offset, timestamp) = self.writes.get(self.writes.partition_point(|&(_, stamp)| stamp < time))?;
        Some((offset.max(self.range.start), timestamp))
    }

    pub fn timestamp(&self, offset: Offset) -> Option<Time> {
        let index = self.writes.partition_point(|&(first, _)| first <= offset).checked_sub(1)?;
        self.range.contains(&offset).then(|| self.writes[index].1)
    }
}
