//! Tells a reset from reading.
//!
//! A consumer whose next record has been deleted moves to the start or the end of the log, and tells nobody. From
//! outside, both that and reading are a commit that went up. Nor is a commit below the start proof of loss, since a
//! consumer reads ahead of what it commits. So a step from below the start is judged by how it differs from the
//! group's ordinary steps: by its size, by how long the commit stood before it, and by where it lands.
//!
//! A cursor *keeps up* if its last move left a step or two at most. Its *reach* is how far it can have read at its top
//! speed since then.

use std::cmp::Ordering;
use std::ops::Range;

use super::cursor::{Commitment, Cursor, JUMP_FACTOR};
use super::step::{Certainty, Expiry, Facts, Habits, Membership, Overtaking, Step};
use crate::model::Offset;

/// A step from below the start that is this many times the ordinary one was not made by reading.
const RESET_FACTOR: f64 = 2.0;
/// A step back of up to this many offsets is a replay, whatever the group's ordinary step.
const SMALL_REPLAY: u64 = 100;
/// A smaller step forward is never a jump.
const SMALLEST_JUMP: f64 = 100.0;
/// How close to an end of the log is near it, as a share of its length.
const NEAR: f64 = 0.1;

/// A consumer that has reset commits only once it has read something there, by when the end has moved on.
const SECONDS_TO_COMMIT: f64 = 120.0;
/// A step of up to this many offsets, after a commit was gone, is reading whatever the group's ordinary step.
const SMALL_RETURN: f64 = 10.0;
/// A coordinator that is still loading can hide a commit for a few polls.
const POLLS_OF_A_GLITCH: f64 = 6.0;

/// What the step from `old` to `new` was, and the habits that the group has shown with it.
pub fn classify(old: &Cursor, habits: Habits, new: &Facts) -> (Step, Habits) {
    let habits = if was_purged_up_to_commit(old, new) { habits.with_purge(new) } else { habits };
    match new.commit.cmp(&old.commit()) {
        Ordering::Equal => (Step::Still, habits),
        Ordering::Less => (backward(old, new), habits),
        Ordering::Greater if old.commitment == Commitment::Remembered => (after_commit_was_gone(old, new), habits),
        Ordering::Greater if new.unread_from < new.log.start => from_below_start(old, habits, new),
        Ordering::Greater => (within_log(old, new), habits),
    }
}

/// The part of a step that was not taken for a skip, and that would be if another partition skipped too.
pub fn suspected_skip(old: &Cursor, step: &Step, new: &Facts) -> Option<Range<Offset>> {
    let range = new.unread_from.max(new.log.start)..new.commit.min(new.log.end);
    let size = (range.end - range.start) as f64;
    let is_out_of_reach = old.reach(new.interval).map(|reach| size > reach as f64 * RESET_FACTOR);
    let is_suspect = match step {
        Step::Overtaken(Overtaking { skipped, .. }) => {
            skipped.is_empty() && is_far_past_start(old, new) && is_out_of_reach != Some(false)
        }
        Step::Jump => lands_on_a_recent_end(old, new),
        Step::Read => is_out_of_reach == Some(true) && lands_on_a_recent_end(old, new),
        Step::Still | Step::Purged | Step::Replay | Step::Rewind | Step::BackIntoRange => false,
    };
    is_suspect.then_some(range)
}

/// What a first commit may have passed over, on a partition where records that were meant for the group have gone.
pub fn before_first_commit(old: &Cursor, new: &Facts) -> Overtaking {
    let (deleted, landed) = (old.counted_until..new.commit.min(new.log.start), new.commit.min(new.log.end));
    let skipped_until = if lands_on_a_recent_end(old, new) { landed } else { new.log.start };
    Overtaking { reset: Certainty::Possible, deleted, skipped: new.log.start..skipped_until }
}

/// Retention deletes whole segments, and so seldom stops exactly at a commit. A purge follows the commit within minutes.
fn was_purged_up_to_commit(old: &Cursor, new: &Facts) -> bool {
    let has_come_to_commit = old.log.start < new.log.start && new.log.start == old.commit() && !new.log.is_empty();
    has_come_to_commit && new.expiry != Expiry::Due && !new.was_overdue
}

