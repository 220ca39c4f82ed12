//! A verdict whose evidence stops coming goes to unknown, and never to ok.

use std::time::Duration;

use lagwatch::model::*;

use crate::scene::{Scene, partition, with_minimum};

const PROBED: &str = "canary: {}, produce_delay: {topics: [orders]}";

fn assert_lapsed(scene: &Scene, condition: &str) {
    assert!(!scene.holds(condition), "{condition} still holds");
    assert!(scene.report().lapsed.iter().any(|lapsed| lapsed.condition.name() == condition), "{condition} went to ok");
    let cluster = &scene.views()["cluster"];
    if scene.report().verdicts.is_empty() {
        assert_eq!(cluster["status"], "unknown", "{condition}");
        let reason = cluster["reason"].as_str().unwrap();
        assert!(reason.contains(condition) && reason.contains("2027-01-15T"), "{reason}");
    }
}

/// Raises the condition, and then takes all surveys and readings away.
fn check(condition: &str, stage: impl Fn(&mut Scene)) {
    let mut scene = Scene::new(PROBED);
    stage(&mut scene);
    scene.minutes(30);
    assert!(scene.holds(condition), "{condition} is not raised");
    let (survey, readings) = (scene.survey, scene.readings);
    scene.survey = |_| {};
    scene.readings = |_| Vec::new();
    scene.collectors = vec![(Collector::ProduceDelay, Outcome::Failed("no answer".into()))];
    scene.minutes(8);
    assert!(scene.holds(condition), "{condition} does not outlast a short gap");
    scene.minutes(12);
    assert_lapsed(&scene, condition);
    (scene.survey, scene.readings) = (survey, readings);
    scene.minutes(3);
    assert!(scene.holds(condition), "{condition} does not return");
}

fn offline_dir(survey: &mut Survey) {
    survey.disks = vec![(3, vec![LogDir { offline: true, ..LogDir::default() }])];
}

fn failing_canary(_: Time) -> Vec<Reading> {
    vec![Reading::Canary(vec![3], vec![CanaryTrip { broker: 3, ..CanaryTrip::default() }])]
}

fn late_batch(now: Time) -> Vec<Reading> {
    let (created, newest) = (Some(now - Duration::from_secs(8)), Some(now));
    vec![Reading::Arrival(Arrival { topic: "orders".into(), created, newest, is_append_time: false, seen: now })]
}

fn probe(broker: BrokerId, millis: u64, metadata_offset: Option<Offset>) -> Reading {
    Reading::Probe(Probe { broker, delay: Duration::from_millis(millis), metadata_offset })
}

#[test]
fn disks() {
    check("log_dir_offline", |scene| scene.survey = offline_dir);
    check("disk_filling", |scene| {
        scene.survey = |survey| {
            survey.disks =
                vec![(3, vec![LogDir { space: Some(Space { capacity: 100, free: 1 }), ..LogDir::default() }])]
        }
    });
}

#[test]
fn an_open_transaction() {
    check("transaction_hanging", |scene| {
        scene.ends = [9, 9];
        scene.survey = |survey| {
            survey.partitions = vec![vec![Surveyed { bytes_per_offset: None, stability: Stability::OpenAt(5) }; 2]]
        }
    });
}

#[test]
fn the_minimum_isr() {
    check("partitions_under_min_isr", |scene| {
        scene.partitions[0] = partition(1, &[1, 2]);
        scene.survey = |survey| with_minimum(survey, 3);
    });
}

#[test]
fn a_slow_broker() {
    check("broker_slow", |scene| scene.readings = |_| vec![probe(3, 2_000, None)]);
}

#[test]
fn stuck_metadata() {
    check("broker_metadata_stuck", |scene| scene.readings = |now| vec![probe(1, 1, Some(now.0)), probe(3, 1, Some(7))]);
}

#[test]
fn a_silent_quorum() {
    check("quorum_leaderless", |scene| scene.readings = |_| vec![Reading::Quorum(QuorumAnswer::Silence)]);
}

#[test]
fn a_log_that_stopped_beating() {
    check("quorum_leaderless", |scene| scene.readings = |now| vec![probe(1, 1, Some(now.0.min(1_800_000_100_000)))]);
}

#[test]
fn the_canary() {
    check("canary_failing", |scene| scene.readings = failing_canary);
}

#[test]
fn a_delayed_producer() {
    check("producer_delayed", |scene| scene.readings = late_batch);
}

#[test]
fn a_skipped_collector_lapses_its_verdict_at_once_and_across_restarts() {
    let mut scene = Scene::new("");
    scene.survey = offline_dir;
    scene.minutes(5);
    scene.survey = |survey| survey.collectors = vec![(Collector::LogDirs, Outcome::Unsupported("skipped".into()))];
    for _ in 0..2 {
        scene.restart(Duration::ZERO, "skip: [log_dirs]");
        scene.minutes(1);
        assert_lapsed(&scene, "log_dir_offline");
        let broker = &scene.views()["brokers"][0];
        assert_eq!((broker["broker"].as_i64(), broker["status"].as_str()), (Some(3), Some("unknown")));
    }
}

#[test]
fn a_probe_that_is_turned_off_lapses_its_verdict_at_once() {
    for (condition, readings) in [("canary_failing", failing_canary as fn(_) -> _), ("producer_delayed", late_batch)] {
        let mut scene = Scene::new(PROBED);
        scene.readings = readings;
        scene.minutes(10);
        scene.readings = |_| Vec::new();
        scene.restart(Duration::ZERO, "");
        scene.poll();
        assert_lapsed(&scene, condition);
    }
}
