//! One group on one topic.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cadence::Cadence;
use super::chart::Chart;
use super::cursor::Cursor;
use super::forecast::Backlog;
use super::limits::Limits;
use super::losses::RECENT;
use super::packed::Packed;
use super::record::{Place, Record};
use super::step::{Habits, Sighting, Step};
use super::tally::{Signs, Tally};
use super::trend::{Sample, Trend};
use super::verdicts::{Standing, Verdicts};
use super::view::TopicView;
use crate::analysis::context::Context;
use crate::analysis::logs::{Log, Moment, Reader, TopicLogs};
use crate::config::Policy;
use crate::model::{Commit, GroupCondition, Labels, Name, Offset, Owners, ProgressReport, Retention, Time};

/// How Kafka Streams names the topics that it purges.
const PURGED_SUFFIX: &str = "-repartition";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub topic: Name,
    incarnation: u32,
    cursors: Packed,
    /// Whether it has ever been seen with a member or a moving commit.
    is_alive: bool,
    pub moved_at: Option<Time>,
    /// Whether it began on this topic while lagwatch watched.
    is_new: bool,
    habits: Habits,
    cadence: Cadence,
    trend: Trend,
    record: Record,
    pub verdicts: Verdicts,
    /// Since when commits that came back lower after an outage have been doubted.
    #[serde(skip)]
    doubted_since: Option<Time>,
    /// While its topic is in no view.
    #[serde(skip)]
    pub is_set_aside: bool,
    #[serde(skip)]
    policy: Option<Arc<(Policy, Arc<Labels>)>>,
    /// Whether a commit has been read since this process started.
    #[serde(skip)]
    is_current: bool,
    #[serde(skip)]
    chart: Chart,
    #[serde(skip)]
    owners: Owners,
}

/// What all partitions share in one poll.
struct Round<'a> {
    view: &'a TopicView<'a>,
    limits: &'a Limits<'a>,
    retention: Option<Retention>,
    /// The longest wait that a move ended.
    longest_gap: Option<Duration>,
    has_doubts: bool,
}

impl Progress {
    pub fn new(topic: Name, is_new: bool) -> Self {
        let habits = Habits { purges: topic.ends_with(PURGED_SUFFIX), ..Habits::default() };
        Self { topic, is_new, habits, ..Self::default() }
    }

    /// As last seen.
    pub fn lag(&self) -> u64 {
        total_lag(&self.cursors.get())
    }

    pub fn update(&mut self, view: &TopicView<'_>, logs: &mut TopicLogs, context: &mut Context<'_>) -> ProgressReport {
        if self.incarnation != logs.incarnation {
            (self.incarnation, self.cursors, self.trend) = (logs.incarnation, Packed::default(), Trend::default());
            self.record.losses.forget_ranges();
        }
        let resolved = Arc::clone(self.policy.get_or_insert_with(|| {
            let policy = context.settings.policies.resolve(view.group, Some(&self.topic));
            let labels = Arc::new(policy.labels.clone());
            Arc::new((policy, labels))
        }));
        let (policy, labels) = &*resolved;
        let limits = Limits::new(policy, self.cadence.get(), context.settings.poll.interval);
        let mut round =
            Round { view, limits: &limits, retention: logs.retention(), longest_gap: None, has_doubts: false };
        let mut tally = Tally::new(&limits, round.retention, self.is_newcomer(), context.moment());

        view.renew_owners(&mut self.owners);
        tally.report.owners = self.owners.clone();
        logs.partitions.iter().flat_map(|log| &log.history).for_each(|history| history.warm());
        let mut cursors = self.cursors.get();
        cursors.resize_with(logs.partitions.len(), || None);
        tally.report.partitions.reserve_exact(logs.partitions.len());
        for (partition, (log, cursor)) in logs.partitions.iter_mut().zip(&mut cursors).enumerate() {
            self.update_partition(partition, cursor, log, &mut round, &mut tally, context);
        }
        tally.signs.last_known_lag = total_lag(&cursors);
        tally.signs.beyond_end = cursors.iter().flatten().any(|cursor| cursor.beyond_end);
        self.cursors.set(cursors);
        self.doubted_since.take_if(|_| !round.has_doubts);
        if let Some(gap) = round.longest_gap {
            self.cadence.observe(gap, context.moment());
        }
        self.is_alive |= view.is_assigned();

        let (mut report, signs) = tally.finish();
        self.judge(&mut report, &signs, view.group, &limits, logs.produced(), context);
        self.is_current |= report.lag.is_some() || !signs.unread;
        self.chart.record(
            &report,
            [self.record.consumed, logs.produced()],
            context.settings.poll.interval,
            context.now,
        );
        ProgressReport {
            history: self.chart.points.clone(),
            topic: self.topic.clone(),
            labels: labels.clone(),
            cadence: self.cadence.get(),
            consumed: self.is_current.then_some(self.record.consumed),
            totals: self.record.totals,
            recently_lost: self.record.losses.recent(context.now),
            verdicts: if policy.alerts { self.verdicts.list() } else { Vec::new() },
            ..report
        }
    }

    fn is_newcomer(&self) -> bool {
        self.is_new && !self.verdicts.has_been_close
    }

    /// A coordinator that is back from a crash gives older commits until its replicas have caught up.
    fn doubts(&mut self, cursor: &Cursor, commit: Offset, Moment { now, interval }: Moment) -> bool {
        let patience = interval * 3 / 2;
        commit < cursor.commit()
            && now - cursor.read_at > patience
            && now - *self.doubted_since.get_or_insert(now) < patience
    }

