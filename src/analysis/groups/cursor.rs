//! One group's commit on one partition, and how it has been moving.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::hold::Hold;
use super::pace::{PaceWindow, Position};
use super::step::{Facts, Membership, Step};
use crate::analysis::logs::Log;
use crate::judge::{Pace, Timescale};
use crate::model::{Offset, Time};
use crate::stored;

/// Inside the log, a burst of reading looks just like a jump, so it takes this many ordinary steps to call it one.
pub const JUMP_FACTOR: f64 = 10.0;
/// Lets one big catch-up fade from what counts as an ordinary step.
const STEP_DECAY: f32 = 0.98;
/// With more polls than this missing, lagwatch was not looking.
const BLIND_POLLS: u32 = 3;

/// What a cursor's position rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Commitment {
    Committed,
    /// The commit has expired or been deleted, and the position is where it stood.
    Remembered,
    /// There has been none, and the position is the start. Nothing shows that the group means to read the partition.
    Unassigned,
    /// The same, and a member has been assigned it.
    Assigned,
    /// The same, and the partition was added to a topic that the group reads.
    Added,
}

/// Serde is for `Packed`, and never reaches the disk.
#[derive(Debug, Serialize, Deserialize)]
pub struct Cursor {
    pub commitment: Commitment,
    /// When the commit last moved, or was first seen.
    pub committed_at: Time,
    /// The commit's latest move, or the last time that it had nothing to read.
    pub last_move: Position,
    /// The log as it was when the commit was last read, and when that was.
    pub log: Range<Offset>,
    pub read_at: Time,
    /// Since when the commit has stood still with something to read.
    pub waiting_since: Option<Time>,
    /// When retention last left nothing to read during that wait.
    emptied_at: Option<Time>,
    pub hold: Hold,
    pub batch: Batch,
    /// The seconds for which it stood before its latest move. Zero before the first.
    pub last_gap: f32,
    /// The largest recent step that was ordinary reading. Zero before the first.
    pub ordinary_step: f32,
    /// The best pace so far, in offsets per second.
    best_pace: f32,
    /// Whether it has been seen to leave a backlog. Until then its pace is only that of the producers.
    has_shown_top_speed: bool,
    /// The seconds since its latest move in which a consumer may have been reading.
    reading_time: f32,
    /// Whether the group has been seen without members since then, so that its next member starts from the commit.
    pub was_deserted: bool,
    /// Whether a member held the partition when that could last be seen.
    pub is_owned: bool,
    /// Whether the commit has been beyond the end in two polls running.
    pub is_beyond_end: bool,
    /// Offsets below this are counted as lost already, or expired before the group was first seen.
    pub counted_until: Offset,
    pace_window: PaceWindow,
}

impl Cursor {
    pub fn new(commit: Offset, log: Range<Offset>, now: Time) -> Self {
        let last_move = Position { time: now, commit, end: log.end };
        Self {
            last_move,
            counted_until: log.start,
            log,
            read_at: now,
            waiting_since: None,
            commitment: Commitment::Committed,
            committed_at: now,
            emptied_at: None,
            hold: Hold::default(),
            batch: Batch::default(),
            last_gap: 0.0,
            ordinary_step: 0.0,
            best_pace: 0.0,
            has_shown_top_speed: false,
            reading_time: 0.0,
            was_deserted: false,
            is_owned: false,
            is_beyond_end: false,
            pace_window: PaceWindow::new(last_move),
        }
    }

    pub fn without_commit(commitment: Commitment, from: Offset, now: Time) -> Self {
        Self { commitment, ..Self::new(from, from..from, now) }
    }

    /// What was counted as lost stays so, and nothing below the start is counted afterwards.
    pub fn first_committed(&self, new: &Facts) -> Self {
        let counted_until = self.counted_until.min(new.commit).max(new.log.start);
        Self { counted_until, is_owned: self.is_owned, ..Self::new(new.commit, new.log.clone(), new.now) }
    }

    /// With these added to every offset and time, so that the opposites undo it.
    pub fn shifted(mut self, offsets: Offset, millis: i64) -> Self {
        let shift_offset = |offset: &mut Offset| *offset = offset.wrapping_add(offsets);
        let shift_time = |time: &mut Time| time.0 = time.0.wrapping_add(millis);
        let [older, newer] = &mut self.pace_window.0;
        for Position { time, commit, end } in [&mut self.last_move, older, newer] {
            shift_time(time);
            [commit, end].into_iter().for_each(shift_offset);
        }
        [&mut self.log.start, &mut self.log.end, &mut self.counted_until].into_iter().for_each(shift_offset);
        let times = [&mut self.waiting_since, &mut self.emptied_at, &mut self.batch.filling_at].into_iter().flatten();
        times.chain([&mut self.read_at, &mut self.committed_at]).for_each(shift_time);
        self
    }

