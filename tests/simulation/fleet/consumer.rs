//! One consumer group: when it runs, how it reads and commits, and what it never received.

use std::ops::Range;

use lagwatch::model::Offset;

use super::calendar::{Calendar, chance, is_weekday};
use crate::log::Log;
use crate::world::{DAY, HOUR, MINUTE};

pub const TICK: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    Always,
    /// Down for a few minutes once a day.
    Deployed,
    /// From one local hour to another, on working days or on all. It may keep its members in between.
    Hours {
        from: i64,
        to: i64,
        every_day: bool,
        stays: bool,
    },
    /// Day and night from Monday morning to Friday evening.
    WorkingWeek,
    /// It starts up to `queue` late, reads what is there, and leaves.
    Job {
        period: i64,
        at: i64,
        queue: i64,
        days: Days,
    },
    /// It starts soon after a record comes, and leaves after five minutes of silence.
    OnDemand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Days {
    All,
    Weekdays,
    OfficeHours,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Commits {
    /// Every so many seconds.
    Every(i64),
    /// The same, and the last offset read rather than the next.
    LastRead(i64),
    /// Every so many records: of a partition, or of all together.
    Batch(i64),
    TotalBatch(i64),
    WhenDone,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    Well,
    /// It keeps its members, and reads nothing.
    Stuck,
    Dead,
    /// It reads this many records a second on each partition.
    Slow(f64),
}

#[derive(Clone, Debug)]
pub struct Consumer {
    pub name: String,
    pub schedule: Schedule,
    pub commits: Commits,
    pub joins: bool,
    /// Records a second on each partition.
    pub capacity: f64,
    pub health: Health,
    pub starts_at_earliest: bool,
    /// Whether nobody means to run it again, or on one of its topics.
    pub is_abandoned: bool,
    /// By topic, then partition.
    pub readers: Vec<Vec<Reader>>,
    pub is_member: bool,
    pub last_seen: i64,
    /// Changes with each start.
    pub generation: u32,
    last_run: Option<i64>,
    timer: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub is_subscribed: bool,
    pub commit: Option<Offset>,
    position: Option<Offset>,
    /// Where a job's run ends.
    goal: Offset,
    credit: f64,
    missed: Vec<Range<Offset>>,
}

impl Consumer {
    pub fn new(name: &str, schedule: Schedule, commits: Commits, capacity: f64) -> Self {
        Self {
            name: name.into(),
            schedule,
            commits,
            joins: true,
            capacity,
            health: Health::Well,
            starts_at_earliest: false,
            is_abandoned: false,
            readers: Vec::new(),
            is_member: false,
            last_seen: 0,
            generation: 0,
            last_run: None,
            timer: 0,
        }
    }

    pub fn subscribe(&mut self, topic: usize, logs: &[Vec<Log>]) {
        self.readers.resize_with(logs.len(), Vec::new);
        self.readers[topic].resize_with(logs[topic].len(), Reader::default);
        self.readers[topic].iter_mut().for_each(|reader| reader.is_subscribed = true);
    }

    pub fn unsubscribe(&mut self, topic: usize) {
        self.readers[topic].iter_mut().for_each(|reader| (reader.is_subscribed, reader.position) = (false, None));
    }

    pub fn act(&mut self, logs: &[Vec<Log>], calendar: &Calendar, second: i64, seed: u64) {
        let local = self.clock(calendar, second);
        let (is_member, reads) = match self.health {
            Health::Dead => (false, false),
            Health::Stuck => (self.is_member || self.wants_to_run(logs, calendar, local, seed).0, false),
            Health::Well | Health::Slow(_) => self.wants_to_run(logs, calendar, local, seed),
        };
        if is_member && !self.is_member {
            (self.generation, self.timer) = (self.generation + 1, second);
            self.each(logs, |reader, log| reader.goal = log.range.end);
        }
        // Joining takes a moment.
        if reads && self.is_member {
            self.read(logs, second);
        }
        if !is_member && self.is_member {
            let flushes = self.health != Health::Dead && self.commits != Commits::Never;
            let short = Offset::from(matches!(self.commits, Commits::LastRead(_)));
            self.each(logs, |reader, _| {
                reader.commit = reader.position.take().filter(|_| flushes).map(|next| next - short).or(reader.commit)
            });
        }
        self.is_member = is_member;
        self.last_seen = if is_member { second } else { self.last_seen };
    }

    /// The time that it goes by. What runs in every hour takes no notice of summer time.
    pub fn clock(&self, calendar: &Calendar, second: i64) -> i64 {
        match self.schedule {
            Schedule::Job { period: ..=HOUR, days: Days::All, .. } => second,
            _ => calendar.local(second),
        }
    }

    /// When the first run that is due after this local time should start.
    pub fn next_run(&self, local: i64) -> Option<i64> {
        let Schedule::Job { period, at, days, .. } = self.schedule else { return None };
        let runs = (local - at).div_euclid(period)..;
        runs.filter(|&run| Some(run) > self.last_run).map(|run| run * period + at).find(|&time| days.admit(time))
    }

    /// Whether it is a member, and whether it reads.
    fn wants_to_run(&mut self, logs: &[Vec<Log>], calendar: &Calendar, local: i64, seed: u64) -> (bool, bool) {
        let (day, time) = (local.div_euclid(DAY), local.rem_euclid(DAY));
        let runs = match self.schedule {
            Schedule::Always => true,
            Schedule::Deployed => {
                let begins = 9 * HOUR + (chance(seed + 3, day) * 14.0 * HOUR as f64) as i64;
                !(begins..begins + 2 * MINUTE + (chance(seed + 4, day) * 5.0 * MINUTE as f64) as i64).contains(&time)
            }
            Schedule::Hours { from, to, every_day, stays } => {
                let late = |salt| (chance(seed + salt, day) * 10.0 * MINUTE as f64) as i64;
                let reads = (from * HOUR + late(5)..to * HOUR + late(6)).contains(&time)
                    && (every_day || calendar.is_working_day(local));
                return (reads || stays, reads);
            }
            Schedule::WorkingWeek => (6 * HOUR..4 * DAY + 19 * HOUR).contains(&local.rem_euclid(7 * DAY)),
            Schedule::Job { period, at, queue, days } => {
                let run = (local - at).div_euclid(period);
                let is_due = (local - at).rem_euclid(period) >= (chance(seed + 7, run) * queue as f64) as i64;
                let starts = !self.is_member && is_due && Some(run) > self.last_run && days.admit(run * period + at);
                self.last_run = if starts { Some(run) } else { self.last_run };
                starts || (self.is_member && self.any(logs, |reader, _| reader.position < Some(reader.goal)))
            }
            Schedule::OnDemand => {
                let has_work = self.any(logs, |reader, log| reader.position.or(reader.commit) < Some(log.range.end));
                self.last_run = if has_work { Some(local) } else { self.last_run };
                if self.is_member {
                    self.last_run > Some(local - 5 * MINUTE)
                } else {
                    has_work && local % MINUTE < TICK
                }
            }
        };
        (runs, runs)
    }

    fn read(&mut self, logs: &[Vec<Log>], second: i64) {
        let rate = if let Health::Slow(rate) = self.health { rate } else { self.capacity };
        let (is_job, earliest, commits) =
            (matches!(self.schedule, Schedule::Job { .. }), self.starts_at_earliest, self.commits);
        let short = Offset::from(matches!(commits, Commits::LastRead(_)));
        let mut pending = 0;
        self.each(logs, |reader, log| {
            let landing = if earliest { log.range.start } else { log.range.end };
            let mut position = reader.position.or(reader.commit.map(|commit| commit + short)).unwrap_or(landing);
            if position < log.range.start {
                reader.missed.push(position..landing);
                position = landing;
            }
            reader.credit += rate * TICK as f64;
            position =
                (position + reader.credit as i64).min(if is_job { reader.goal.max(position) } else { log.range.end });
            (reader.position, reader.credit) = (Some(position), reader.credit.fract());
            pending += position - reader.commit.unwrap_or(0);
        });
        let is_due = match commits {
            Commits::Every(seconds) | Commits::LastRead(seconds) => second - self.timer >= seconds,
            Commits::TotalBatch(size) => pending >= size,
            Commits::Batch(_) | Commits::WhenDone | Commits::Never => false,
        };
        self.timer = if is_due { second } else { self.timer };
        self.each(logs, |reader, _| {
            reader.commit = match (commits, reader.commit.zip(reader.position)) {
                (Commits::Batch(size), Some((commit, position))) => {
                    let from = reader.missed.last().map_or(commit, |missed| missed.end.max(commit));
                    Some(if position - from < size { commit } else { position - (position - from) % size })
                }
                (Commits::Batch(_), None) => reader.position,
                _ if is_due => reader.position.map(|next| next - short),
                _ => reader.commit,
            };
        });
    }

    fn each(&mut self, logs: &[Vec<Log>], mut visit: impl FnMut(&mut Reader, &Log)) {
        for (readers, logs) in self.readers.iter_mut().zip(logs) {
            readers
                .iter_mut()
                .zip(logs)
                .filter(|(reader, _)| reader.is_subscribed)
                .for_each(|(reader, log)| visit(reader, log));
        }
    }

    pub fn any(&self, logs: &[Vec<Log>], test: impl Fn(&Reader, &Log) -> bool) -> bool {
        let mut pairs = self.readers.iter().zip(logs).flat_map(|(readers, logs)| readers.iter().zip(logs));
        pairs.any(|(reader, log)| reader.is_subscribed && test(reader, log))
    }
}

impl Days {
    fn admit(self, local: i64) -> bool {
        match self {
            Self::All => true,
            Self::Weekdays => is_weekday(local),
            Self::OfficeHours => is_weekday(local) && (8 * HOUR..19 * HOUR).contains(&local.rem_euclid(DAY)),
        }
    }
}

impl Reader {
    /// What it will never receive, including what is gone from under a consumer that has yet to notice.
    pub fn lost(&self, log: &Log) -> i64 {
        let pending = self.position.or(self.commit).map_or(0, |position| (log.range.start - position).max(0));
        pending + self.missed.iter().map(|range| range.end - range.start).sum::<i64>()
    }

    pub fn has_unread(&self, log: &Log) -> bool {
        self.position.or(self.commit).is_some_and(|position| position < log.range.end)
    }
}
