//! One topic, one group and lagwatch, a second at a time.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use lagwatch::model::{
    Broker, Commit, Finding, GroupState, LogOffsets, Member, MemberIdentity, Observation, ObservedGroup, Partition,
    Retention, Survey, Surveyed, Time, Topic, TopicCommits, TopicSettings, Topology,
};

use crate::log::{Log, RECORD_BYTES};
use crate::reader::{Conduct, Reader};
use crate::watch::Watch;

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
const BEGINNING: Time = Time(1_800_000_000_000);
const FIRST_OFFSET: i64 = 11_000_000_000;

pub struct World {
    pub random: Rng,
    /// Seconds since the beginning.
    pub second: i64,
    pub logs: Vec<Log>,
    pub retention: Retention,
    /// How long the broker says that it keeps commits. A scenario removes them itself.
    pub offsets_retention: Option<Duration>,
    /// Records a second, on each partition, give or take a fifth.
    pub write_rate: f64,
    /// The partitions that get none.
    pub silent: Vec<usize>,
    /// How many seconds the producer's clock is ahead.
    pub clock_error: i64,
    pub readers: Vec<Reader>,
    pub conduct: Conduct,
    /// Changes with each rebalance.
    pub member_id: u32,
    /// False once its member has only other topics.
    pub is_subscribed: bool,
    pub sight: Sight,
    pub watch: Watch,
    topology: Arc<Topology>,
    /// Where in their periods the polls and the broker's retention checks fall.
    phases: [i64; 2],
}

/// What lagwatch can see of the cluster.
pub struct Sight {
    pub is_reachable: bool,
    pub settings: bool,
    pub log_dirs: bool,
    /// The seconds from one poll to the next, in tens.
    pub poll_takes: i64,
}

pub fn seconds(seconds: i64) -> Duration {
    Duration::from_secs(seconds as u64)
}

impl World {
    /// A healthy group on a topic that keeps three days, in segments of half an hour to three hours.
    pub fn new(seed: u64, topic: &str) -> Self {
        let mut random = Rng::with_seed(seed);
        let write_rate = 20.0 * 100f64.powf(random.f64());
        let partitions = random.usize(1..=2);
        let segment = write_rate as i64 * random.i64(HOUR / 2..3 * HOUR);
        let mut watch = Watch::new("");
        watch.start();
        Self {
            second: 0,
            logs: (0..partitions).map(|_| Log::new(FIRST_OFFSET + random.i64(0..100_000_000), segment)).collect(),
            retention: Retention { time: Some(seconds(3 * DAY)), bytes: None },
            offsets_retention: None,
            write_rate,
            silent: Vec::new(),
            clock_error: 0,
            readers: (0..partitions).map(|_| Reader::default()).collect(),
            conduct: Conduct {
                running: true,
                joins: true,
                rate: write_rate * 3.0,
                commit_every: 5,
                resets_to_latest: true,
                purges: false,
            },
            member_id: 0,
            is_subscribed: true,
            sight: Sight { is_reachable: true, settings: true, log_dirs: true, poll_takes: 10 },
            watch,
            topology: topology(topic, partitions),
            phases: [random.i64(0..10), random.i64(0..300)],
            random,
        }
    }

    /// Starts lagwatch afresh, with this top-level YAML.
    pub fn configure(&mut self, yaml: &str) {
        self.watch = Watch::new(yaml);
        self.watch.start();
    }

    /// New partitions are empty.
    pub fn set_partitions(&mut self, count: usize) {
        self.logs.resize(count, Log::new(0, self.logs[0].segment));
        self.readers.resize_with(count, Reader::default);
        self.topology = topology(&self.topology.topics[0].name, count);
    }

    /// Writes to one partition, beside the steady traffic.
    pub fn write(&mut self, partition: usize, count: i64) {
        let now = self.now();
        self.logs[partition].append(count, now);
    }

    pub fn now(&self) -> Time {
        BEGINNING + seconds(self.second)
    }

