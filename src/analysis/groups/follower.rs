//! Takes one cursor through one poll: gathers the facts, has the step classified and accounted for, and learns from it.

use super::account::{Account, Place};
use super::batch::{Move, Totals, Trigger};
use super::classify::{before_first_commit, classify, suspected_skip};
use super::cursor::{Commitment, Cursor};
use super::ending::{Ending, Landing};
use super::forecast::UnreadLog;
use super::observed::ObservedTopic;
use super::skips::Suspect;
use super::step::{Expiry, Facts, Habits, Membership, Step};
use crate::analysis::context::{Context, Moment};
use crate::analysis::logs::Log;
use crate::judge::{EndedWait, Timescale};
use crate::model::{Name, Offset, Retention, Time};

/// How Kafka Streams names the topics that it purges.
const PURGED_SUFFIX: &str = "-repartition";

/// What a group's partitions of one topic have in common.
#[derive(Debug, Default)]
pub struct Shared {
    pub habits: Habits,
    pub trigger: Trigger,
    pub ending: Ending,
    pub account: Account,
}

/// What they share in one poll.
pub struct Round<'a> {
    pub topic: &'a Name,
    pub observed: &'a ObservedTopic<'a>,
    pub group: WholeGroup,
    pub retention: Option<Retention>,
    pub timescale: Timescale,
    pub arrival: Arrival,
    /// Whether it is a new group with a made-up name, which cannot be meant to read what was there before it.
    pub is_fresh_pod: bool,
    /// Whether the group has left the topic, so that what is deleted there is no loss unless it comes back.
    pub has_left: bool,
}

/// How far a group has come on a topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// It has only just chosen to start among records that were about to go.
    AtTheEdge,
    /// It began while lagwatch watched, and has never been close to the end.
    OnItsWayIn,
    Settled,
}

/// All of a group's topics, as of the last poll.
#[derive(Clone, Copy, Debug, Default)]
pub struct WholeGroup {
    pub totals: Totals,
    pub moved_at: Option<Time>,
    pub alive_at: Option<Time>,
    pub skipped_at: Option<Time>,
}

pub struct Follower<'a> {
    pub partition: usize,
    pub log: &'a Log,
    pub round: &'a Round<'a>,
    /// Among the topic's partitions.
    pub largest_step: f32,
    pub had_commits: bool,
    /// The first of the polls before this one that could not read some partition.
    pub hidden_since: Option<Time>,
}

#[derive(Default)]
pub struct Outcome {
    pub ended_wait: Option<EndedWait>,
    pub went_back: bool,
    pub landing: Landing,
}

