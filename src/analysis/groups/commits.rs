//! One group's commits on one topic, followed from poll to poll, and what progress they make.

use std::ops::Range;

use super::account::Account;
use super::batch::{Totals, Trigger};
use super::cursor::{Commitment, Cursor};
use super::ending::{Ending, Landing};
use super::follower::{Follower, Round, Shared};
use super::packed::Packed;
use super::step::Habits;
use super::summary::Summary;
use crate::analysis::context::{Context, Moment};
use crate::analysis::logs::{Log, Reader, TopicLogs};
use crate::judge::{EndedWait, Progress};
use crate::model::{Commit, Name, Offset, ProgressReport, Time};
use crate::stored;

#[derive(Debug, Default)]
pub struct Commits {
    cursors: Packed,
    pub shared: Shared,
    pub moved_at: Option<Time>,
    pub overview: Overview,
    /// Since when commits that came back lower after an outage have been doubted.
    doubted_since: Option<Time>,
    /// Since when each poll has left a cursor unread.
    hidden_since: Option<Time>,
}

/// The cursors as of the last poll, for what concerns the whole group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overview {
    /// An unknown partition counts with its last lag.
    pub lag: u64,
    pub totals: Totals,
    /// When the commit that has stood longest was made. Absent if there is no commit.
    pub oldest_commit: Option<Time>,
    pub largest_step: f32,
    pub is_beyond_end: bool,
    pub is_owned: bool,
}

/// What one poll made of them.
#[derive(Default)]
pub struct Measured {
    pub report: ProgressReport,
    pub partitions: Vec<Progress>,
    pub has_moved: bool,
    pub went_back: bool,
    pub ended_wait: Option<EndedWait>,
}

impl Commits {
    /// For a topic that was created again.
    pub fn forget_offsets(&mut self) {
        self.keep(Vec::new());
        self.shared.account.losses.forget_ranges();
    }

    /// For when all are gone. False if there is nothing to remember.
    pub fn remember(&mut self) -> bool {
        let mut cursors = self.cursors.get();
        for slot in &mut cursors {
            slot.take_if(|cursor| !matches!(cursor.commitment, Commitment::Committed | Commitment::Remembered));
            slot.iter_mut().for_each(|cursor| (cursor.commitment, cursor.is_owned) = (Commitment::Remembered, false));
        }
        let has_any = cursors.iter().any(Option::is_some);
        self.keep(cursors);
        has_any
    }

    pub fn update(&mut self, round: &Round<'_>, logs: &mut TopicLogs, context: &mut Context<'_>) -> Measured {
        logs.partitions.iter().flat_map(|log| &log.history).for_each(|history| history.prefetch());
        let (mut cursors, moment, before) = (self.cursors.get(), context.moment(), self.overview);
        let known_partitions = cursors.len();
        cursors.resize_with(logs.partitions.len(), || None);
        let mut summary = Summary::new(cursors.len(), round, &self.shared, moment);
        let (mut measured, mut landing) = (Measured::default(), Landing::None);
        let (mut has_doubts, mut is_hidden) = (false, false);

        for (partition, (log, slot)) in logs.partitions.iter_mut().zip(&mut cursors).enumerate() {
            if partition >= known_partitions && before.oldest_commit.is_some() {
                *slot = Some(Cursor::without_commit(
                    Commitment::Added,
                    log.range().map_or(0, |range| range.start),
                    moment.now,
                ));
            }
            let commit = match round.observed.commit(partition) {
                Commit::At(commit) if slot.as_ref().is_some_and(|cursor| self.doubts(cursor, commit, moment)) => {
                    has_doubts = true;
                    Commit::Unknown
                }
                commit => commit,
            };
            let Some(range) = log.range().filter(|_| commit != Commit::Unknown) else {
                slot.iter().for_each(|cursor| log.add_reader(Reader::unseen(cursor.commit())));
                is_hidden |= slot.is_some();
                summary.add_unknown(commit);
                continue;
            };
            let (cursor, commit) = place(slot, commit, range, log, round, partition, moment.now);
            let is_moving = commit.is_some_and(|commit| commit != cursor.commit());
            if cursor.commitment != Commitment::Unassigned || commit.is_some() {
                let commit =
                    commit.map_or(cursor.meant_to_read_from(log), |commit| self.shared.ending.next_to_read(commit));
                let waited = cursor.waited(moment.now);
                log.add_reader(Reader::seen(commit, is_moving, waited, round.timescale.overdue_after, moment));
            }
            let follower = Follower {
                partition,
                log,
                round,
                largest_step: before.largest_step,
                had_commits: before.oldest_commit.is_some(),
                hidden_since: self.hidden_since,
            };
            let outcome = follower.follow(cursor, commit, &mut self.shared, context);
            (measured.has_moved, measured.went_back) =
                (measured.has_moved || is_moving, measured.went_back || outcome.went_back);
            measured.ended_wait =
                measured.ended_wait.into_iter().chain(outcome.ended_wait).min_by_key(|wait| wait.since);
            landing = landing.max(outcome.landing);
            summary.add(cursor, log, is_moving);
        }

        self.shared.ending.observe(landing);
        self.shared.account.count_suspected_skips(
            &mut cursors,
            round.observed.group,
            round.topic,
            round.group.skipped_at,
            context,
        );
        self.shared.account.losses.follow_skipped(logs, context);
        (measured.report, measured.partitions) = summary.finish();
        self.keep(cursors);
        self.doubted_since.take_if(|_| !has_doubts);
        self.hidden_since = is_hidden.then(|| self.hidden_since.unwrap_or(moment.now));
        self.moved_at = measured.has_moved.then_some(moment.now).or(self.moved_at);
        measured
    }

