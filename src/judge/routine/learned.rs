//! The routine as a whole: what each poll adds to it, and what it leads one to expect.

use std::time::Duration;

use super::backlogs::Backlogs;
use super::calendar::{DAY, DRIFT, HOUR, TwoWeeks};
use super::pause::{Pause, Usual};
use super::record::{Record, SHORT_PAUSE};
use super::rhythm::{Beat, Rhythm};
use super::timetable::{Kind, Question, Timetable};
use crate::judge::limits::DEFAULT_STALL;
use crate::judge::progress::{Attendance, EndedWait, TopicProgress};
use crate::model::{RecordKind, RoutineReport, Time};
use crate::stored;

/// A shorter wait is part of reading.
pub const SHORTEST_PAUSE: Duration = Duration::from_mins(5);
/// Times that are this close can be one moment, seen by different polls.
const BLUR: Duration = Duration::from_mins(1);
/// A longer period than this is a matter of the time of day, unless the group is a job.
const WITHIN_A_DAY: Duration = Duration::from_hours(20);

#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub record: Record,
    pub backlogs: Backlogs,
    rhythm: Rhythm,
    timetable: Timetable,
    /// The waits before its latest moves, in seconds, newest first.
    gaps: [u32; 8],
    /// The longest that a job has held a partition before its first move there, in seconds.
    longest_hold: TwoWeeks<u32>,
    /// Since when no member has had this topic, in a group that clients join.
    pub absent_since: Option<Time>,
    /// Since when it is known not to have moved or had a member.
    idle_since: Option<Time>,
    watched_at: Option<Time>,
    /// When watching last began, or went on after a long gap.
    blind_until: Time,
}

/// Of the waits that are going on.
#[derive(Clone, Copy, Debug, Default)]
pub struct LongestWait {
    pub waited: Duration,
    pub held: Duration,
}

/// A pause that has just ended.
pub struct Resumption {
    pub length: Duration,
    /// How long since the run before started.
    pub period: Duration,
    /// Whether its routine made it, so that the backlog which it leaves is no news.
    pub was_usual: bool,
}

impl Routine {
    /// `age` is that of the oldest unread record at the last poll. A wait that paged teaches no patience.
    pub fn observe(
        &mut self,
        progress: &TopicProgress<'_>,
        age: Duration,
        has_paged: bool,
        now: Time,
    ) -> Option<Resumption> {
        let last_poll = self.watched_at.replace(now);
        let was_blind = last_poll.is_none_or(|time| now - time > SHORT_PAUSE);
        self.record.pass(now - last_poll.unwrap_or(now));

        let shows_life = progress.has_moved || progress.attendance == Attendance::Assigned;
        let absence = self.absent_since.take_if(|_| shows_life);
        let ended = progress.ended_wait.filter(|wait| !wait.filled_a_batch);
        // What ended while nobody looked lasted at least until then.
        let until = last_poll.filter(|_| was_blind).unwrap_or(now);
        let pause = self.pause_ended_by(absence, ended, age, last_poll.unwrap_or(now), until);
        let is_new =
            pause.is_some_and(|pause| self.rhythm.pauses.last().is_none_or(|last| pause.began >= last.ended - BLUR));
        if let Some(wait) = ended.filter(|wait| wait.was_reading && !has_paged && !was_blind) {
            self.learn_gap(wait, progress.attendance, is_new || pause.is_none(), now);
        }
        let resumption = pause.filter(|_| is_new).map(|pause| self.learn_pause(pause));

        if shows_life {
            self.record.note_life(now);
            self.idle_since = Some(until);
        }
        if matches!(progress.attendance, Attendance::Absent | Attendance::Elsewhere) {
            self.absent_since.get_or_insert(now);
        }
        if was_blind {
            self.blind_until = now;
        }
        resumption
    }

    /// For a group that has taken over from another with hardly a break, and so is the same application.
    pub fn inherit(&mut self, earlier: &Self) {
        if earlier.record.since < self.record.since {
            let Self { absent_since, idle_since, watched_at, blind_until, .. } = *self;
            let last_life = self.record.last_life;
            *self = Self { absent_since, idle_since, watched_at, blind_until, ..earlier.clone() };
            self.record.last_life = last_life;
        }
    }

    /// After `observe`, with what the waits and the ages on all partitions come to.
    pub fn observe_pace(&mut self, progress: &TopicProgress<'_>, longest: LongestWait, age: f64, now: Time) {
        let (absence, patience) = (self.absent_since.map_or(Duration::ZERO, |since| now - since), self.patience());
        if longest.held >= patience || longest.waited > SHORT_PAUSE.max(patience) || absence > SHORT_PAUSE {
            self.record.note_long_pause();
        }
        if progress.has_moved || (progress.attendance == Attendance::Assigned && progress.backlog == 0) {
            self.record.note_running(now);
        }
        let is_present = absence < patience && self.record.last_life.is_some_and(|time| now - time < HOUR);
        self.record.note_keeping_up(is_present && longest.waited < patience && age < patience.as_secs_f64(), now);
    }

