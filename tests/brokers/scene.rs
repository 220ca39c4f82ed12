//! Three brokers and one topic, polled every ten seconds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use lagwatch::analysis::Tracker;
use lagwatch::config::Settings;
use lagwatch::model::*;
use lagwatch::view;
use serde_json::{Value, json};

pub struct Scene {
    tracker: Tracker,
    pub now: Time,
    pub is_reachable: bool,
    pub up: Vec<BrokerId>,
    pub partitions: Vec<Partition>,
    pub ends: [Offset; 2],
    pub commits: Option<[Commit; 2]>,
    /// Fills in each survey.
    pub survey: fn(&mut Survey),
    pub readings: fn(Time) -> Vec<Reading>,
    pub collectors: Vec<(Collector, Outcome)>,
}

fn tracker(cluster: &str) -> Tracker {
    let mut settings = Settings::from_yaml(&format!("clusters: [{{bootstrap: 'kafka:9092', {cluster}}}]")).unwrap();
    Tracker::new(Arc::new(settings.clusters.remove(0)), None)
}

/// A leader of 0 is none.
pub fn partition(leader: BrokerId, isr: &[BrokerId]) -> Partition {
    let (leader, replicas) = (Some(leader).filter(|&id| id > 0), [1, 2, 3][..].into());
    Partition { leader, leader_epoch: Some(0), replicas, isr: isr.into() }
}

pub fn with_minimum(survey: &mut Survey, min_isr: u32) {
    let retention = Retention { time: Some(Duration::from_hours(24)), bytes: None };
    survey.settings = vec![(0, TopicSettings { retention, tiered: false, min_isr: Some(min_isr) })];
}

impl Scene {
    /// `cluster` is more keys for the cluster, in YAML.
    pub fn new(cluster: &str) -> Self {
        Self {
            tracker: tracker(cluster),
            now: Time(1_800_000_000_000),
            is_reachable: true,
            up: vec![1, 2, 3],
            partitions: vec![partition(1, &[1, 2, 3]); 2],
            ends: [0; 2],
            commits: None,
            survey: |_| {},
            readings: |_| Vec::new(),
            collectors: Vec::new(),
        }
    }

    pub fn restart(&mut self, down_for: Duration, cluster: &str) {
        self.tracker.save_all();
        let pieces: BTreeMap<_, _> = self.tracker.take_checkpoint().into_iter().collect();
        self.tracker = tracker(cluster);
        let pieces = pieces.into_iter().filter_map(|(piece, bytes)| Some((piece, bytes?))).collect();
        assert_eq!(self.tracker.restore(None, pieces), []);
        self.now = self.now + down_for;
    }

    pub fn minutes(&mut self, minutes: u32) {
        (0..minutes * 6).for_each(|_| self.poll());
    }

    pub fn poll(&mut self) {
        self.now = self.now + Duration::from_secs(10);
        let broker = |&id| Broker { id, address: format!("kafka-{id}:9092").parse().unwrap(), rack: None };
        let topology = Arc::new(Topology {
            brokers: self.up.iter().map(broker).collect(),
            replica_holders: (1..=3).collect(),
            topics: vec![Arc::new(Topic { name: "orders".into(), id: Some(1), partitions: self.partitions.clone() })],
            ..Topology::default()
        });
        let mut seen = Observation {
            topology: topology.clone(),
            logs: vec![vec![LogOffsets::default(); 2]],
            ..Default::default()
        };
        if self.is_reachable {
            self.tracker.handle(Finding::Topology(topology.clone()), self.now);
            if self.now.0 % 60_000 == 10_000 {
                let mut survey = Survey { topology: topology.clone(), is_whole: true, ..Survey::default() };
                (self.survey)(&mut survey);
                self.tracker.handle(Finding::Survey(survey), self.now);
            }
            let (readings, collectors) = ((self.readings)(self.now), self.collectors.clone());
            self.tracker.handle(Finding::Readings(Readings { topology, readings, collectors }), self.now);
            seen.logs = vec![self.ends.map(|end| LogOffsets::new(Some(0), Some(end))).into()];
            seen.groups.extend(self.commits.map(|commits| ObservedGroup {
                name: "billing".into(),
                state: Some(GroupState::Empty),
                members: Some(Vec::new()),
                commits: Some(vec![TopicCommits { topic: 0, commits: commits.into() }]),
                ..ObservedGroup::default()
            }));
        } else {
            self.tracker.handle(Finding::Unreachable("no route".into()), self.now);
        }
        self.tracker.handle(Finding::Offsets(seen), self.now);
    }

    pub fn report(&self) -> &Report {
        self.tracker.report()
    }

    pub fn holds(&self, condition: &str) -> bool {
        self.report().verdicts.iter().any(|verdict| verdict.condition.name() == condition)
    }

    /// As the API gives them.
    pub fn views(&self) -> Value {
        let (reports, filter) = ([Arc::new(self.report().clone())], view::GroupFilter::default());
        let groups: Vec<_> = view::groups(&reports, &filter, self.now).map(|view| view()).collect();
        json!({"cluster": view::clusters(&reports, self.now)[0], "brokers": view::brokers(&reports), "groups": groups})
    }
}