    fn update_partition(
        &mut self,
        partition: usize,
        slot: &mut Option<Cursor>,
        log: &mut Log,
        round: &mut Round<'_>,
        tally: &mut Tally<'_>,
        context: &mut Context<'_>,
    ) {
        let commit = match round.view.commit(partition) {
            Commit::At(commit) if slot.as_ref().is_some_and(|cursor| self.doubts(cursor, commit, context.moment())) => {
                round.has_doubts = true;
                None
            }
            Commit::At(commit) => Some(commit),
            Commit::Unknown => None,
            Commit::Missing => {
                *slot = None;
                return tally.add_uncommitted(log);
            }
        };
        let (Some(commit), Some(range)) = (commit, log.range()) else {
            if let Some(cursor) = slot {
                log.add_reader(Reader { commit: cursor.commit(), moving: false });
            }
            return tally.add_unknown(commit);
        };
        let cursor = slot.get_or_insert_with(|| Cursor::new(commit, range, context.now));
        let has_moved = commit != cursor.commit();
        log.add_reader(Reader { commit, moving: has_moved });
        cursor.owned = tally.report.owner(partition).is_some() || (cursor.owned && !round.view.shows_owners);
        self.follow(cursor, commit, partition, log, round, context);
        tally.add(cursor, log, has_moved);
    }

    /// Takes the cursor to `commit`, and records what that step means.
    fn follow(
        &mut self,
        cursor: &mut Cursor,
        commit: Offset,
        partition: usize,
        log: &Log,
        round: &mut Round<'_>,
        context: &mut Context<'_>,
    ) {
        let (moment, now, range) = (context.moment(), context.now, log.range().unwrap_or_default());
        let (retention, end) = (round.retention, range.end);
        let backlog = |from| Some(Backlog { log, from, end, retention: retention?, moment });
        let (unread_from, has_record) = log.next_record(cursor.commit());
        let mut seen = Sighting {
            now,
            interval: moment.interval,
            commit,
            next_record: log.next_record(commit).0,
            unread_from,
            log: range,
            has_members: round.view.has_members,
            is_deserted: round.view.is_deserted,
            was_overdue: false,
            has_lost_recently: self.record.losses.is_alarmed(now),
            retention_explains: &|| backlog(unread_from)?.may_have_expired(),
        };
        // A commit that moved while lagwatch was not looking may have moved at once, unless nothing else is known of it.
        let may_have_moved_in_time = commit != cursor.commit() && cursor.last_gap > 0.0;
        let stood_until = if may_have_moved_in_time { cursor.read_at } else { now };
        seen.was_overdue = cursor.waited(stood_until) >= round.limits.overdue_after;
        cursor.age(&seen);

        let step = seen.judge(cursor, &mut self.habits);
        if step != Step::Still {
            (self.is_alive, self.moved_at) = (true, Some(now));
        }
        if matches!(step, Step::Read | Step::Purged | Step::Jump) && !seen.is_after_blind_time(cursor) {
            round.longest_gap = round.longest_gap.max(Some(cursor.waited(now).max(moment.interval)));
        }
        let place = Place {
            group: round.view.group,
            topic: &self.topic,
            partition,
            was_truncated: log.truncated_at.is_some_and(|time| time >= cursor.moved.time),
            has_record,
            is_on_its_way_in: self.is_newcomer()
                && cursor.pace(Duration::MAX, cursor.read_at).is_none_or(|pace| pace.is_gaining()),
        };
        let unread = self.record.enter(&step, cursor, &seen, &place, context);
        cursor.advance(&seen, &step, unread, round.limits.window);

        let deadline = |offset| {
            let headrooms =
                backlog(offset)?.outlooks(None).into_iter().flatten().map(|outlook| outlook.forecast.headroom);
            headrooms
                .filter(|headroom| headroom.is_finite())
                .reduce(f64::min)
                .map(|headroom| now.plus_seconds(headroom))
        };
        self.record.losses.follow_skipped(partition, seen.log.start, deadline, context);
    }

    fn judge(
        &mut self,
        report: &mut ProgressReport,
        signs: &Signs,
        group: &Name,
        limits: &Limits<'_>,
        produced: u64,
        context: &Context<'_>,
    ) {
        let (now, window) = (context.now, limits.window);
        let growing = report.lag.and_then(|_| {
            let lag = signs.last_known_lag;
            self.trend.record(Sample { time: now, lag, produced }, window);
            report.lag_growth = self.trend.slope(now, window);
            report.catch_up_seconds = match report.lag_growth {
                _ if !signs.falling_short => Some(0.0),
                growth => growth.map(|growth| if growth < 0.0 { lag as f64 / -growth } else { f64::INFINITY }),
            };
            let already = self.verdicts.faults.holds(&GroupCondition::Growing);
            self.trend.is_growing(now, window, context.settings.poll.interval, already).or((lag == 0).then_some(false))
        });
        let is_expected = context.settings.expected_groups.contains(group);
        let standing = Standing {
            is_alive: self.is_alive || is_expected,
            is_expected,
            growing,
            reset: self.record.totals.last_reset.is_some_and(|(time, _)| now - time < RECENT) || signs.beyond_end,
            lost: self.record.losses.is_alarmed(now),
        };
        self.verdicts.judge(signs, &standing, limits, now);
    }
}

fn total_lag(cursors: &[Option<Cursor>]) -> u64 {
    cursors.iter().flatten().filter_map(Cursor::lag).fold(0, u64::saturating_add)
}