/// A consumer without a commit starts at either end. At the start it reads again what it had read, and loses only what
/// was deleted meanwhile.
fn after_commit_was_gone(old: &Cursor, new: &Facts) -> Step {
    let polls = new.now.seconds_after(old.committed_at) / new.interval.as_secs_f64();
    let ordinary = f64::from(old.ordinary_step) * RESET_FACTOR;
    let largest_reading = match new.membership {
        _ if polls <= POLLS_OF_A_GLITCH => (ordinary * polls.max(1.0)).max(SMALL_RETURN),
        // No member was left to know where the commit had stood.
        Membership::HasMembers | Membership::Deserted if old.was_deserted => 0.0,
        _ if new.was_overdue => SMALL_RETURN,
        _ => ordinary.max(SMALL_RETURN),
    };
    if (new.commit - new.unread_from) as f64 <= largest_reading && new.unread_from >= new.log.start {
        return Step::Read;
    }
    let from = new.unread_from.max(new.log.start);
    let lands_near_end =
        (new.log.end - new.commit) as f64 <= (length(new) * NEAR).max(new.write_rate * SECONDS_TO_COMMIT);
    let skipped = from..if lands_near_end { new.commit.min(new.log.end) } else { from };
    Step::Overtaken(Overtaking {
        reset: Certainty::Possible,
        deleted: new.unread_from..new.commit.min(new.log.start),
        skipped,
    })
}

