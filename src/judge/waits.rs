//! Whether a group that stands still on a partition is doing what it always does, and if not, whether that pages.

use std::time::Duration;

use super::limits::{DEFAULT_STALL, Limits, PAGES_FOR};
use super::progress::{Attendance, Backlog, Progress, Unread};
use super::routine::{HOUR, Kind, LongestWait, Routine, SHORTEST_PAUSE, Usual, end_of_weekend, hour_bit};
use crate::model::{HeldAgainst, Time};

/// A group that runs day and night and does not come back from a pause this short has died. After a longer one it has
/// missed its start, which a holiday explains as well.
const LONGEST_BREAK: Duration = Duration::from_hours(3);
/// How long a member of a service may hold a partition before that pages.
const SERVICE_STALL: Duration = Duration::from_mins(30);

#[derive(Clone, Copy, Debug)]
pub enum Wait {
    /// It is moving, has nothing to read, or has not waited for long.
    Short,
    /// It is gathering a batch of its ordinary size.
    Filling,
    Usual(Usual),
    /// After a pause, a member has taken the partition and has yet to move.
    Starting,
    Overdue(Overdue),
}

#[derive(Clone, Copy, Debug)]
pub struct Overdue {
    pub since: Time,
    /// When the group stopped, which can be before a record came.
    pub began: Time,
    /// When it should have moved.
    pub due: Time,
    pub pages: bool,
    pub against: HeldAgainst,
}

/// What all partitions are held against in one poll.
pub struct Waits<'a> {
    pub routine: &'a Routine,
    pub limits: &'a Limits<'a>,
    pub attendance: Attendance,
    pub now: Time,
}

/// What the waits on all partitions come to.
#[derive(Debug, Default)]
pub struct WaitSigns {
    pub overdue_partitions: u32,
    /// The partition to look at first, among those with a member and those without.
    pub stalled: Option<(usize, Overdue)>,
    pub stopped: Option<(usize, Overdue)>,
    pub is_starting: bool,
    /// When the pause that it is in usually ends.
    pub resumes_at: Option<Time>,
    pub longest: LongestWait,
    /// Whether records wait where it has no position.
    pub is_left_out: bool,
}

