//! One group's commits on one topic, followed from poll to poll: what each step was, and what progress that makes.

use std::time::Duration;

use super::account::{Account, Place};
use super::classify::classify;
use super::cursor::Cursor;
use super::forecast::UnreadLog;
use super::observed::ObservedTopic;
use super::packed::Packed;
use super::step::{Expiry, Facts, Habits, Step};
use super::summary::Summary;
use crate::analysis::context::{Context, Moment};
use crate::analysis::logs::{Log, Reader, TopicLogs};
use crate::judge::{Progress, Timescale};
use crate::model::{Commit, Name, Offset, ProgressReport, Retention, Time};
use crate::stored;

/// How Kafka Streams names the topics that it purges.
const PURGED_SUFFIX: &str = "-repartition";

#[derive(Debug, Default)]
pub struct Commits {
    cursors: Packed,
    pub moved_at: Option<Time>,
    habits: Habits,
    pub account: Account,
    /// Since when commits that came back lower after an outage have been doubted.
    doubted_since: Option<Time>,
}

/// What all partitions share in one poll.
pub struct Round<'a> {
    pub topic: &'a Name,
    pub observed: &'a ObservedTopic<'a>,
    pub retention: Option<Retention>,
    pub timescale: Timescale,
    /// Whether the group began on this topic while lagwatch watched, and has never been close to its end.
    pub is_newcomer: bool,
}

/// What one poll made of them.
#[derive(Default)]
pub struct Measured {
    pub report: ProgressReport,
    pub partitions: Vec<Progress>,
    /// An unknown partition counts with its last lag.
    pub last_known_lag: u64,
    pub has_moved: bool,
    /// The longest wait that reading has ended.
    pub ended_wait: Option<Duration>,
    pub is_beyond_end: bool,
}

impl Commits {
    pub fn new(topic: &str) -> Self {
        Self { habits: Habits { purges: topic.ends_with(PURGED_SUFFIX), ..Habits::default() }, ..Self::default() }
    }

    /// As last seen.
    pub fn lag(&self) -> u64 {
        total_lag(&self.cursors.get())
    }

    /// For a topic that was created again.
    pub fn forget_offsets(&mut self) {
        self.cursors = Packed::default();
        self.account.losses.forget_ranges();
    }

    pub fn update(&mut self, round: &Round<'_>, logs: &mut TopicLogs, context: &mut Context<'_>) -> Measured {
        logs.partitions.iter().flat_map(|log| &log.history).for_each(|history| history.prefetch());
        let (mut cursors, moment) = (self.cursors.get(), context.moment());
        cursors.resize_with(logs.partitions.len(), || None);
        let mut summary = Summary::new(cursors.len(), round.timescale, round.retention, moment);
        let (mut measured, mut has_doubts) = (Measured::default(), false);

        for (partition, (log, slot)) in logs.partitions.iter_mut().zip(&mut cursors).enumerate() {
            let commit = match round.observed.commit(partition) {
                Commit::At(commit) if slot.as_ref().is_some_and(|cursor| self.doubts(cursor, commit, moment)) => {
                    has_doubts = true;
                    None
                }
                Commit::At(commit) => Some(commit),
                Commit::Unknown => None,
                Commit::Missing => {
                    *slot = None;
                    summary.add_uncommitted(log);
                    continue;
                }
            };
            let (Some(commit), Some(range)) = (commit, log.range()) else {
                slot.iter().for_each(|cursor| log.add_reader(Reader { commit: cursor.commit(), moving: false }));
                summary.add_unknown(commit);
                continue;
            };
            let cursor = slot.get_or_insert_with(|| Cursor::new(commit, range, moment.now));
            let moving = commit != cursor.commit();
            log.add_reader(Reader { commit, moving });
            cursor.is_owned = round.observed.is_owned(partition).unwrap_or(cursor.is_owned);
            let ended_wait = self.follow(cursor, commit, partition, log, round, context);
            (measured.has_moved, measured.ended_wait) =
                (measured.has_moved || moving, measured.ended_wait.max(ended_wait));
            summary.add(cursor, log, moving);
        }

        (measured.report, measured.partitions) = summary.finish();
        measured.last_known_lag = total_lag(&cursors);
        measured.is_beyond_end = cursors.iter().flatten().any(|cursor| cursor.is_beyond_end);
        self.cursors.set(cursors);
        self.doubted_since.take_if(|_| !has_doubts);
        self.moved_at = measured.has_moved.then_some(moment.now).or(self.moved_at);
        measured
    }

