//! Enters each step of a commit into the group's counters, losses and events.

use std::ops::Range;
use std::time::Duration;

use super::cursor::Cursor;
use super::losses::{Entry, Losses, RECENT, restore_lost, save_lost};
use super::skips::{Skips, Suspect};
use super::step::{Certainty, Facts, Overtaking, Step};
use crate::analysis::context::Context;
use crate::model::{Cause, CommitMove, Detail, Name, Offset, ProgressTotals, ResetKind, Time};
use crate::stored;

/// A group that rebalances without end replays a little on every partition, every time.
const REPLAYS_APART: Duration = Duration::from_mins(10);

/// Of one group on one topic.
#[derive(Debug, Default)]
pub struct Account {
    pub consumed: u64,
    pub totals: ProgressTotals,
    pub losses: Losses,
    pub skips: Skips,
    replayed_at: Option<Time>,
}

/// Where a step was taken, and in what circumstances.
pub struct Place<'a> {
    pub group: &'a Name,
    pub topic: &'a Name,
    pub partition: usize,
    pub facts: &'a Facts,
    /// Whether its log has been cut since the commit last moved.
    pub was_truncated: bool,
    /// Whether the first unread offset is known to hold a record, rather than a marker.
    pub has_record: bool,
    /// Whether the group chose to start among records that were about to go.
    pub started_at_the_edge: bool,
    pub has_left: bool,
    /// Whether a step that counts as loss was most likely reading, so that it raises no alarm.
    pub was_attended: bool,
}

impl Account {
    /// Returns how many offsets of the step were not read.
    pub fn enter(&mut self, step: &Step, cursor: &mut Cursor, place: &Place<'_>, context: &mut Context<'_>) -> u64 {
        let (facts, from_offset) = (place.facts, cursor.commit());
        let moved = || place.commit_move(from_offset);
        let (size, mut unread) = (facts.commit.abs_diff(from_offset), 0);
        if *step != Step::Still {
            self.losses.group_moved();
        }
        match step {
            Step::Still if facts.was_overdue && !place.has_left => {
                let range = facts.unread_from..facts.log.start;
                if self.count_deleted(range, Certainty::Certain, cursor, place, context) && place.lost_a_record() {
                    self.losses.alarm_while_still(facts.now);
                }
            }
            Step::Still => {}
            Step::Read | Step::Purged => self.consumed = self.consumed.saturating_add(size),
            Step::Replay if self.replayed_at.is_some_and(|time| facts.now - time < REPLAYS_APART) => {}
            Step::Replay => {
                self.replayed_at = Some(facts.now);
                context.emit(Detail::Rewind(moved()));
            }
            Step::Rewind => self.reset(ResetKind::Rewind, Detail::Rewind(moved()), context),
            Step::Jump => context.emit(Detail::JumpForward(moved())),
            Step::BackIntoRange => {
                let kind = if place.was_truncated { ResetKind::Truncation } else { ResetKind::OutOfRange };
                self.reset(kind, Detail::OutOfRangeReset(moved()), context);
            }
            Step::Overtaken(overtaking) => {
                if overtaking.reset == Certainty::Certain {
                    self.reset(ResetKind::OutOfRange, Detail::OutOfRangeReset(moved()), context);
                }
                self.overtaken(overtaking, cursor, place, context);
                let landed = facts.log.start.max(overtaking.skipped.end).max(from_offset).min(facts.commit);
                unread = landed.abs_diff(from_offset);
                self.consumed = self.consumed.saturating_add(size - unread);
            }
        }
        if facts.commit >= facts.log.start {
            self.losses.close(place.partition);
        }
        unread
    }

    /// It may have read what lies below, or skipped it. `is_news` if the group already read the topic.
    pub fn enter_first_commit(&mut self, is_news: bool, place: &Place<'_>, context: &mut Context<'_>) {
        self.losses.close(place.partition);
        if is_news && place.facts.commit > place.facts.log.start {
            context.emit(Detail::FirstCommit(place.commit_move(place.facts.log.start)));
        }
    }

    /// For a first commit that the start of the log came before. Unless it was overdue, that was most likely reading.
    pub fn enter_overtaken_start(
        &mut self,
        overtaking: &Overtaking,
        cursor: &mut Cursor,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) {
        let Facts { commit, ref log, was_overdue, now, .. } = *place.facts;
        if was_overdue {
            self.overtaken(overtaking, cursor, place, context);
        }
        let (range, deleted) = (log.start..commit.min(log.end), cursor.counted_until..overtaking.deleted.end);
        self.skips.suspect(Suspect { partition: place.partition, range, deleted, reach: None, time: now });
    }