impl Follower<'_> {
    /// Without a commit, the cursor stays where it is.
    pub fn follow(
        &self,
        cursor: &mut Cursor,
        commit: Option<Offset>,
        shared: &mut Shared,
        context: &mut Context<'_>,
    ) -> Outcome {
        let (round, moment) = (self.round, context.moment());
        let is_first_commit =
            commit.is_some() && !matches!(cursor.commitment, Commitment::Committed | Commitment::Remembered);
        let facts = &self.facts(cursor, commit.unwrap_or(cursor.commit()), shared, moment);
        cursor.pass_time(facts, round.observed.is_owned(self.partition).unwrap_or(cursor.is_owned), self.hidden_since);
        let place = &self.place(cursor, facts);
        if is_first_commit {
            // A new group's first commits come on one partition after another.
            let is_news =
                self.had_commits && (cursor.commitment == Commitment::Added || round.arrival == Arrival::Settled);
            let was_overtaken =
                cursor.counted_until < facts.log.start || shared.account.losses.is_deleting(self.partition);
            if was_overtaken && cursor.commitment != Commitment::Unassigned && !shared.habits.purges(facts) {
                shared.account.enter_overtaken_start(&before_first_commit(cursor, facts), cursor, place, context);
            }
            shared.account.enter_first_commit(is_news, place, context);
            *cursor = cursor.first_committed(facts);
            cursor.advance(facts, &Step::Still, 0, round.timescale.window);
            return Outcome::default();
        }

        let step;
        (step, shared.habits) = classify(cursor, shared.habits, facts);
        if let Some(range) = suspected_skip(cursor, &step, facts) {
            let reach = cursor.reach(facts.interval);
            shared.account.skips.suspect(Suspect {
                partition: self.partition,
                range,
                deleted: 0..0,
                reach,
                time: facts.now,
            });
        }
        let outcome = Outcome {
            landing: Landing::of(cursor, &step, facts),
            went_back: step == Step::Rewind,
            ended_wait: (step != Step::Still).then(|| end_wait(cursor, &step, facts, &mut shared.trigger)),
        };
        let unread = shared.account.enter(&step, cursor, place, context);
        cursor.advance(facts, &step, unread, round.timescale.window);
        if commit.is_some() {
            cursor.commitment = Commitment::Committed;
        }
        if (cursor.is_owned || facts.membership == Membership::Unknown)
            && let Some(since) = cursor.waiting_since
        {
            let together = (round.group.moved_at <= Some(since + facts.interval * 2)).then_some(round.group.totals);
            cursor.batch.observe(cursor.lag().unwrap_or(0), facts.now - since, shared.trigger, together, facts.now);
        }
        outcome
    }

    fn facts(&self, cursor: &Cursor, commit: Offset, shared: &Shared, moment: Moment) -> Facts {
        let Self { log, round, .. } = *self;
        let range = log.range().unwrap_or_default();
        // The count of loss is an upper bound, so it trusts the habit only where nothing else was deleted.
        let is_only_last_read = shared.ending.next_to_read(cursor.commit()) == range.start;
        let unread_from = if is_only_last_read { range.start } else { log.next_record(cursor.commit()).0 };
        // A commit that moved while lagwatch was not looking may have moved at once, unless nothing else is known of it.
        let may_have_moved_in_time = commit != cursor.commit() && cursor.last_gap > 0.0;
        let stood_until = if may_have_moved_in_time { cursor.read_at } else { moment.now };
        // It matters only once the start has reached the commit, and takes a forecast.
        let retention = round.retention.filter(|_| range.start >= cursor.commit());
        let expiry = |retention| UnreadLog { log, from: unread_from, end: range.end, retention, moment }.expiry();
        let has_commit = cursor.commitment == Commitment::Committed || commit != cursor.commit();
        Facts {
            now: moment.now,
            interval: moment.interval,
            commit,
            next_record: log.next_record(if has_commit { shared.ending.next_to_read(commit) } else { commit }).0,
            unread_from,
            expiry: retention.map_or(Expiry::Unknown, expiry),
            log: range,
            write_rate: log.write_rate().unwrap_or(0.0),
            membership: round.observed.membership,
            was_overdue: cursor.waited(stood_until) >= round.timescale.overdue_after,
            has_lost_recently: shared.account.losses.is_alarmed(moment.now),
            is_purged_by_streams: round.topic.ends_with(PURGED_SUFFIX),
            step_elsewhere: self.largest_step,
        }
    }

    fn place<'a>(&'a self, cursor: &Cursor, facts: &'a Facts) -> Place<'a> {
        Place {
            group: self.round.observed.group,
            topic: self.round.topic,
            partition: self.partition,
            facts,
            was_truncated: self.log.truncated_at.is_some_and(|time| time >= cursor.last_move.time),
            has_record: self.log.next_record(cursor.commit()).1,
            has_left: self.round.has_left,
            started_at_the_edge: match self.round.arrival {
                Arrival::AtTheEdge => true,
                Arrival::OnItsWayIn => cursor.last_pace().is_none_or(|pace| pace.is_gaining()),
                Arrival::Settled => false,
            },
            // A partition whose commit merely expired, in a group that went on, has most likely been read.
            was_attended: cursor.commitment == Commitment::Remembered
                && !facts.was_overdue
                && !cursor.follows_blind_time(facts)
                && self.had_commits,
        }
    }
}

/// Learns what a step says of the client's batches, and gives the wait that it ends.
fn end_wait(cursor: &mut Cursor, step: &Step, facts: &Facts, trigger: &mut Trigger) -> EndedWait {
    let was_reading = matches!(step, Step::Read | Step::Purged | Step::Jump) && !cursor.follows_blind_time(facts);
    let since = cursor.readable_since().unwrap_or(facts.now);
    if was_reading {
        let (size, wait) =
            (facts.commit.abs_diff(cursor.commit()) as f32, (facts.now - since + facts.interval).as_secs_f32());
        let reaches_end = facts.next_record >= facts.log.end;
        cursor.batch.learn(Move { size, wait, last_wait: cursor.last_gap, reaches_end }, facts.interval, trigger);
    }
    let (was_filling, held) = (cursor.batch.is_filling(cursor.read_at), cursor.hold.time());
    // A member that joined only at the end is a job, whose runs merely happen to be of one size.
    let was_there = held.is_zero() || held >= (facts.now - since) / 2;
    let filled_a_batch = was_filling && was_there && *trigger == Trigger::Size;
    cursor.hold.last_seconds = if was_filling && !filled_a_batch { cursor.hold.seconds } else { 0.0 };
    EndedWait { since, held, was_reading, filled_a_batch }
}
