//! The healthy applications of an ordinary company.

use fastrand::Rng;
use lagwatch::model::Retention;

use super::application::Application;
use super::calendar::{Calendar, Load, Traffic, WEEK, chance};
use super::consumer::Commits::{Batch, Every, LastRead, Never, TotalBatch, WhenDone};
use super::consumer::Schedule::{Always, Deployed, Hours, Job, OnDemand, WorkingWeek};
use super::consumer::{Commits, Consumer, Days, Health, Schedule, TICK};
use crate::log::RECORD_BYTES;
use crate::world::{DAY, HOUR, MINUTE, seconds};

/// What is promised for it when it is sick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Streaming,
    /// It streams, and takes long between commits.
    Checkpoints,
    Service,
    Job,
    /// Only that it pages before it loses data.
    Other,
    /// Nothing, since it has no position or nobody relies on it.
    Casual,
}

pub struct Kind {
    pub name: &'static str,
    pub class: Class,
    build: fn(&mut Plan),
}

/// A streaming group on a busy topic, until a kind changes it.
struct Plan {
    random: Rng,
    traffic: Traffic,
    retention: Retention,
    partitions: Vec<usize>,
    schedule: Schedule,
    commits: Commits,
    joins: bool,
    /// As a multiple of the peak.
    capacity: f64,
    operate: fn(&mut Application),
}

const fn kind(name: &'static str, class: Class, build: fn(&mut Plan)) -> Kind {
    Kind { name, class, build }
}

const OFFICE: Schedule = Hours { from: 8, to: 18, every_day: false, stays: false };

/// In every fleet.
const COMMON: &[Kind] = &[
    kind("streaming", Class::Streaming, |plan| plan.partitions = vec![3, 1]),
    kind("near-silent", Class::Streaming, Plan::near_silent),
    kind("one-hour-retention", Class::Streaming, |plan| plan.keep(HOUR)),
    kind("daily-deploy", Class::Streaming, |plan| plan.schedule = Deployed),
    kind("checkpoints", Class::Checkpoints, |plan| (plan.joins, plan.commits) = (false, Every(15 * MINUTE))),
    kind("hourly", Class::Job, |plan| plan.job(HOUR, 5 * MINUTE, Days::All)),
    kind("four-hourly", Class::Job, |plan| plan.job(4 * HOUR, 50 * MINUTE, Days::All)),
    kind("nightly", Class::Job, |plan| {
        plan.job(DAY, 30 * MINUTE, Days::All);
        plan.keep(2 * DAY);
    }),
    kind("weeknights", Class::Job, |plan| plan.job(DAY, 30 * MINUTE, Days::Weekdays)),
    kind("office-hours", Class::Service, |plan| (plan.schedule, plan.capacity) = (OFFICE, plan.capacity * 3.0)),
    kind("sink-at-night", Class::Other, |plan| (plan.commits, plan.traffic.night) = (Batch(10_000), 0.1)),
    kind("sink-at-weekends", Class::Other, |plan| (plan.commits, plan.traffic.weekend) = (Batch(10_000), 0.002)),
    kind("morning-load", Class::Streaming, |plan| plan.load(Some(5 * HOUR))),
    kind("moved", Class::Other, |plan| (plan.partitions, plan.operate) = (vec![2, 2], move_to_another_topic)),
    kind("pods", Class::Streaming, |plan| plan.operate = replace_pod),
    kind("debugging", Class::Casual, |plan| plan.operate = debug),
];

/// Each is in one fleet of four.
const RARE: &[Kind] = &[
    kind("size-limit", Class::Streaming, |plan| {
        plan.retention.bytes = Some((plan.traffic.peak * DAY as f64) as u64 * RECORD_BYTES)
    }),
    kind("bursts", Class::Streaming, |plan| {
        plan.traffic.load = Some(Load { every: HOUR, at: Some(0), lasts: TICK, rate: plan.traffic.peak });
        (plan.capacity, plan.traffic.night, plan.traffic.peak) = (5_000.0, 1.0, plan.traffic.peak / 1_000_000.0);
    }),
    kind("commits-last-read", Class::Other, |plan| {
        plan.near_silent();
        plan.commits = LastRead(TICK);
    }),
    kind("checkpoints-with-members", Class::Checkpoints, |plan| plan.commits = Every(15 * MINUTE)),
    kind("quarter-hourly", Class::Job, |plan| plan.job(15 * MINUTE, MINUTE, Days::All)),
    kind("hourly-without-members", Class::Job, |plan| {
        plan.job(HOUR, 5 * MINUTE, Days::All);
        (plan.joins, plan.commits) = (false, WhenDone);
    }),
    kind("hourly-in-office-hours", Class::Other, |plan| {
        plan.job(HOUR, 5 * MINUTE, Days::OfficeHours);
        plan.capacity *= 4.0;
    }),
    kind("nightly-one-commit", Class::Job, |plan| {
        plan.job(DAY, 30 * MINUTE, Days::All);
        plan.commits = WhenDone;
    }),
    kind("weekly", Class::Casual, |plan| {
        plan.job(WEEK, HOUR, Days::All);
        plan.keep(14 * DAY);
    }),
    kind("office-hours-near-silent", Class::Service, |plan| {
        plan.near_silent();
        plan.schedule = OFFICE;
    }),
    kind("paused-by-night", Class::Service, |plan| {
        plan.schedule = Hours { from: 6, to: 22, every_day: true, stays: true }
    }),
    kind("working-week", Class::Other, |plan| plan.schedule = WorkingWeek),
    kind("sink-of-all-partitions", Class::Other, |plan| {
        (plan.commits, plan.traffic.weekend, plan.schedule) = (TotalBatch(10_000), 0.01, Deployed)
    }),
    kind("sink-by-the-hour", Class::Other, |plan| plan.commits = Every(HOUR)),
    kind("load-at-any-hour", Class::Streaming, |plan| plan.load(None)),
    kind("behind-at-the-peak", Class::Other, |plan| {
        (plan.capacity, plan.traffic.night, plan.traffic.is_abrupt) = (0.85, 0.1, false)
    }),
    kind("scaled-to-zero", Class::Other, |plan| {
        plan.near_silent();
        plan.schedule = OnDemand;
    }),
    kind("moved-without-members", Class::Other, |plan| {
        (plan.partitions, plan.operate, plan.joins, plan.commits) =
            (vec![2, 2], move_to_another_topic, false, Every(MINUTE));
    }),
    kind("offsets-elsewhere", Class::Casual, |plan| plan.commits = Never),
];

