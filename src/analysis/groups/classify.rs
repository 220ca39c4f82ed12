//! Tells a reset from reading.
//!
//! A consumer whose next record has been deleted moves to the start or the end of the log, and tells nobody. From
//! outside, both that and reading are a commit that went up. Nor is a commit below the start proof of loss, since a
//! consumer reads ahead of what it commits. So a step from below the start is judged by how it differs from the
//! group's ordinary steps: by its size, by how long the commit stood before it, and by where it lands.

use std::cmp::Ordering;

use super::cursor::{Cursor, JUMP_FACTOR};
use super::step::{Certainty, Expiry, Facts, Habits, Overtaking, Step};

/// A step from below the start that is this many times the ordinary one was not made by reading.
const RESET_FACTOR: f64 = 2.0;
/// A step back of up to this many offsets is a replay, whatever the group's ordinary step.
const SMALL_REPLAY: u64 = 100;
/// A smaller step forward is never a jump.
const SMALLEST_JUMP: f64 = 100.0;
/// How close to an end of the log is near it, as a share of its length.
const NEAR: f64 = 0.1;

/// What the step from `old` to `new` was, and the habits that the group has shown with it.
pub fn classify(old: &Cursor, habits: Habits, new: &Facts) -> (Step, Habits) {
    let habits = Habits { purges: habits.purges || was_purged_up_to_commit(old, new), ..habits };
    match new.commit.cmp(&old.commit()) {
        Ordering::Equal => (Step::Still, habits),
        Ordering::Less => (backward(old, new), habits),
        Ordering::Greater if new.unread_from < new.log.start => from_below_start(old, habits, new),
        Ordering::Greater => (within_log(old, new), habits),
    }
}

/// Retention deletes whole segments, and so seldom stops exactly at a commit.
fn was_purged_up_to_commit(old: &Cursor, new: &Facts) -> bool {
    old.log.start < new.log.start && new.log.start == old.commit() && !new.log.is_empty() && new.expiry != Expiry::Due
}

fn backward(old: &Cursor, new: &Facts) -> Step {
    let size = new.commit.abs_diff(old.commit());
    let is_small = size <= SMALL_REPLAY || (new.has_members() && size as f32 <= old.ordinary_step);
    if old.commit() > new.log.end.min(old.log.end) {
        Step::BackIntoRange
    } else if is_small && new.commit > new.log.start {
        Step::Replay
    } else {
        Step::Rewind
    }
}

fn within_log(old: &Cursor, new: &Facts) -> Step {
    let was_waiting = (new.commit.min(old.log.end) - old.commit()) as f64;
    let is_huge = old.expected_step(new).is_some_and(|step| was_waiting > (step * JUMP_FACTOR).max(SMALLEST_JUMP));
    // A member that has always kept up may simply be that fast.
    let can_be_reading =
        new.has_members() && old.reach(new.interval).is_none_or(|reach| was_waiting <= reach as f64 * JUMP_FACTOR);
    if is_huge && !can_be_reading { Step::Jump } else { Step::Read }
}

/// The start of the log has passed the old commit. The first explanation that fits is taken.
fn from_below_start(old: &Cursor, habits: Habits, new: &Facts) -> (Step, Habits) {
    // If not, the start passed it and it moved on within one poll, in either order.
    let was_seen_below_start = new.unread_from < old.log.start;
    let is_back_in_log = new.commit >= new.log.start;
    let expected_step = old.expected_step(new);
    let is_too_large = expected_step.is_some_and(|step| (new.commit - new.unread_from) as f64 > step * RESET_FACTOR);

    // Reading: the group deleted the records itself, after it had read them.
    if !was_seen_below_start && is_purge(old, habits, new) {
        return (Step::Purged, Habits { purges: true, ..habits });
    }
    // Reading: it was at the end a poll ago, and records on this topic live only a moment.
    let kept_up = !was_seen_below_start && old.keeps_up() && !old.follows_blind_time(new) && !new.was_overdue;
    if kept_up && (habits.outruns_retention || !is_too_large) {
        return (
            Step::Read,
            Habits { outruns_retention: habits.outruns_retention || expected_step.is_some(), ..habits },
        );
    }
    // A new member starts from the commit, so it cannot have been reading ahead of it.
    let has_started_afresh = was_seen_below_start && old.was_deserted && new.has_members();
    let step = if is_too_large || has_started_afresh || (new.was_overdue && is_back_in_log) {
        Step::Overtaken(overtaking(old, new, Certainty::Certain))
    } else if expected_step.is_some() && may_hide_a_reset(old, new) {
        Step::Overtaken(overtaking(old, new, Certainty::Possible))
    } else if expected_step.is_none() && was_seen_below_start && is_back_in_log && new.has_members() {
        // The first step that is seen shows nothing of how far the group had read, so no loss is counted.
        Step::Overtaken(Overtaking { reset: Certainty::Certain, deleted: 0..0, skipped: 0..0 })
    } else {
        // An ordinary step, by a consumer that had fetched the records before they went.
        Step::Read
    };
    (step, habits)
}