    pub fn commit(&self) -> Offset {
        self.last_move.commit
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

    /// Since when it has waited with something that can still be read.
    pub fn readable_since(&self) -> Option<Time> {
        self.waiting_since.map(|since| since.max(self.emptied_at.unwrap_or(since)))
    }

    /// Without a commit: the first offset that was written for this group, if any was.
    pub fn meant_to_read_from(&self, log: &Log) -> Offset {
        if log.is_past(self.counted_until) { self.counted_until.max(self.commit()) } else { self.commit() }
    }

    /// Whether its latest move left no more than a step or two to read.
    pub fn keeps_up(&self) -> bool {
        (self.last_move.end - self.commit()) as f32 <= self.ordinary_step * 2.0
    }

    /// Whether lagwatch was not looking between the last sight of the commit and this one.
    pub fn follows_blind_time(&self, new: &Facts) -> bool {
        new.now - self.read_at > new.interval * BLIND_POLLS
    }

    /// How far ordinary reading takes it in the time since the last poll. Absent until it has been seen to read.
    pub fn expected_step(&self, new: &Facts) -> Option<f64> {
        (self.ordinary_step > 0.0).then(|| f64::from(self.ordinary_step) * self.steps_until(new))
    }

    /// How far beyond its commit the group can have read. Absent if its top speed has never shown.
    pub fn reach(&self, interval: Duration) -> Option<Offset> {
        let seconds = self.reading_time + interval.as_secs_f32();
        self.has_shown_top_speed.then(|| self.best_pace.mul_add(seconds, self.ordinary_step).ceil() as Offset)
    }

    pub fn pace(&self, timescale: &Timescale, now: Time) -> Option<Pace> {
        let has_stopped = self.waited(now) > timescale.patience();
        let pace = self.measured_pace(has_stopped && timescale.is_late, now)?;
        Some(if has_stopped && (timescale.is_late || !self.is_between_moves(now)) {
            Pace { read: 0.0, ..pace }
        } else {
            pace
        })
    }

    /// As of the last poll.
    pub fn last_pace(&self) -> Option<Pace> {
        self.measured_pace(false, self.read_at)
    }

    pub fn is_between_moves(&self, now: Time) -> bool {
        self.waited(now).as_secs_f32() <= self.last_gap * 2.0
    }

    /// Between moves it is measured up to the last, so that the sawtooth cancels out.
    fn measured_pace(&self, is_late: bool, now: Time) -> Option<Pace> {
        let present = Position { time: now, commit: self.commit(), end: self.log.end };
        self.pace_window.pace_until(if self.is_between_moves(now) && !is_late { self.last_move } else { present })
    }

    /// Before the step is classified: the time since the last poll has passed, whatever the commit did in it.
    /// From `hidden_since` on, polls could not read it. Nor then, most likely, could its member have moved it.
    pub fn pass_time(&mut self, new: &Facts, is_owned: bool, hidden_since: Option<Time>) {
        if self.waiting_since.is_some() {
            let until = hidden_since.map_or(new.now, |time| time.max(self.read_at + new.interval).min(new.now));
            self.hold.pass(until - self.read_at, self.is_owned, is_owned);
        }
        self.is_owned = is_owned;
        let nobody_read = self.was_deserted && !new.has_members() && !self.follows_blind_time(new);
        if !nobody_read {
            self.reading_time += (new.now - self.read_at).as_secs_f32();
        }
    }

    /// `unread` is how much of the step was not made by reading.
    pub fn advance(&mut self, new: &Facts, step: &Step, unread: u64, window: Duration) {
        let position = Position { time: new.now, commit: new.commit, end: new.log.end };
        let size = (new.commit.abs_diff(self.commit()) as f64 / self.steps_until(new)) as f32;
        match step {
            Step::Still => {}
            Step::Read | Step::Purged => self.learn_from_reading(new, size),
            // A job that always moves like this soon stops being reported.
            Step::Jump => self.ordinary_step = size.min(self.ordinary_step * JUMP_FACTOR as f32),
            Step::Overtaken(_) => self.pace_window.discount(unread as Offset),
            Step::Replay | Step::Rewind | Step::BackIntoRange => self.pace_window = PaceWindow::new(position),
        }
        let has_moved = *step != Step::Still;
        let has_backlog = new.next_record < new.log.end;
        if has_moved && !self.follows_blind_time(new) {
            self.last_gap = self.waited(new.now).max(new.interval).as_secs_f32();
        }
        self.is_beyond_end = new.commit > new.log.end && self.commit() > self.log.end;
        if has_moved || !has_backlog {
            self.pace_window.record(position, window);
            (self.last_move, self.waiting_since, self.reading_time, self.was_deserted) = (position, None, 0.0, false);
        }
        if has_moved {
            self.committed_at = new.now;
        }
        let is_emptied = has_backlog && new.log.is_empty();
        if has_moved || !has_backlog || is_emptied {
            self.hold.restart();
            (self.emptied_at, self.batch.filling_at) = (is_emptied.then_some(new.now), None);
        }
        self.batch.is_timed &= !(has_moved && self.follows_blind_time(new));
        self.batch.was_idle = !has_moved && (self.batch.was_idle || !has_backlog);
        if has_backlog {
            self.waiting_since.get_or_insert(new.now);
        }
        self.was_deserted |= new.membership == Membership::Deserted;
        (self.log, self.read_at) = (new.log.clone(), new.now);
    }

    /// How many of the group's usual steps can lie between the last poll and this one.
    pub fn steps_until(&self, new: &Facts) -> f64 {
        (new.now.seconds_after(self.read_at) / new.interval.as_secs_f64().max(self.last_gap.into())).max(1.0)
    }

    fn learn_from_reading(&mut self, new: &Facts, size: f32) {
        self.ordinary_step = size.max(self.ordinary_step * STEP_DECAY);
        let seconds = self.reading_time.max(new.interval.as_secs_f32());
        self.best_pace = self.best_pace.max(new.commit.abs_diff(self.commit()) as f32 / seconds);
        self.has_shown_top_speed |= (self.log.end - new.commit) as f32 > self.ordinary_step;
    }

    pub fn save(self) -> stored::Cursor {
        let position = |Position { time, commit, end }| stored::Position { time, commit, end };
        stored::Cursor {
            last_move: position(self.last_move),
            start: self.log.start,
            end: self.log.end,
            read_at: self.read_at,
            waiting_since: self.waiting_since,
            last_gap: self.last_gap,
            ordinary_step: self.ordinary_step,
            best_pace: self.best_pace,
            has_shown_top_speed: self.has_shown_top_speed,
            reading_time: self.reading_time,
            was_deserted: self.was_deserted,
            is_owned: self.is_owned,
            is_beyond_end: self.is_beyond_end,
            counted_until: self.counted_until,
            pace_from: self.pace_window.0.map(position),
            commitment: match self.commitment {
                Commitment::Committed => stored::Commitment::Committed,
                Commitment::Remembered => stored::Commitment::Remembered,
                Commitment::Unassigned => stored::Commitment::Unassigned,
                Commitment::Assigned => stored::Commitment::Assigned,
                Commitment::Added => stored::Commitment::Added,
            },
            committed_at: self.committed_at,
            emptied_at: self.emptied_at,
            held: self.hold.seconds,
            last_held: self.hold.last_seconds,
            has_restarted: self.hold.has_restarted,
            batch: self.batch.save(),
        }
    }

    pub fn restore(stored: stored::Cursor) -> Self {
        let position = |stored::Position { time, commit, end }| Position { time, commit, end };
        Self {
            last_move: position(stored.last_move),
            log: stored.start..stored.end,
            read_at: stored.read_at,
            waiting_since: stored.waiting_since,
            last_gap: stored.last_gap,
            ordinary_step: stored.ordinary_step,
            best_pace: stored.best_pace,
            has_shown_top_speed: stored.has_shown_top_speed,
            reading_time: stored.reading_time,
            was_deserted: stored.was_deserted,
            is_owned: stored.is_owned,
            is_beyond_end: stored.is_beyond_end,
            counted_until: stored.counted_until,
            pace_window: PaceWindow(stored.pace_from.map(position)),
            commitment: match stored.commitment {
                stored::Commitment::Committed => Commitment::Committed,
                stored::Commitment::Remembered => Commitment::Remembered,
                stored::Commitment::Unassigned => Commitment::Unassigned,
                stored::Commitment::Assigned => Commitment::Assigned,
                stored::Commitment::Added => Commitment::Added,
            },
            committed_at: stored.committed_at,
            emptied_at: stored.emptied_at,
            hold: Hold { seconds: stored.held, last_seconds: stored.last_held, has_restarted: stored.has_restarted },
            batch: Batch::restore(stored.batch),
        }
    }
}