    /// From `low` to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.f64()
    }

    pub fn pass(&mut self, seconds: i64) {
        self.run(seconds, |_| {});
    }

    /// Calls `script` before each second.
    pub fn run(&mut self, seconds: i64, mut script: impl FnMut(&mut Self)) {
        for _ in 0..seconds {
            script(self);
            self.tick();
        }
    }

    /// Like `run`, until the group first loses a record. Gives the time of the last poll before that.
    pub fn run_to_loss(&mut self, mut script: impl FnMut(&mut Self)) -> Time {
        let is_whole = |(reader, log): (&Reader, &Log)| reader.losses(log).is_empty();
        while self.second % 10 != 0 || self.readers.iter().zip(&self.logs).all(is_whole) {
            assert!(self.second < 60 * DAY, "nothing is ever lost");
            self.run(1, &mut script);
        }
        self.now() - seconds(20)
    }

    /// How long the oldest record past a commit has been in the log.
    pub fn true_lag(&self) -> f64 {
        let stamps = self.readers.iter().zip(&self.logs).filter_map(|(reader, log)| log.timestamp(reader.commit?));
        stamps.min().map_or(0.0, |oldest| self.now().seconds_after(oldest) + self.clock_error as f64)
    }

    fn tick(&mut self) {
        self.second += 1;
        let now = self.now();
        for (partition, (log, reader)) in self.logs.iter_mut().zip(&mut self.readers).enumerate() {
            let count = self.write_rate * (0.8 + 0.4 * self.random.f64()) + self.random.f64();
            let count = if self.silent.contains(&partition) { 0 } else { count as i64 };
            log.append(count, now.plus_seconds(self.clock_error as f64));
            if self.second % 300 == self.phases[1] {
                log.enforce(self.retention, now);
            }
            reader.act(log, &Conduct { running: self.conduct.running && self.is_subscribed, ..self.conduct }, now);
        }
        if self.second % self.sight.poll_takes == self.phases[0] {
            self.poll();
        }
    }

    fn poll(&mut self) {
        let Some(report) = self.watch.tracker.as_ref().map(|tracker| tracker.report()) else { return };
        let (now, was_up) = (self.now(), report.up);
        if !self.sight.is_reachable {
            let logs = vec![vec![LogOffsets::default(); self.logs.len()]];
            let nothing = Observation { topology: self.topology.clone(), logs, ..Observation::default() };
            self.watch.handle(Finding::Unreachable("no broker answers".into()), &self.logs, now);
            return self.watch.handle(Finding::Offsets(nothing), &self.logs, now);
        }
        if !was_up {
            self.watch.handle(Finding::Topology(self.topology.clone()), &self.logs, now);
        }
        if !was_up || self.second % 60 < self.sight.poll_takes {
            self.watch.handle(Finding::Survey(self.survey()), &self.logs, now);
        }
        self.watch.handle(Finding::Offsets(self.observation()), &self.logs, now);
    }

    /// A poll that is routed by a view without the topic.
    pub fn poll_with_the_topic_hidden(&mut self) {
        let topology = Arc::new(Topology { topics: Vec::new(), ..(*self.topology).clone() });
        let mut seen = Observation { topology, logs: Vec::new(), ..self.observation() };
        seen.groups.iter_mut().for_each(|group| group.commits = Some(Vec::new()));
        self.watch.handle(Finding::Offsets(seen), &self.logs, self.now());
    }

    fn survey(&self) -> Survey {
        let partition =
            Surveyed { bytes_per_offset: self.sight.log_dirs.then_some(RECORD_BYTES as f32), ..Surveyed::default() };
        let settings = TopicSettings { retention: self.retention, ..TopicSettings::default() };
        Survey {
            topology: self.topology.clone(),
            is_whole: true,
            offsets_retention: self.offsets_retention,
            settings: Vec::from_iter(self.sight.settings.then_some((0, settings))),
            partitions: vec![vec![partition; self.logs.len()]],
            ..Survey::default()
        }
    }

    fn observation(&self) -> Observation {
        let has_member = self.conduct.running && self.conduct.joins;
        let member = || Member {
            identity: MemberIdentity::new(&self.member_id.to_string(), "", ""),
            assignment: Some(
                self.is_subscribed.then(|| (0, (0..self.logs.len() as i32).collect())).into_iter().collect(),
            ),
        };
        let commits: Vec<_> =
            self.readers.iter().map(|reader| reader.commit.map_or(Commit::Missing, Commit::At)).collect();
        let has_commits = commits.iter().any(|&commit| commit != Commit::Missing);
        let group = ObservedGroup {
            name: "billing".into(),
            coordinator: 1,
            group_type: "classic".into(),
            is_joined: self.conduct.joins,
            state: Some(if has_member { GroupState::Stable } else { GroupState::Empty }),
            members: Some(Vec::from_iter(has_member.then(member))),
            commits: Some(Vec::from_iter(has_commits.then_some(TopicCommits { topic: 0, commits }))),
            ..ObservedGroup::default()
        };
        let offsets = |log: &Log| LogOffsets::new(Some(log.range.start), Some(log.range.end));
        Observation {
            topology: self.topology.clone(),
            logs: vec![self.logs.iter().map(offsets).collect()],
            groups: Vec::from_iter((has_member || has_commits).then_some(group)),
            listed_by: vec![1],
            ..Observation::default()
        }
    }
}

fn topology(topic: &str, partitions: usize) -> Arc<Topology> {
    let replicas = || [1].into_iter().collect();
    let partition = Partition { leader: Some(1), replicas: replicas(), isr: replicas(), ..Partition::default() };
    Arc::new(Topology {
        brokers: vec![Broker { id: 1, address: "kafka:9092".parse().unwrap(), rack: None }],
        topics: vec![Arc::new(Topic { name: topic.into(), id: Some(1), partitions: vec![partition; partitions] })],
        ..Topology::default()
    })
}
