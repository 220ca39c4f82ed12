//! One group's commit on one partition, and how it has been moving.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::pace::{Anchors, Pace, Position};
use super::step::{JUMP_FACTOR, Sighting, Step};
use crate::model::{Offset, Time};

/// Lets one big catch-up fade from what counts as an ordinary step.
const STEP_DECAY: f32 = 0.98;

#[derive(Debug, Serialize, Deserialize)]
pub struct Cursor {
    /// The commit's latest move, or the last time that it had nothing to read.
    pub moved: Position,
    /// The log as it was when the commit was last read, and when that was.
    pub log: Range<Offset>,
    pub read_at: Time,
    /// Since when the commit has stood still with something to read.
    pub waiting_since: Option<Time>,
    /// The seconds for which it stood before its latest move.
    pub last_gap: f32,
    /// The largest recent step that was ordinary reading. Zero before the first.
    pub ordinary_step: f32,
    /// The best pace so far, in offsets per second.
    pub best_pace: f32,
    /// Whether it has been seen to leave a backlog. Until then its pace is only that of the producers.
    pub stretched: bool,
    /// The seconds since its latest move in which a consumer may have been reading.
    pub reading_time: f32,
    /// Whether the group has been seen without members since then, so that its next member starts from the commit.
    pub abandoned: bool,
    /// Whether a member held the partition when that could last be seen.
    pub owned: bool,
    /// Whether the commit has been beyond the end in two polls running.
    pub beyond_end: bool,
    /// Offsets below this are counted as lost already, or expired before the group was first seen.
    pub mark: Offset,
    anchors: Anchors,
}

impl Cursor {
    pub fn new(commit: Offset, log: Range<Offset>, now: Time) -> Self {
        let moved = Position { time: now, commit, end: log.end };
        Self {
            moved,
            mark: log.start,
            log,
            read_at: now,
            waiting_since: None,
            last_gap: 0.0,
            ordinary_step: 0.0,
            best_pace: 0.0,
            stretched: false,
            reading_time: 0.0,
            abandoned: false,
            owned: false,
            beyond_end: false,
            anchors: Anchors::new(moved),
        }
    }

    /// With these added to every offset and time, so that the opposites undo it.
    pub fn shifted(mut self, offsets: Offset, millis: i64) -> Self {
        let shift_offset = |offset: &mut Offset| *offset = offset.wrapping_add(offsets);
        let shift_time = |time: &mut Time| time.0 = time.0.wrapping_add(millis);
        let [older, newer] = &mut self.anchors.0;
        for Position { time, commit, end } in [&mut self.moved, older, newer] {
            shift_time(time);
            [commit, end].into_iter().for_each(shift_offset);
        }
        [&mut self.log.start, &mut self.log.end, &mut self.mark].into_iter().for_each(shift_offset);
        self.waiting_since.iter_mut().chain([&mut self.read_at]).for_each(shift_time);
        self
    }

    pub fn commit(&self) -> Offset {
        self.moved.commit
    }

    /// The readable backlog. A commit beyond the end is a fault, and has none.
    pub fn lag(&self) -> Option<u64> {
        u64::try_from(self.log.end - self.commit().max(self.log.start)).ok()
    }

    pub fn expired(&self) -> u64 {
        u64::try_from(self.log.start - self.commit()).unwrap_or(0)
    }

    pub fn waited(&self, now: Time) -> Duration {
        self.waiting_since.map_or(Duration::ZERO, |since| now - since)
    }

    /// Whether its latest move left no more than a step or two to read.
    pub fn keeps_up(&self) -> bool {
        (self.moved.end - self.commit()) as f32 <= self.ordinary_step * 2.0
    }

    /// How far beyond its commit the group can have read. Absent if its top speed has never shown.
    pub fn reach(&self, interval: Duration) -> Option<Offset> {
        let seconds = self.reading_time + interval.as_secs_f32();
        self.stretched.then(|| self.best_pace.mul_add(seconds, self.ordinary_step).ceil() as Offset)
    }

    /// `patience` is how long the commit may stand before the group is taken to read nothing.
    pub fn pace(&self, patience: Duration, now: Time) -> Option<Pace> {
        let waited = self.waited(now).as_secs_f32();
        if waited <= self.last_gap * 2.0 {
            return self.anchors.pace_until(self.moved);
        }
        let pace = self.anchors.pace_until(Position { time: now, commit: self.commit(), end: self.log.end })?;
        Some(if waited > patience.as_secs_f32() { Pace { read: 0.0, ..pace } } else { pace })
    }

    /// Before `step` is judged: the time since the last poll has passed, whatever the commit did in it.
    pub fn age(&mut self, seen: &Sighting<'_>) {
        let was_deserted = self.abandoned && !seen.has_members && !seen.is_after_blind_time(self);
        if !was_deserted {
            self.reading_time += (seen.now - self.read_at).as_secs_f32();
        }
    }

    /// `unread` is how much of the step was not made by reading.
    pub fn advance(&mut self, seen: &Sighting<'_>, step: &Step, unread: u64, window: Duration) {
        let position = Position { time: seen.now, commit: seen.commit, end: seen.log.end };
        let size = (seen.commit.abs_diff(self.commit()) as f64 / seen.steps_since(self)) as f32;
        match step {
            Step::Still => {}
            Step::Read | Step::Purged => self.learn_from_reading(seen, size),
            // A job that always moves like this soon stops being reported.
            Step::Jump => self.ordinary_step = size.min(self.ordinary_step * JUMP_FACTOR as f32),
            Step::Overtaken(_) => self.anchors.discount(unread as Offset),
            Step::Replay | Step::Rewind | Step::BackIntoRange => self.anchors = Anchors::new(position),
        }
        let has_moved = *step != Step::Still;
        let has_backlog = seen.next_record < seen.log.end;
        if has_moved && !seen.is_after_blind_time(self) {
            self.last_gap = self.waited(seen.now).max(seen.interval).as_secs_f32();
        }
        self.beyond_end = seen.commit > seen.log.end && self.commit() > self.log.end;
        if has_moved || !has_backlog {
            self.anchors.record(position, window);
            (self.moved, self.waiting_since, self.reading_time, self.abandoned) = (position, None, 0.0, false);
        }
        if has_backlog {
            self.waiting_since.get_or_insert(seen.now);
        }
        self.abandoned |= seen.is_deserted;
        (self.log, self.read_at) = (seen.log.clone(), seen.now);
    }

    fn learn_from_reading(&mut self, seen: &Sighting<'_>, size: f32) {
        self.ordinary_step = size.max(self.ordinary_step * STEP_DECAY);
        let seconds = self.reading_time.max(seen.interval.as_secs_f32());
        self.best_pace = self.best_pace.max(seen.commit.abs_diff(self.commit()) as f32 / seconds);
        self.stretched |= (self.log.end - seen.commit) as f32 > self.ordinary_step;
    }
}