    /// `elsewhere` is when the group last skipped on any topic.
    pub fn count_suspected_skips(
        &mut self,
        cursors: &mut [Option<Cursor>],
        group: &Name,
        topic: &Name,
        elsewhere: Option<Time>,
        context: &mut Context<'_>,
    ) {
        for Suspect { partition, range, deleted, reach, .. } in self.skips.take_confirmed(elsewhere, context.now) {
            let Some(Some(cursor)) = cursors.get_mut(partition) else { continue };
            let mut counted_until = deleted.start;
            let entry = Entry { group, topic, partition, cause: Cause::Deleted, range: deleted, read_until: None };
            if self.losses.count(&entry, &mut counted_until, &mut self.totals, context.now) {
                self.losses.emit_deleted(partition, context);
                self.losses.close(partition);
            }
            let read_until = reach.map(|reach| range.start.saturating_add(reach));
            let entry = Entry { group, topic, partition, cause: Cause::Skipped, range, read_until };
            if self.losses.count(&entry, &mut cursor.counted_until, &mut self.totals, context.now) {
                self.losses.alarm(context.now);
            }
        }
    }

    pub fn was_reset_recently(&self, now: Time) -> bool {
        self.totals.last_reset.is_some_and(|(time, _)| now - time < RECENT)
    }

    fn reset(&mut self, kind: ResetKind, event: Detail, context: &mut Context<'_>) {
        self.totals.resets += 1;
        self.totals.last_reset = Some((context.now, kind));
        context.emit(event);
    }

    fn overtaken(
        &mut self,
        overtaking: &Overtaking,
        cursor: &mut Cursor,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) {
        self.count_deleted(overtaking.deleted.clone(), overtaking.reset, cursor, place, context);
        let was_deleted = self.losses.close(place.partition) && place.lost_a_record();
        // It may have jumped first, and read the end of the range afterwards, so it is given its whole reach again.
        let entry = place.entry(Cause::Skipped, overtaking.skipped.clone(), overtaking.reset, cursor);
        let was_skipped = self.losses.count(&entry, &mut cursor.counted_until, &mut self.totals, context.now);
        if was_skipped && overtaking.reset == Certainty::Certain {
            self.skips.latest = Some(context.now);
        }
        if (was_skipped && !place.was_attended) || (was_deleted && !place.started_at_the_edge) {
            self.losses.alarm(context.now);
        }
    }

    /// True if that begins an episode.
    fn count_deleted(
        &mut self,
        range: Range<Offset>,
        certainty: Certainty,
        cursor: &mut Cursor,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) -> bool {
        let (entry, counted_before) = (place.entry(Cause::Deleted, range, certainty, cursor), cursor.counted_until);
        let began = self.losses.count(&entry, &mut cursor.counted_until, &mut self.totals, context.now);
        if cursor.counted_until != counted_before {
            self.losses.emit_deleted(place.partition, context);
        }
        began
    }

    pub fn save(&self) -> stored::Account {
        let ProgressTotals { resets, last_reset, lost, last_loss } = self.totals;
        let kind = |kind| match kind {
            ResetKind::OutOfRange => stored::ResetKind::OutOfRange,
            ResetKind::Rewind => stored::ResetKind::Rewind,
            ResetKind::Truncation => stored::ResetKind::Truncation,
        };
        stored::Account {
            consumed: self.consumed,
            resets,
            last_reset: last_reset.map(|(time, own)| (time, kind(own))),
            lost: save_lost(lost),
            last_loss,
            replayed_at: self.replayed_at,
            skipped_at: self.skips.latest,
            losses: self.losses.save(),
        }
    }

    pub fn restore(stored: stored::Account, group: &Name, topic: &Name) -> Self {
        let stored::Account { consumed, resets, last_reset, lost, last_loss, replayed_at, skipped_at, losses } = stored;
        let kind = |kind| match kind {
            stored::ResetKind::OutOfRange => ResetKind::OutOfRange,
            stored::ResetKind::Rewind => ResetKind::Rewind,
            stored::ResetKind::Truncation => ResetKind::Truncation,
        };
        let last_reset = last_reset.map(|(time, stored)| (time, kind(stored)));
        let totals = ProgressTotals { resets, last_reset, lost: restore_lost(&lost), last_loss };
        Self {
            consumed,
            totals,
            losses: Losses::restore(losses, group, topic),
            skips: Skips::new(skipped_at),
            replayed_at,
        }
    }
}

impl Place<'_> {
    fn commit_move(&self, from_offset: Offset) -> CommitMove {
        let (group, topic) = (self.group.clone(), self.topic.clone());
        CommitMove { group, topic, partition: self.partition as i32, from_offset, to_offset: self.facts.commit }
    }

    /// A single offset may have been only a marker.
    fn lost_a_record(&self) -> bool {
        self.has_record || self.facts.unread_from + 1 < self.facts.log.start
    }

    fn entry(&self, cause: Cause, range: Range<Offset>, certainty: Certainty, cursor: &Cursor) -> Entry<'_> {
        let reach = cursor.reach(self.facts.interval).filter(|_| certainty == Certainty::Certain);
        let read_until = reach.map(|reach| range.start.saturating_add(reach));
        Entry { group: self.group, topic: self.topic, partition: self.partition, cause, range, read_until }
    }
}