    fn keep(&mut self, cursors: Vec<Option<Cursor>>) {
        let mut overview = Overview::default();
        for cursor in cursors.iter().flatten() {
            overview.is_owned |= cursor.is_owned;
            if cursor.commitment == Commitment::Committed {
                overview.lag = overview.lag.saturating_add(cursor.lag().unwrap_or(0));
                overview.totals.batches += cursor.batch.size;
                overview.oldest_commit = overview.oldest_commit.into_iter().chain([cursor.committed_at]).min();
                overview.largest_step = overview.largest_step.max(cursor.ordinary_step);
                overview.is_beyond_end |= cursor.is_beyond_end;
            }
        }
        overview.totals.backlog = overview.lag as f32;
        self.overview = overview;
        self.cursors.set(cursors);
    }

    /// A coordinator that is back from a crash gives older commits until its replicas have caught up.
    fn doubts(&mut self, cursor: &Cursor, commit: Offset, Moment { now, interval }: Moment) -> bool {
        let patience = interval * 3 / 2;
        commit < cursor.commit()
            && cursor.commitment == Commitment::Committed
            && now - cursor.read_at > patience
            && now - *self.doubted_since.get_or_insert(now) < patience
    }

    pub fn save(&self) -> stored::GroupTopic {
        let Shared { habits, trigger, ending, ref account } = self.shared;
        let (trigger, timer_seconds) = trigger.save();
        stored::GroupTopic {
            cursors: self.cursors.get().into_iter().map(|slot| slot.map(Cursor::save)).collect(),
            moved_at: self.moved_at,
            purged_at: habits.purged_at,
            has_purged_again: habits.has_purged_again,
            outran_retention_at: habits.outran_retention_at,
            trigger,
            timer_seconds,
            rests_short_of_end: ending.rests_short,
            steps_short_of_end: ending.steps_short,
            account: account.save(),
            ..Default::default()
        }
    }

    pub fn restore(stored: stored::GroupTopic, group: &Name) -> Self {
        let stored::GroupTopic { purged_at, has_purged_again, outran_retention_at, .. } = stored;
        let shared = Shared {
            habits: Habits { purged_at, has_purged_again, outran_retention_at },
            trigger: Trigger::restore(stored.trigger, stored.timer_seconds),
            ending: Ending { rests_short: stored.rests_short_of_end, steps_short: stored.steps_short_of_end },
            account: Account::restore(stored.account, group, &stored.topic),
        };
        let mut commits = Self { shared, moved_at: stored.moved_at, ..Self::default() };
        commits.keep(stored.cursors.into_iter().map(|slot| slot.map(Cursor::restore)).collect());
        commits
    }
}

/// Gives the partition's cursor, with what it rests on brought up to date, and the commit if there is one.
fn place<'a>(
    slot: &'a mut Option<Cursor>,
    commit: Commit,
    range: Range<Offset>,
    log: &Log,
    round: &Round<'_>,
    partition: usize,
    now: Time,
) -> (&'a mut Cursor, Option<Offset>) {
    if let Commit::At(commit) = commit {
        return (slot.get_or_insert_with(|| Cursor::new(commit, range, now)), Some(commit));
    }
    // What was written before the assignment may never have been meant for this group.
    let assigned_at = log.previous_end().unwrap_or(range.end).clamp(range.start, range.end);
    let from = if round.is_fresh_pod { assigned_at } else { range.start };
    let cursor = slot.get_or_insert_with(|| Cursor::without_commit(Commitment::Unassigned, from, now));
    match cursor.commitment {
        Commitment::Committed => cursor.commitment = Commitment::Remembered,
        Commitment::Unassigned if round.observed.is_owned(partition) == Some(true) => {
            (cursor.commitment, cursor.counted_until) = (Commitment::Assigned, assigned_at);
        }
        Commitment::Unassigned => cursor.counted_until = range.end,
        Commitment::Remembered | Commitment::Assigned | Commitment::Added => {}
    }
    (cursor, None)
}
