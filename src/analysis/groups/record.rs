//! What one group has done on one topic: each step of a commit goes into its counters, losses and events.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::losses::{Entry, Losses};
use super::step::{Overtaking, Sighting, Step};
use crate::analysis::context::Context;
use crate::model::{Cause, CommitMove, Detail, Name, Offset, ProgressTotals, ResetKind, Time};

/// A group that rebalances without end replays a little on every partition, every time.
const REPLAYS_APART: Duration = Duration::from_mins(10);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub consumed: u64,
    pub totals: ProgressTotals,
    pub losses: Losses,
    replayed_at: Option<Time>,
}

/// The partition on which a step was taken.
pub struct Place<'a> {
    pub group: &'a Name,
    pub topic: &'a Name,
    pub partition: usize,
    /// Whether its log has been cut since the commit last moved.
    pub was_truncated: bool,
    /// Whether the first unread offset is known to hold a record, rather than a marker.
    pub has_record: bool,
    /// Whether the group chose to start among records that were about to go.
    pub is_on_its_way_in: bool,
}

impl Record {
    /// Returns how many offsets of the step were not read.
    pub fn enter(
        &mut self,
        step: &Step,
        cursor: &mut Cursor,
        seen: &Sighting<'_>,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) -> u64 {
        let (from_offset, to_offset, partition) = (cursor.commit(), seen.commit, place.partition as i32);
        let moved =
            || CommitMove { group: place.group.clone(), topic: place.topic.clone(), partition, from_offset, to_offset };
        let (size, mut unread) = (seen.commit.abs_diff(cursor.commit()), 0);
        if *step != Step::Still {
            self.losses.group_moved();
        }
        match step {
            Step::Still if seen.was_overdue => {
                let range = seen.unread_from..seen.log.start;
                if self.count_deleted(range, true, cursor, seen, place, context) && is_alarming(seen, place) {
                    self.losses.alarm(false, seen.now);
                }
            }
            Step::Still => {}
            Step::Read | Step::Purged => self.consumed = self.consumed.saturating_add(size),
            Step::Replay if self.replayed_at.is_some_and(|time| seen.now - time < REPLAYS_APART) => {}
            Step::Replay => {
                self.replayed_at = Some(seen.now);
                context.emit(Detail::Rewind(moved()));
            }
            Step::Rewind => self.reset(ResetKind::Rewind, Detail::Rewind(moved()), context),
            Step::Jump => context.emit(Detail::JumpForward(moved())),
            Step::BackIntoRange => {
                let kind = if place.was_truncated { ResetKind::Truncation } else { ResetKind::OutOfRange };
                self.reset(kind, Detail::OutOfRangeReset(moved()), context);
            }
            Step::Overtaken(overtaking) => {
                if overtaking.is_reset {
                    self.reset(ResetKind::OutOfRange, Detail::OutOfRangeReset(moved()), context);
                }
                self.overtaken(overtaking, cursor, seen, place, context);
                let landed = seen.log.start.max(overtaking.skipped.end).min(seen.commit);
                unread = landed.abs_diff(cursor.commit());
                self.consumed = self.consumed.saturating_add(size - unread);
            }
        }
        if seen.commit >= seen.log.start {
            self.losses.close(place.partition);
        }
        unread
    }

    fn reset(&mut self, kind: ResetKind, event: Detail, context: &mut Context<'_>) {
        self.totals.resets += 1;
        self.totals.last_reset = Some((context.now, kind));
        context.emit(event);
    }

    fn overtaken(
        &mut self,
        Overtaking { is_reset, deleted, skipped }: &Overtaking,
        cursor: &mut Cursor,
        seen: &Sighting<'_>,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) {
        self.count_deleted(deleted.clone(), *is_reset, cursor, seen, place, context);
        let was_deleted = self.losses.close(place.partition) && is_alarming(seen, place);
        // It may have jumped first, and read the end of the range afterwards.
        let read_until =
            cursor.reach(seen.interval).filter(|_| *is_reset).map(|reach| skipped.start.saturating_add(reach));
        let entry = place.entry(Cause::Skipped, skipped.clone(), read_until);
        let was_skipped = self.losses.count(&entry, &mut cursor.mark, &mut self.totals, seen.now);
        if was_skipped || (was_deleted && !place.is_on_its_way_in) {
            self.losses.alarm(true, seen.now);
        }
    }

    /// True if that begins an episode.
    fn count_deleted(
        &mut self,
        range: Range<Offset>,
        is_certain: bool,
        cursor: &mut Cursor,
        seen: &Sighting<'_>,
        place: &Place<'_>,
        context: &mut Context<'_>,
    ) -> bool {
        let read_until =
            cursor.reach(seen.interval).filter(|_| is_certain).map(|reach| range.start.saturating_add(reach));
        let (entry, old_mark) = (place.entry(Cause::Deleted, range, read_until), cursor.mark);
        let began = self.losses.count(&entry, &mut cursor.mark, &mut self.totals, seen.now);
        if cursor.mark != old_mark {
            self.losses.tell_deleted(place.partition, context);
        }
        began
    }
}

/// A single offset may have been only a marker.
fn is_alarming(seen: &Sighting<'_>, place: &Place<'_>) -> bool {
    place.has_record || seen.unread_from + 1 < seen.log.start
}

impl Place<'_> {
    fn entry(&self, cause: Cause, range: Range<Offset>, read_until: Option<Offset>) -> Entry<'_> {
        Entry { group: self.group, topic: self.topic, partition: self.partition, cause, range, read_until }
    }
}
