//! A cluster without chance in it, and the findings that polling it would give.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use lagwatch::model::*;

pub const BEGINNING: Time = Time(1_800_000_000_000);
pub const INTERVAL: i64 = 10;
const RECORD_BYTES: u64 = 500;
const SEGMENT: i64 = 6_000;

pub struct Cluster {
    pub second: i64,
    /// Those that are up.
    pub brokers: Vec<BrokerId>,
    pub topics: BTreeMap<&'static str, TopicState>,
    pub groups: BTreeMap<&'static str, Reader>,
}

/// Its partitions are all written alike, evenly, from `born` on.
pub struct TopicState {
    pub id: u128,
    pub partitions: Vec<Partition>,
    pub log: Range<Offset>,
    pub rate: i64,
    pub born: i64,
    pub retention: Retention,
    pub open_transaction: Option<Offset>,
}

pub struct Reader {
    pub topic: &'static str,
    /// The same on each partition.
    pub commit: Offset,
    pub rate: i64,
    pub member: Option<i64>,
}

impl Cluster {
    pub fn now(&self) -> Time {
        BEGINNING + Duration::from_secs(self.second as u64)
    }

    pub fn topic(&mut self, name: &str) -> &mut TopicState {
        self.topics.get_mut(name).expect(name)
    }

    pub fn group(&mut self, name: &str) -> &mut Reader {
        self.groups.get_mut(name).expect(name)
    }