    /// How long it may stand between two moves of one run.
    pub fn patience(&self) -> Duration {
        DEFAULT_STALL.max(self.gap() * 2)
    }

    /// How long it usually does. The second longest, since an outage makes one.
    pub fn gap(&self) -> Duration {
        let mut gaps = self.gaps;
        gaps.sort_unstable();
        Duration::from_secs(gaps[gaps.len() - 2].into())
    }

    /// How long a job may work before its first move. Zero for other groups.
    pub fn longest_hold(&self, now: Time) -> Duration {
        let seconds = self.longest_hold.this_week.max(self.longest_hold.last_week);
        if self.kind(now) == Kind::Job { Duration::from_secs(seconds.into()) } else { Duration::ZERO }
    }

    pub fn kind(&self, at: Time) -> Kind {
        // It has become a job since.
        let has_changed = |since: Time| {
            let is_slow_and_steady =
                self.rhythm.beat.is_some_and(|beat| beat.pause > SHORT_PAUSE && beat.evidence >= 6);
            is_slow_and_steady && self.rhythm.pauses.first().is_some_and(|first| first.began >= since - HOUR)
        };
        match self.record.round_the_clock_at {
            Some(since) if self.record.has_run_round_the_clock(at) && !has_changed(since) => Kind::RoundTheClock,
            _ if self.record.is_job() => Kind::Job,
            _ => Kind::Service,
        }
    }

    /// Absent if the routine has no pause that begins at this time.
    pub fn usual(&self, began: Time) -> Option<Usual> {
        let (beat, question) = (self.beat(began), self.question(began));
        // For a frequent job, the timetable adds only the nights and weekends that it takes off.
        let is_frequent_job = question.kind == Kind::Job && question.runs_all_day;
        let shortest = beat.filter(|_| is_frequent_job).map_or(Duration::ZERO, |beat| beat.period.mul_f64(1.5));
        let by_timetable = self.timetable.usual(&question).filter(|usual| usual.ends - began >= shortest);
        beat.and_then(|_| self.rhythm.usual(began)).into_iter().chain(by_timetable).max_by_key(|usual| usual.due)
    }

    /// Only an earlier pause that came close to a page can excuse this one.
    pub fn may_be_usual(&self, began: Time, has_member: bool, now: Time) -> bool {
        let is_like =
            |pause: &Pause| if has_member { pause.held >= SHORTEST_PAUSE } else { pause.length() >= HOUR / 2 };
        self.timetable.may_be_usual(&self.question(began), is_like, now)
    }

    pub fn is_punctual(&self) -> bool {
        self.timetable.is_punctual()
    }

    pub fn has_paused(&self) -> bool {
        self.rhythm.pauses.iter().any(|pause| pause.length() > SHORT_PAUSE)
    }

    pub fn may_pause(&self, at: Time) -> bool {
        self.kind(at) != Kind::RoundTheClock || self.has_paused() || self.beat(at).is_some()
    }

    pub fn unwatched_for(&self, now: Time) -> Duration {
        self.watched_at.map_or(Duration::ZERO, |time| now - time)
    }

    /// When the last run before this time started.
    pub fn run_before(&self, time: Time) -> Option<Time> {
        self.rhythm.run_before(time)
    }

    /// Its rhythm, where that describes it. A group that runs day and night does not learn to stand still with members:
    /// that is what a crash loop looks like.
    pub fn beat(&self, at: Time) -> Option<Beat> {
        self.rhythm.beat.filter(|beat| match self.kind(at) {
            Kind::RoundTheClock => beat.pause <= SHORT_PAUSE && !beat.keeps_members,
            Kind::Service => beat.period < WITHIN_A_DAY,
            Kind::Job => true,
        })
    }

    pub fn report(&self, now: Time) -> RoutineReport {
        let at = self.record.last_life.unwrap_or(now);
        RoutineReport {
            since: self.record.since,
            record: match self.kind(at) {
                Kind::RoundTheClock => RecordKind::RoundTheClock,
                _ if !self.record.has_shown_its_week(now) => RecordKind::Learning,
                Kind::Service => RecordKind::SomeHours,
                Kind::Job => RecordKind::Job,
            },
            hours: self.record.hours(),
            gap: self.gap(),
            period: self.beat(at).filter(|beat| beat.pause >= beat.period / 3).map(|beat| beat.period),
            cleared_backlog: self.backlogs.typical_peak(),
            resumes_at: None,
        }
    }