impl Waits<'_> {
    /// One for each partition.
    pub fn judge(&self, partitions: &[Progress]) -> (Vec<Wait>, WaitSigns) {
        let (mut signs, mut last) = (WaitSigns::default(), None);
        let waits = partitions.iter().enumerate().map(|(partition, progress)| match progress {
            Progress::Unknown | Progress::OutOfRange => Wait::Short,
            Progress::Known(backlog) => {
                let wait = self.wait(backlog, &mut last);
                self.add(&mut signs, partition, backlog, wait);
                wait
            }
            Progress::Unstarted(backlog) => {
                let is_overdue = self.has_been_left_out(backlog);
                signs.is_left_out |= is_overdue;
                let since = backlog.waiting_since.unwrap_or(self.now);
                let overdue =
                    Overdue { since, began: since, due: since, pages: false, against: HeldAgainst::NoSchedule };
                if is_overdue { Wait::Overdue(overdue) } else { Wait::Starting }
            }
        });
        (waits.collect(), signs)
    }

    fn add(&self, signs: &mut WaitSigns, partition: usize, backlog: &Backlog, wait: Wait) {
        let Some(since) = backlog.waiting_since.filter(|_| backlog.unread == Unread::Records) else { return };
        if !self.gathers_a_batch(backlog, since) {
            let LongestWait { waited, held } = signs.longest;
            signs.longest = LongestWait { waited: waited.max(self.now - since), held: held.max(backlog.held) };
        }
        match wait {
            Wait::Short | Wait::Filling => {}
            Wait::Usual(usual) => signs.resumes_at = signs.resumes_at.max(Some(usual.ends)),
            Wait::Starting => signs.is_starting = true,
            Wait::Overdue(overdue) => {
                signs.overdue_partitions += 1;
                let worst = if backlog.is_owned { &mut signs.stalled } else { &mut signs.stopped };
                if worst.is_none_or(|(_, worst)| (overdue.pages, worst.since) > (worst.pages, overdue.since)) {
                    *worst = Some((partition, overdue));
                }
            }
        }
    }

    /// `last` remembers what the routine said of the last partition, since most stop together.
    fn wait(&self, backlog: &Backlog, last: &mut Option<(Time, Option<Usual>)>) -> Wait {
        let Some(since) = backlog.waiting_since.filter(|_| backlog.unread == Unread::Records) else {
            return Wait::Short;
        };
        let began = self.routine.absent_since.filter(|_| !backlog.is_owned).map_or(since, |absent| absent.min(since));
        if let Some(limit) = self.limits.policy.stall_after {
            return self.against_promise(backlog, since, began, limit);
        }
        if self.now - began < SHORTEST_PAUSE {
            return if backlog.is_filling { Wait::Filling } else { Wait::Short };
        }
        let usual = match *last {
            Some((time, usual)) if time == began => usual,
            _ => last.insert((began, self.routine.usual(began))).1,
        };
        let usual = usual.filter(|usual| usual.keeps_members || !backlog.is_owned);
        let gathers = self.gathers_a_batch(backlog, since);
        match usual {
            Some(usual) if self.now < usual.due && !gathers => Wait::Usual(usual),
            _ if backlog.is_filling && backlog.is_owned && !gathers => Wait::Starting,
            // A job that has missed a run has no more to read than usual, at first.
            Some(_) if !backlog.is_owned && !backlog.moves_by_size && self.routine.kind(began) == Kind::Job => {
                self.without_member(backlog, since, began, usual)
            }
            _ if backlog.is_filling => Wait::Filling,
            _ if backlog.is_owned => self.with_member(backlog, since, usual),
            _ => self.without_member(backlog, since, began, usual),
        }
    }

    /// Unless a member has been there for most of it, a batch cannot be told from the wait for a job's next run.
    fn gathers_a_batch(&self, backlog: &Backlog, since: Time) -> bool {
        backlog.is_filling && backlog.is_owned && backlog.held >= (self.now - since) / 2
    }

    fn against_promise(&self, backlog: &Backlog, since: Time, began: Time, limit: Duration) -> Wait {
        let (waited, due, against) = (self.now - since, since + limit, HeldAgainst::Promise);
        match backlog.is_owned {
            true if backlog.held >= limit => Wait::Overdue(Overdue { since, began, due, pages: true, against }),
            true if waited >= limit => Wait::Starting,
            // No member is a warning. Whether it also pages is a matter of lag, which was not promised.
            false if waited >= limit => {
                let (pages, _) = self.pages_for_stop(backlog, began, self.routine.usual(began));
                Wait::Overdue(Overdue { since, began, due, pages, against })
            }
            _ if waited >= SHORTEST_PAUSE => Wait::Usual(Usual { ends: due, due, keeps_members: backlog.is_owned }),
            _ => Wait::Short,
        }
    }

    fn with_member(&self, backlog: &Backlog, since: Time, usual: Option<Usual>) -> Wait {
        let (routine, kind) = (self.routine, self.routine.kind(since));
        let ordinary = routine.gap().max(backlog.last_held).max(routine.longest_hold(since));
        if backlog.held < DEFAULT_STALL.max(ordinary.mul_f64(1.4)) {
            let has_just_joined = self.now - since > backlog.held + self.limits.interval * 3;
            return if has_just_joined { Wait::Starting } else { Wait::Short };
        }
        let can_tell = routine.record.has_shown_its_week(self.now);
        let (page_after, against) = match kind {
            _ if self.limits.is_expected => (Some(DEFAULT_STALL), HeldAgainst::Promise),
            Kind::RoundTheClock if routine.may_be_usual(since, true, self.now) => (None, HeldAgainst::ShortRecord),
            Kind::RoundTheClock => (Some(DEFAULT_STALL), HeldAgainst::RoundTheClock),
            Kind::Service | Kind::Job if !can_tell => (None, HeldAgainst::ShortRecord),
            Kind::Service => (Some(SERVICE_STALL), HeldAgainst::UsualHours),
            Kind::Job => (Some(HOUR), HeldAgainst::UsualRun),
        };
        let has_missed_a_start =
            usual.is_some_and(|usual| usual.ends - since > LONGEST_BREAK) && !self.limits.is_expected;
        let pages = page_after.is_some_and(|least| backlog.held >= least.max(ordinary * 2)) && !has_missed_a_start;
        let against = usual.filter(|_| !pages).map_or(against, |usual| HeldAgainst::Schedule(usual.ends));
        Wait::Overdue(Overdue {
            since,
            began: since,
            due: usual.map_or(since + DEFAULT_STALL, |usual| usual.due),
            pages,
            against,
        })
    }

    fn without_member(&self, backlog: &Backlog, since: Time, began: Time, usual: Option<Usual>) -> Wait {
        let patience = if self.attendance == Attendance::Unknown { self.routine.patience() } else { DEFAULT_STALL };
        if self.now - since < patience {
            return Wait::Short;
        }
        let (pages, against) = self.pages_for_stop(backlog, began, usual);
        Wait::Overdue(Overdue { since, began, due: usual.map_or(since + patience, |usual| usual.due), pages, against })
    }

    fn pages_for_stop(&self, backlog: &Backlog, began: Time, usual: Option<Usual>) -> (bool, HeldAgainst) {
        let (routine, now) = (self.routine, self.now);
        let beat = routine.beat(began).map_or(Duration::ZERO, |beat| beat.pause);
        let page_at = began + self.limits.policy.critical_lag().max(routine.gap().max(beat) * 3);
        let from = |time: Time| (time..time + PAGES_FOR).contains(&now);
        let has_shown_its_week = routine.record.has_shown_its_week(began);
        let is_usual_hour = routine.record.hours() & hour_bit(now) != 0;
        match (routine.kind(began), usual) {
            (Kind::RoundTheClock, Some(usual)) if usual.ends - began <= LONGEST_BREAK => {
                (from(page_at.max(usual.due)), HeldAgainst::RoundTheClock)
            }
            (_, Some(usual)) => (false, HeldAgainst::Schedule(usual.ends)),
            (Kind::RoundTheClock, None) if routine.may_be_usual(began, false, now) => (false, HeldAgainst::ShortRecord),
            (Kind::RoundTheClock, None) => match end_of_weekend(began).filter(|_| !has_shown_its_week) {
                Some(monday) if now < monday => (false, HeldAgainst::FirstWeekend),
                Some(monday) => (from(monday), HeldAgainst::RoundTheClock),
                // Without members, only its moves show at which hours it runs.
                None => (
                    from(page_at) && (is_usual_hour || self.attendance != Attendance::Unknown),
                    HeldAgainst::RoundTheClock,
                ),
            },
            _ if !has_shown_its_week => (false, HeldAgainst::ShortRecord),
            (Kind::Service, None) if routine.is_punctual() => {
                let left_unfinished =
                    routine.run_before(began).is_some_and(|started| now.plus_seconds(-backlog.age.seconds()) < started);
                (from(page_at) && (is_usual_hour || left_unfinished), HeldAgainst::UsualHours)
            }
            (Kind::Service | Kind::Job, None) => (false, HeldAgainst::NoSchedule),
        }
    }

    /// Whether the group has had its chance to start on a partition where it has no position.
    fn has_been_left_out(&self, backlog: &Backlog) -> bool {
        let (Some(since), Some(last_life)) = (backlog.waiting_since, self.routine.record.last_life) else {
            return false;
        };
        let patience =
            self.limits.policy.stall_after.unwrap_or(self.routine.patience().max(self.routine.longest_hold(since) * 2));
        let this_run = self.routine.run_before(last_life).filter(|&started| started > since);
        let has_had_a_whole_run =
            this_run.and_then(|started| self.routine.run_before(started - SHORTEST_PAUSE)) > Some(since);
        let had_time = if backlog.is_owned { backlog.held } else { last_life - this_run.unwrap_or(since) };
        backlog.unread == Unread::Records && (had_time >= patience || has_had_a_whole_run)
    }
}