pub fn kinds(seed: u64) -> impl Iterator<Item = &'static Kind> {
    COMMON.iter().chain(RARE.iter().skip(seed as usize % 4).step_by(4))
}

impl Kind {
    pub fn application(&self, seed: u64, calendar: Calendar) -> Application {
        let seed = self.name.bytes().fold(seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into())) >> 8;
        let mut random = Rng::with_seed(seed);
        let traffic = Traffic {
            peak: 10.0 * 100f64.powf(random.f64()),
            night: 0.1 + 0.5 * random.f64(),
            weekend: 0.2 + 0.8 * random.f64(),
            is_abrupt: random.bool(),
            load: None,
        };
        let mut plan = Plan {
            traffic,
            retention: Retention { time: Some(seconds(random.i64(5..=7) * DAY)), bytes: None },
            partitions: vec![random.usize(1..=3)],
            schedule: Always,
            commits: Every(TICK * random.i64(1..=3)),
            joins: true,
            capacity: 2.0 + 3.0 * random.f64(),
            operate: |_| {},
            random,
        };
        (self.build)(&mut plan);
        let segment = (plan.traffic.peak * plan.retention.time.unwrap().as_secs_f64() / 50.0) as i64 + 1;
        let mut application = Application::new(seed, calendar, plan.traffic, plan.retention, &plan.partitions, segment);
        let mut consumer =
            Consumer::new(self.name, plan.schedule, plan.commits, (plan.capacity * plan.traffic.peak).max(5.0));
        consumer.joins = plan.joins;
        application.deploy(consumer);
        if self.name == "streaming" {
            let logs = application.logs.clone();
            application.main().subscribe(1, &logs);
        }
        application.operate = plan.operate;
        application
    }
}

impl Plan {
    fn keep(&mut self, time: i64) {
        self.retention.time = Some(seconds(time));
    }

    /// From one record in ten minutes to one in ten hours.
    fn near_silent(&mut self) {
        self.traffic.peak = 60f64.powf(-self.random.f64()) / (10 * MINUTE) as f64;
    }

    fn job(&mut self, period: i64, queue: i64, days: Days) {
        self.schedule = Job { period, at: self.random.i64(0..period.min(4 * HOUR) / TICK) * TICK, queue, days };
        self.capacity = 6.0 + 30.0 * self.random.f64();
    }

    /// It takes the group one to three hours to work off.
    fn load(&mut self, at: Option<i64>) {
        let (lasts, work) = (self.random.i64(10 * MINUTE..HOUR), self.random.i64(HOUR..3 * HOUR));
        let rate = (self.capacity - 1.0) * self.traffic.peak * work as f64 / lasts as f64;
        self.traffic.load = Some(Load { every: DAY, at, lasts, rate });
    }
}

fn move_to_another_topic(application: &mut Application) {
    let after = (chance(application.seed + 8, 0) * 12.0 * DAY as f64) as i64;
    if (application.second - application.calendar.watched_from - after) / TICK == 1 {
        let (logs, group) = (application.logs.clone(), application.main());
        group.unsubscribe(0);
        group.subscribe(1, &logs);
        group.is_abandoned = true;
    }
}

/// A deployment on most days, each of which makes up a new group.
fn replace_pod(application: &mut Application) {
    let is_first = application.second == TICK;
    if is_first || (application.random.i64(0..DAY / TICK) == 0 && application.main().health == Health::Well) {
        let mut suffix =
            |length| {
                String::from_iter((0..length).map(|_| {
                    application.random.choice("bcdfghjklmnpqrstvwxz2456789".chars().collect::<Vec<_>>()).unwrap()
                }))
            };
        let name = format!("cache-{}-{}", suffix(10), suffix(5));
        let old = application.main();
        (old.health, old.is_abandoned) = (Health::Dead, true);
        let new = Consumer::new(&name, old.schedule, old.commits, old.capacity);
        application.deploy(new);
    }
}

/// Every few days someone looks at the topic for twenty minutes, from either end, and more slowly than it is written.
fn debug(application: &mut Application) {
    let is_watched = application.second > application.calendar.watched_from + MINUTE;
    if is_watched && application.second % (3 * DAY) == 0 {
        let mut consumer = Consumer::new(
            &format!("look-{}", ["ann", "bo", "cyril"][application.random.usize(..3)]),
            Always,
            Every(TICK),
            application.traffic.peak * 0.2,
        );
        consumer.name = format!("{}{}", consumer.name, "x".repeat((application.second / DAY) as usize));
        (consumer.starts_at_earliest, consumer.is_abandoned) = (application.random.bool(), true);
        application.deploy(consumer);
    } else if application.second % (3 * DAY) == 20 * MINUTE && application.main().is_abandoned {
        application.main().health = Health::Dead;
    }
}