    /// A coordinator that is back from a crash gives older commits until its replicas have caught up.
    fn doubts(&mut self, cursor: &Cursor, commit: Offset, Moment { now, interval }: Moment) -> bool {
        let patience = interval * 3 / 2;
        commit < cursor.commit()
            && now - cursor.read_at > patience
            && now - *self.doubted_since.get_or_insert(now) < patience
    }

    /// Takes the cursor to `commit`, and accounts for that step. Gives the wait that it ended, if it was reading.
    fn follow(
        &mut self,
        cursor: &mut Cursor,
        commit: Offset,
        partition: usize,
        log: &Log,
        round: &Round<'_>,
        context: &mut Context<'_>,
    ) -> Option<Duration> {
        let (moment, now) = (context.moment(), context.now);
        let facts = &self.facts(cursor, commit, log, round, moment);
        cursor.pass_time(facts);
        let step;
        (step, self.habits) = classify(cursor, self.habits, facts);

        let is_reading = matches!(step, Step::Read | Step::Purged | Step::Jump) && !cursor.follows_blind_time(facts);
        let ended_wait = is_reading.then(|| cursor.waited(now).max(moment.interval));
        let place = Place {
            group: round.observed.group,
            topic: round.topic,
            partition,
            facts,
            was_truncated: log.truncated_at.is_some_and(|time| time >= cursor.last_move.time),
            has_record: log.next_record(cursor.commit()).1,
            started_at_the_edge: round.is_newcomer && cursor.last_pace().is_none_or(|pace| pace.is_gaining()),
        };
        let unread = self.account.enter(&step, cursor, &place, context);
        cursor.advance(facts, &step, unread, round.timescale.window);

        let deadline =
            |from| UnreadLog { log, from, end: facts.log.end, retention: round.retention?, moment }.deadline();
        self.account.losses.follow_skipped(partition, facts.log.start, deadline, context);
        ended_wait
    }

    fn facts(&self, cursor: &Cursor, commit: Offset, log: &Log, round: &Round<'_>, moment: Moment) -> Facts {
        let (range, unread_from) = (log.range().unwrap_or_default(), log.next_record(cursor.commit()).0);
        // A commit that moved while lagwatch was not looking may have moved at once, unless nothing else is known of it.
        let may_have_moved_in_time = commit != cursor.commit() && cursor.last_gap > 0.0;
        let stood_until = if may_have_moved_in_time { cursor.read_at } else { moment.now };
        // It matters only once the start has reached the commit, and takes a forecast.
        let retention = round.retention.filter(|_| range.start >= cursor.commit());
        let expiry = |retention| UnreadLog { log, from: unread_from, end: range.end, retention, moment }.expiry();
        Facts {
            now: moment.now,
            interval: moment.interval,
            commit,
            next_record: log.next_record(commit).0,
            unread_from,
            expiry: retention.map_or(Expiry::Unknown, expiry),
            log: range,
            membership: round.observed.membership,
            was_overdue: cursor.waited(stood_until) >= round.timescale.overdue_after,
            has_lost_recently: self.account.losses.is_alarmed(moment.now),
        }
    }

    pub fn save(&self) -> stored::GroupTopic {
        stored::GroupTopic {
            cursors: self.cursors.get().into_iter().map(|slot| slot.map(Cursor::save)).collect(),
            moved_at: self.moved_at,
            purges: self.habits.purges,
            outruns_retention: self.habits.outruns_retention,
            account: self.account.save(),
            ..Default::default()
        }
    }

    pub fn restore(stored: stored::GroupTopic, group: &Name) -> Self {
        let mut cursors = Packed::default();
        cursors.set(stored.cursors.into_iter().map(|slot| slot.map(Cursor::restore)).collect());
        Self {
            cursors,
            moved_at: stored.moved_at,
            habits: Habits { purges: stored.purges, outruns_retention: stored.outruns_retention },
            account: Account::restore(stored.account, group, &stored.topic),
            doubted_since: None,
        }
    }
}

fn total_lag(cursors: &[Option<Cursor>]) -> u64 {
    cursors.iter().flatten().filter_map(Cursor::lag).fold(0, u64::saturating_add)
}