    pub fn advance(&mut self) {
        self.second += INTERVAL;
        for TopicState { log, rate, retention, .. } in self.topics.values_mut() {
            log.end += *rate * INTERVAL;
            let by_time = retention.time.map(|time| time.as_secs() as i64 * *rate);
            let kept = by_time.or(retention.bytes.map(|bytes| (bytes / RECORD_BYTES) as i64)).unwrap_or(log.end);
            log.start = log.start.max((log.end - kept) / SEGMENT * SEGMENT);
        }
        for group in self.groups.values_mut().filter(|group| group.rate > 0) {
            group.commit = self.topics[group.topic].log.end.min(group.commit + group.rate * INTERVAL);
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let view = self.view();
        let mut findings = vec![Finding::Topology(view.clone()), self.readings(&view)];
        findings.extend((self.second % 60 == 10).then(|| self.settings_and_sizes(&view)));
        findings.push(self.offsets(&view));
        findings
    }

    pub fn answer(&self, Questions { topology, stamps, tails, epochs }: Questions) -> Answers {
        let topic = |index: usize| &self.topics[&*topology.topics[index].name];
        let stamps = stamps.into_iter().map(|asked| {
            let TopicState { log, rate, born, .. } = topic(asked.topic);
            let birth = BEGINNING.0 + born * 1000;
            let offset = (((asked.about.time.0 - birth) * rate + 999) / 1000).max(log.start);
            (asked, (offset < log.end).then_some((offset, Time(birth + offset * 1000 / rate))))
        });
        let tails = tails.into_iter().map(|asked| {
            let tail = Tail { empty_until: asked.about.start, then_a_record: true };
            (asked, tail)
        });
        let epochs = epochs.into_iter().map(|asked| {
            let end = topic(asked.topic).log.end.min(asked.about.end);
            (asked, Some(end))
        });
        let (stamps, tails, epochs) = (stamps.collect(), tails.collect(), epochs.collect());
        Answers { topology, stamps, tails, epochs, ..Answers::default() }
    }

    fn view(&self) -> Arc<Topology> {
        let broker = |&id| Broker { id, address: format!("kafka-{id}:9092").parse().unwrap(), rack: Some("a".into()) };
        let topics = self.topics.iter().map(|(&name, topic)| {
            Arc::new(Topic { name: name.into(), id: Some(topic.id), partitions: topic.partitions.clone() })
        });
        Arc::new(Topology {
            cluster_id: Some("fixed".into()),
            brokers: self.brokers.iter().map(broker).collect(),
            controller: Some(1),
            replica_holders: (1..=4).collect(),
            topics: topics.collect(),
            coordinators: vec![Some(1)],
            ..Topology::default()
        })
    }

    fn offsets(&self, view: &Arc<Topology>) -> Finding {
        let groups = self.groups.iter().map(|(&name, group)| {
            let topic = view.topic_index(group.topic).expect(group.topic);
            let partitions = view.topics[topic].partitions.len();
            let member = |id: i64| Member {
                identity: MemberIdentity::new(&format!("member-{id}"), &format!("{name}-1"), "10.0.0.7"),
                assignment: Some([(topic, (0..partitions as i32).collect())].into()),
            };
            ObservedGroup {
                name: name.into(),
                coordinator: 1,
                group_type: "classic".into(),
                is_joined: true,
                state: GroupState::parse(if group.member.is_some() { "stable" } else { "empty" }),
                members: Some(Vec::from_iter(group.member.map(member))),
                commits: Some(vec![TopicCommits { topic, commits: vec![Commit::At(group.commit); partitions] }]),
                ..ObservedGroup::default()
            }
        });
        let logs = self.topics.values().map(|TopicState { log, partitions, .. }| {
            vec![LogOffsets::new(Some(log.start), Some(log.end)); partitions.len()]
        });
        Finding::Offsets(Observation {
            duration: Duration::from_millis(40),
            topology: view.clone(),
            logs: logs.collect(),
            groups: groups.collect(),
            listed_by: self.brokers.clone(),
            collectors: vec![(Collector::Groups, Outcome::Success), (Collector::Offsets, Outcome::Success)],
            ..Observation::default()
        })
    }

    fn settings_and_sizes(&self, view: &Arc<Topology>) -> Finding {
        let disks = self.brokers.iter().map(|&broker| {
            let replicas = self.topics.values().enumerate().flat_map(|(index, topic)| {
                let held = topic.partitions.iter().enumerate().filter(move |(_, own)| own.isr.contains(&broker));
                let bytes = topic.log.end.abs_diff(topic.log.start) * RECORD_BYTES;
                held.map(move |(partition, _)| ReplicaSize { topic: index, partition, bytes })
            });
            let free = if broker == 2 { 400_000_000_000 - self.second as u64 * 10_000_000 } else { 800_000_000_000 };
            let space = Some(Space { capacity: 1_000_000_000_000, free });
            let dir = LogDir { path: "/data".into(), offline: false, space, bytes: 7, replicas: replicas.collect() };
            let failed = (broker == 3).then(|| LogDir { path: "/spare".into(), offline: true, ..LogDir::default() });
            (broker, [dir].into_iter().chain(failed).collect())
        });
        let partitions = self.topics.values().map(|topic| {
            let stability = topic.open_transaction.map_or(Stability::Stable, Stability::OpenAt);
            vec![Surveyed { bytes_per_offset: Some(RECORD_BYTES as f32), stability }; topic.partitions.len()]
        });
        let settings =
            |topic: &TopicState| TopicSettings { retention: topic.retention, tiered: false, min_isr: Some(2) };
        Finding::Survey(Survey {
            topology: view.clone(),
            is_whole: true,
            settings: self.topics.values().map(settings).enumerate().collect(),
            offsets_retention: Some(Duration::from_hours(6)),
            caps_min_isr: self.brokers.iter().map(|&broker| (broker, true)).collect(),
            disks: disks.collect(),
            partitions: partitions.collect(),
            collectors: vec![(Collector::LogDirs, Outcome::Success)],
        })
    }

    fn readings(&self, view: &Arc<Topology>) -> Finding {
        let (millis, now) = (Duration::from_millis, self.now());
        let probes = self.brokers.iter().map(|&broker| {
            let metadata_offset = Some(if broker == 3 { self.second.min(600) } else { self.second } * 2);
            Reading::Probe(Probe { broker, delay: millis(if broker == 2 { 80 } else { 2 }), metadata_offset })
        });
        let trips = self.brokers.iter().map(|&broker| {
            let time = |time| (broker != 3).then(|| millis(time));
            CanaryTrip { broker, acknowledged_after: time(4), read_after: time(9), lost: Vec::new() }
        });
        let (created, newest) = (Some(now - millis(2_000)), Some(now - millis(250)));
        let others = [
            Reading::Canary(self.brokers.clone(), trips.collect()),
            Reading::Arrival(Arrival { topic: "orders".into(), created, newest, is_append_time: false, seen: now }),
            Reading::Quorum(QuorumAnswer::Leader(Quorum { leader: 1, epoch: 3, voters: vec![(1, Some(0))] })),
            Reading::Fenced(Some(vec![4])),
            Reading::FollowerLag([(3, 120)].into()),
        ];
        let collectors = vec![(Collector::Reassignments, Outcome::Denied("it needs Describe on the cluster".into()))];
        Finding::Readings(Readings { topology: view.clone(), readings: probes.chain(others).collect(), collectors })
    }
}
