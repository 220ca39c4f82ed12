//! One application's topics and groups, a poll interval at a time, and what a poll of them finds.

use std::sync::Arc;

use fastrand::Rng;
use lagwatch::model::*;

use super::calendar::{Calendar, Traffic};
use super::consumer::{Consumer, TICK};
use crate::log::{Log, RECORD_BYTES};
use crate::world::{DAY, seconds};

/// A Monday at midnight in UTC.
const MONDAY: Time = Time(1_799_020_800_000);

#[derive(Clone)]
pub struct Application {
    pub seed: u64,
    pub second: i64,
    pub calendar: Calendar,
    pub traffic: Traffic,
    pub retention: Retention,
    /// By topic, then partition.
    pub logs: Vec<Vec<Log>>,
    /// The last is the one that matters now.
    pub consumers: Vec<Consumer>,
    /// What people do to it, before each tick.
    pub operate: fn(&mut Self),
    pub random: Rng,
    topology: Arc<Topology>,
}

impl Application {
    pub fn new(
        seed: u64,
        calendar: Calendar,
        traffic: Traffic,
        retention: Retention,
        partitions: &[usize],
        segment: i64,
    ) -> Self {
        let logs = partitions.iter().map(|&count| vec![Log::new(1_000_000, segment); count]).collect();
        let (random, topology) = (Rng::with_seed(seed), Arc::default());
        let mut application = Self {
            seed,
            second: 0,
            calendar,
            traffic,
            retention,
            logs,
            consumers: Vec::new(),
            operate: |_| {},
            random,
            topology,
        };
        application.renew_topology();
        application
    }

    pub fn now(&self) -> Time {
        MONDAY + seconds(self.second)
    }

    pub fn main(&mut self) -> &mut Consumer {
        self.consumers.last_mut().expect("a group")
    }

    /// It reads the first topic.
    pub fn deploy(&mut self, mut consumer: Consumer) {
        consumer.subscribe(0, &self.logs);
        consumer.last_seen = self.second;
        self.consumers.push(consumer);
    }

    pub fn add_partition(&mut self) {
        let segment = self.logs[0][0].segment;
        self.logs[0].push(Log::new(0, segment));
        self.main().readers[0].push(Default::default());
        self.renew_topology();
    }

    pub fn tick(&mut self) {
        self.second += TICK;
        (self.operate)(self);
        let (now, rate) = (self.now(), self.traffic.rate(&self.calendar, self.second, self.seed));
        for log in self.logs.iter_mut().flatten() {
            log.append((rate * TICK as f64 * (0.8 + 0.4 * self.random.f64()) + self.random.f64()) as i64, now);
            if self.second % 300 == 0 {
                log.enforce(self.retention, now);
            }
        }
        self.consumers.iter_mut().for_each(|consumer| consumer.act(&self.logs, &self.calendar, self.second, self.seed));
        // The broker drops the commits of a group that has been empty for a week.
        self.consumers.retain(|consumer| !consumer.is_abandoned || self.second - consumer.last_seen < 7 * DAY);
    }

    pub fn topology(&self) -> Finding {
        Finding::Topology(self.topology.clone())
    }

    pub fn survey(&self) -> Finding {
        let partition = Surveyed { bytes_per_offset: Some(RECORD_BYTES as f32), ..Surveyed::default() };
        let settings = TopicSettings { retention: self.retention, ..TopicSettings::default() };
        Finding::Survey(Survey {
            topology: self.topology.clone(),
            settings: (0..self.logs.len()).map(|topic| (topic, settings)).collect(),
            partitions: self.logs.iter().map(|logs| vec![partition; logs.len()]).collect(),
            offsets_retention: Some(seconds(if self.retention.time > Some(seconds(7 * DAY)) {
                30 * DAY
            } else {
                7 * DAY
            })),
            ..Survey::default()
        })
    }

    pub fn offsets(&self) -> Finding {
        let mut groups: Vec<_> = self.consumers.iter().filter_map(observe).collect();
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        let offsets = |log: &Log| LogOffsets::new(Some(log.range.start), Some(log.range.end));
        Finding::Offsets(Observation {
            topology: self.topology.clone(),
            logs: self.logs.iter().map(|logs| logs.iter().map(offsets).collect()).collect(),
            groups,
            listed_by: vec![1],
            ..Observation::default()
        })
    }

    fn renew_topology(&mut self) {
        let partition = Partition {
            leader: Some(1),
            replicas: [1].as_slice().into(),
            isr: [1].as_slice().into(),
            leader_epoch: None,
        };
        let topics = (0..).zip(&self.logs).map(|(id, logs)| {
            Arc::new(Topic {
                name: format!("topic-{id}").into(),
                id: Some(id),
                partitions: vec![partition.clone(); logs.len()],
            })
        });
        let brokers = vec![Broker { id: 1, address: "kafka:9092".parse().unwrap(), rack: None }];
        self.topology = Arc::new(Topology { brokers, topics: topics.collect(), ..Topology::default() });
    }
}

fn observe(consumer: &Consumer) -> Option<ObservedGroup> {
    let topics = || consumer.readers.iter().enumerate();
    let commits =
        topics().filter(|(_, readers)| readers.iter().any(|reader| reader.commit.is_some())).map(|(topic, readers)| {
            TopicCommits {
                topic,
                commits: readers.iter().map(|reader| reader.commit.map_or(Commit::Missing, Commit::At)).collect(),
            }
        });
    let member = (consumer.is_member && consumer.joins).then(|| {
        let assigned = topics().map(|(topic, readers)| {
            (
                topic,
                (0..)
                    .zip(readers)
                    .filter(|(_, reader)| reader.is_subscribed)
                    .map(|(number, _)| number)
                    .collect::<Box<_>>(),
            )
        });
        let assignment = Some(assigned.filter(|(_, partitions)| !partitions.is_empty()).collect());
        Member { identity: MemberIdentity::new(&consumer.generation.to_string(), "", ""), assignment }
    });
    let commits: Vec<_> = commits.collect();
    (member.is_some() || !commits.is_empty()).then(|| ObservedGroup {
        name: consumer.name.as_str().into(),
        coordinator: 1,
        group_type: ObservedGroup::CLASSIC.into(),
        is_joined: consumer.joins,
        state: Some(if member.is_some() { GroupState::Stable } else { GroupState::Empty }),
        members: Some(Vec::from_iter(member)),
        commits: Some(commits),
        epoch: None,
    })
}