    fn question(&self, began: Time) -> Question {
        let kind = self.kind(began);
        // A job's pause begins when its work is done, and the work varies.
        let run = self.beat(began).map_or(DAY / 2, |beat| beat.period) / 6;
        let tolerance = if kind == Kind::Job { DRIFT.max(run) } else { DRIFT };
        Question {
            began,
            idle_since: self.idle_since.unwrap_or(began).min(began),
            tolerance,
            runs_all_day: self.beat(began).is_some_and(|beat| beat.period < WITHIN_A_DAY),
            kind,
            record: self.record.age(began),
        }
    }

    fn pause_ended_by(
        &self,
        absence: Option<Time>,
        wait: Option<EndedWait>,
        age: Duration,
        last_poll: Time,
        ended: Time,
    ) -> Option<Pause> {
        let held = wait.map_or(Duration::ZERO, |wait| wait.held);
        let noticed = absence.into_iter().chain(wait.map(|wait| wait.since)).min()?;
        // While lagwatch was down, the group may well have been reading.
        if last_poll - noticed < SHORTEST_PAUSE {
            return None;
        }
        let began = if !held.is_zero() {
            noticed
        } else if noticed <= self.blind_until + BLUR {
            // It was already going on, and only the age of its backlog tells since when.
            noticed.min(ended - age).max(self.rhythm.pauses.last().map_or(Time(0), |last| last.ended))
        } else if absence.is_none() {
            // Without members, a pause shows only once a record waits, which on a quiet topic can be much later.
            noticed.min(self.idle_since.unwrap_or(noticed).max(ended - (ended - noticed) * 4))
        } else {
            noticed
        };
        Some(Pause { began, ended, held })
    }

    /// `is_first` is false for another partition at the end of the same pause.
    fn learn_gap(&mut self, wait: EndedWait, attendance: Attendance, is_first: bool, now: Time) {
        let length = now - wait.since;
        // Without members, a long wait cannot be told from a pause between runs.
        let is_within_a_run = wait.held >= length / 2 || (attendance == Attendance::Unknown && length <= SHORT_PAUSE);
        let seconds = |duration: Duration| duration.as_secs().min(u32::MAX.into()) as u32;
        if is_first && is_within_a_run {
            self.gaps.rotate_right(1);
            self.gaps[0] = seconds(length);
        }
        if wait.held >= SHORTEST_PAUSE {
            let longest = self.longest_hold.current(now);
            *longest = seconds(wait.held).max(*longest);
        }
    }

    fn learn_pause(&mut self, pause: Pause) -> Resumption {
        let (length, kind) = (pause.length(), self.kind(pause.began));
        let was_usual =
            kind != Kind::RoundTheClock || self.usual(pause.began).is_some_and(|usual| pause.ended <= usual.due);
        let period = pause.ended - self.run_before(pause.began).unwrap_or(pause.began);
        // A run that was only late says nothing of that time of the week.
        let in_rhythm = self.beat(pause.began).is_some_and(|beat| {
            let is_in_time = self.rhythm.usual(pause.began).is_some_and(|usual| pause.ended <= usual.due);
            beat.period < WITHIN_A_DAY && (is_in_time || (kind == Kind::Job && period < beat.period.mul_f64(1.7)))
        });
        if !in_rhythm {
            self.timetable.add(pause);
        }
        if length > SHORT_PAUSE.max(self.patience()) {
            self.record.note_long_pause();
        }
        self.rhythm.add(pause);
        self.record.note_return(length);
        Resumption { length, period, was_usual }
    }

    pub fn save(&self) -> stored::Routine {
        stored::Routine {
            record: self.record.save(),
            backlogs: self.backlogs.save(),
            latest_pauses: self.rhythm.pauses.iter().map(Pause::save).collect(),
            timetable: self.timetable.pauses.iter().map(Pause::save).collect(),
            gap_seconds: self.gaps,
            hold_week_began: self.longest_hold.week_began,
            hold_seconds: [self.longest_hold.this_week, self.longest_hold.last_week],
            absent_since: self.absent_since,
            idle_since: self.idle_since,
            watched_at: self.watched_at,
            blind_until: self.blind_until,
        }
    }

    pub fn restore(stored: stored::Routine) -> Self {
        let [this_week, last_week] = stored.hold_seconds;
        Self {
            backlogs: Backlogs::restore(&stored.backlogs, stored.record.since.unwrap_or_default()),
            record: Record::restore(stored.record),
            rhythm: Rhythm::new(stored.latest_pauses.iter().map(Pause::restore).collect()),
            timetable: Timetable { pauses: stored.timetable.iter().map(Pause::restore).collect() },
            gaps: stored.gap_seconds,
            longest_hold: TwoWeeks { week_began: stored.hold_week_began, this_week, last_week },
            absent_since: stored.absent_since,
            idle_since: stored.idle_since,
            watched_at: stored.watched_at,
            blind_until: stored.blind_until,
        }
    }
}