fn is_purge(old: &Cursor, habits: Habits, new: &Facts) -> bool {
    let lands_on_start = new.commit == new.log.start;
    // Retention that empties a log puts a consumer that resets on the very same offset.
    let is_emptied_backlog = new.log.is_empty() && !old.keeps_up();
    new.commit >= new.log.start
        && match new.expiry {
            Expiry::Due => false,
            Expiry::NotDue => habits.purges || lands_on_start,
            Expiry::Unknown => habits.purges || (lands_on_start && !is_emptied_backlog),
        }
}

/// A step of the usual size, by a group that was not gaining on a start which has now passed it. Small segments make
/// small resets, and a long blind time makes any step look usual.
fn may_hide_a_reset(old: &Cursor, new: &Facts) -> bool {
    let is_back_in_log = new.commit >= new.log.start;
    // After a reset to the start, even a fast group is only a segment ahead of retention.
    if new.has_lost_recently && is_back_in_log && !old.keeps_up() {
        return true;
    }
    let Some(pace) = old.last_pace() else { return false };
    let projected = old.commit() as f64 + pace.read * new.now.seconds_after(old.read_at);
    let near_start = new.log.start as f64 + length(new) * NEAR;
    (is_back_in_log || old.follows_blind_time(new))
        && !old.keeps_up()
        && !pace.is_gaining()
        && projected.min(new.commit as f64) <= near_start
        && new.expiry != Expiry::NotDue
}

/// What lay below the start was deleted. If the step lands near the end, the rest of it was skipped.
fn overtaking(old: &Cursor, new: &Facts, reset: Certainty) -> Overtaking {
    // A reset to the end lands on an end that is no older than the last poll, less the time that commits take.
    let unreported = f64::from(old.last_gap) * 2.0 * old.last_pace().map_or(0.0, |pace| pace.written);
    let lands_near_end = new.commit as f64 >= old.log.end as f64 - (length(new) * NEAR).max(unreported);
    let is_far_past_start = (new.commit - new.log.start) as f64 > f64::from(old.ordinary_step) * RESET_FACTOR;
    let skipped_until = if lands_near_end && is_far_past_start { new.commit.min(new.log.end) } else { new.log.start };
    Overtaking { reset, deleted: new.unread_from..new.commit.min(new.log.start), skipped: new.log.start..skipped_until }
}

fn length(facts: &Facts) -> f64 {
    (facts.log.end - facts.log.start) as f64
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::time::Duration;

    use super::super::step::Membership;
    use super::*;
    use crate::model::{Offset, Time};

    const INTERVAL: Duration = Duration::from_secs(10);

    fn facts(old: &Cursor, commit: Offset, log: Range<Offset>) -> Facts {
        Facts {
            now: old.read_at + INTERVAL,
            interval: INTERVAL,
            commit,
            next_record: commit,
            unread_from: old.commit(),
            log,
            membership: Membership::HasMembers,
            was_overdue: false,
            has_lost_recently: false,
            expiry: Expiry::Due,
        }
    }

    /// At 2,000, in a log that ends at 10,000. It reads 100 a poll, and 50 are written.
    fn reader() -> Cursor {
        let mut cursor = Cursor::new(1_000, 0..9_500, Time(0));
        for _ in 0..10 {
            let new = facts(&cursor, cursor.commit() + 100, 0..cursor.log.end + 50);
            cursor.pass_time(&new);
            cursor.advance(&new, &Step::Read, 0, Duration::from_mins(15));
        }
        cursor
    }

    fn reset(deleted: Range<Offset>, skipped: Range<Offset>) -> Step {
        Step::Overtaken(Overtaking { reset: Certainty::Certain, deleted, skipped })
    }

    #[test]
    fn a_step_is_told_by_its_size_and_where_it_lands() {
        let old = reader();
        for (commit, start, step) in [
            (2_000, 5_000, Step::Still),
            (2_100, 0, Step::Read),
            (2_100, 5_000, Step::Read),
            (1_950, 0, Step::Replay),
            (500, 0, Step::Rewind),
            (10_000, 0, Step::Jump),
            (5_100, 5_000, reset(2_000..5_000, 5_000..5_000)),
            (10_000, 5_000, reset(2_000..5_000, 5_000..10_000)),
        ] {
            let new = facts(&old, commit, start..10_050);
            assert_eq!(
                classify(&old, Habits::default(), &new),
                (step, Habits::default()),
                "to {commit}, from {start} on"
            );
        }
    }

    #[test]
    fn a_start_that_follows_the_commit_before_retention_could_is_a_purge() {
        let old = reader();
        let new = Facts { expiry: Expiry::NotDue, ..facts(&old, 5_000, 5_000..10_050) };
        assert_eq!(classify(&old, Habits::default(), &new).0, Step::Purged);
    }
}