fn backward(old: &Cursor, new: &Facts) -> Step {
    let size = new.commit.abs_diff(old.commit());
    let is_small = size <= SMALL_REPLAY || (new.has_members() && size as f32 <= old.ordinary_step);
    if old.commit() > new.log.end.min(old.log.end) {
        Step::BackIntoRange
    } else if is_small && new.commit > new.log.start && old.commitment == Commitment::Committed {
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
    // Unless an earlier poll saw it so, the start and the commit both moved since the last, in either order.
    let was_seen_below_start = new.unread_from < old.log.start;
    let is_back_in_log = new.commit >= new.log.start;
    // A slow consumer can take long to come to a partition, and its steps on the others say what to expect.
    let expected_step = old
        .expected_step(new)
        .or((new.step_elsewhere > 0.0).then(|| f64::from(new.step_elsewhere) * old.steps_until(new)));
    let is_too_large = expected_step.is_some_and(|step| (new.commit - new.unread_from) as f64 > step * RESET_FACTOR);

    // Reading: the group deleted the records itself, after it had read them.
    if !was_seen_below_start && is_purge(old, habits, new, is_too_large) {
        // A large step with the retention unknown may yet have been a reset, so it makes no habit.
        return (
            Step::Purged,
            if is_too_large && new.expiry == Expiry::Unknown { habits } else { habits.with_purge(new) },
        );
    }
    // Reading: it was at the end a poll ago, and records on this topic live only a moment.
    let kept_up = !was_seen_below_start && old.keeps_up() && !old.follows_blind_time(new) && !new.was_overdue;
    if kept_up && (habits.outruns_retention(new.now) || !is_too_large) {
        return (
            Step::Read,
            Habits { outran_retention_at: expected_step.map(|_| new.now).or(habits.outran_retention_at), ..habits },
        );
    }
    // Reading: lagwatch was down for longer than the retention, and the traffic rose meanwhile.
    if !was_seen_below_start && may_have_kept_up_unseen(old, new) {
        return (Step::Read, habits);
    }
    // A new member starts from the commit, so it cannot have been reading ahead of it.
    let has_started_afresh = was_seen_below_start && old.was_deserted && new.has_members();
    let step = if is_too_large || has_started_afresh || (new.was_overdue && is_back_in_log) {
        Step::Overtaken(overtaking(old, new, Certainty::Certain))
    } else if expected_step.is_some() && may_hide_a_reset(old, new) {
        Step::Overtaken(overtaking(old, new, Certainty::Possible))
    } else if expected_step.is_none() && was_seen_below_start && is_back_in_log && new.has_members() {
        // It has reset. But with no earlier step, nothing shows how far it had read, so no loss is counted.
        Step::Overtaken(Overtaking { reset: Certainty::Certain, deleted: 0..0, skipped: 0..0 })
    } else {
        // An ordinary step, by a consumer that had fetched the records before they went.
        Step::Read
    };
    (step, habits)
}

/// A group that keeps up moves as far as the producers do, so its earlier steps set no limit. Only its top speed would.
fn may_have_kept_up_unseen(old: &Cursor, new: &Facts) -> bool {
    let was_well = old.ordinary_step > 0.0 && old.keeps_up() && !old.was_deserted && !new.was_overdue;
    let size = (new.commit - new.unread_from) as f64;
    let is_within_reach = old.reach(new.interval).is_none_or(|reach| size <= reach as f64 * RESET_FACTOR);
    let was_written_unseen = old.log.end <= new.log.start && new.expiry != Expiry::NotDue;
    old.follows_blind_time(new) && was_well && was_written_unseen && is_within_reach && lands_near_end(old, new, 0.0)
}

fn is_purge(old: &Cursor, habits: Habits, new: &Facts, is_too_large: bool) -> bool {
    let lands_on_start = new.commit == new.log.start;
    // A reset to the start can land on the very same offset, and always does where retention has emptied the log.
    let may_be_a_reset = (new.log.is_empty() || is_too_large) && !old.keeps_up();
    new.commit >= new.log.start
        && match new.expiry {
            Expiry::Due => false,
            Expiry::NotDue => habits.purges(new) || lands_on_start,
            Expiry::Unknown => habits.purges(new) || (lands_on_start && !may_be_a_reset),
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
    let past_start = (new.commit - new.log.start) as f64;
    let can_have_read_it = old.reach(new.interval).is_none_or(|reach| past_start <= reach as f64 * RESET_FACTOR);
    let has_reset_to_end = lands_near_end(old, new, 0.0) || (lands_on_a_recent_end(old, new) && !can_have_read_it);
    let skipped_until =
        if has_reset_to_end && is_far_past_start(old, new) { new.commit.min(new.log.end) } else { new.log.start };
    Overtaking { reset, deleted: new.unread_from..new.commit.min(new.log.start), skipped: new.log.start..skipped_until }
}

fn is_far_past_start(old: &Cursor, new: &Facts) -> bool {
    let ordinary = if old.ordinary_step > 0.0 { old.ordinary_step } else { new.step_elsewhere };
    (new.commit - new.log.start) as f64 > f64::from(ordinary) * RESET_FACTOR
}

/// Near where the end was at some time while the commit stood still.
fn lands_on_a_recent_end(old: &Cursor, new: &Facts) -> bool {
    lands_near_end(old, new, old.waited(new.now).as_secs_f64().min(SECONDS_TO_COMMIT))
}

/// Near where the end was this many seconds before the last poll, less the time that commits take.
fn lands_near_end(old: &Cursor, new: &Facts, seconds: f64) -> bool {
    let written = old.last_pace().map_or(0.0, |pace| pace.written);
    let unreported = f64::from(old.last_gap) * 2.0 * written + seconds * written.max(new.write_rate);
    new.commit as f64 >= old.log.end as f64 - (length(new) * NEAR).max(unreported)
}

fn length(facts: &Facts) -> f64 {
    (facts.log.end - facts.log.start) as f64
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::time::Duration;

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
            write_rate: 5.0,
            is_purged_by_streams: false,
            step_elsewhere: 0.0,
        }
    }

    /// At 2,000, in a log that ends at 10,000. It reads 100 a poll, and 50 are written.
    fn reader() -> Cursor {
        let mut cursor = Cursor::new(1_000, 0..9_500, Time(0));
        for _ in 0..10 {
            let new = facts(&cursor, cursor.commit() + 100, 0..cursor.log.end + 50);
            cursor.pass_time(&new, true, None);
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
