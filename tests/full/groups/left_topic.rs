//! A living group stops subscribing to one of its two topics.

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Consumer, ConsumerSpec, Producer, Records, Topic};
use lagwatch_lab::{Client, Watcher};

use super::{KAFKA, held_during, wait_for_condition};
use crate::watch;

const LIMITS: &str = "stall_after: 8s, max_lag: 10s, max_lag_critical: 10s";

struct Scene {
    client: Client,
    watcher: Watcher,
    member: Consumer,
    kept: String,
    left: String,
    _producers: [Producer; 2],
}

impl Scene {
    /// Returns once the group has been seen to read both.
    fn start(name: &str, policy: &str) -> Result<Self> {
        let (client, kept, left) = (KAFKA.client()?, format!("{name}-kept"), format!("{name}-left"));
        let write = |topic| {
            client.create_topic(Topic::new(topic, 1))?;
            client.spawn_producer(Records::to(topic, 0..1), 20)
        };
        let _producers = [write(&kept)?, write(&left)?];
        let member = client.spawn_consumer(ConsumerSpec::new(name, &kept), 1000)?;
        member.subscribe(&[&kept, &left])?;
        let watcher = watch(&KAFKA, name, &format!("policies: [{{{policy}}}]"))?;
        for topic in [&kept, &left] {
            watcher.wait_for("reading", |metrics| {
                ensure!(metrics.value("group_consumed_offsets_total", &[("topic", topic)])? > 60.0, "too little");
                metrics.expect_absent("group_condition", &[])
            })?;
        }
        Ok(Self { client, watcher, member, kept, left, _producers })
    }

    fn delete_what_waits(&self) -> Result<()> {
        self.client.delete_records(&self.left, 0, self.client.offsets(&self.left, 0)?.1)
    }
}

#[test]
fn it_warns_once_and_loses_nothing_unless_it_returns() -> Result<()> {
    let scene = Scene::start("moved", LIMITS)?;
    let Scene { watcher, member, kept, left, .. } = &scene;
    let held = held_during(watcher, || {
        member.subscribe(&[kept])?;
        wait_for_condition(watcher, "stopped")?.expect_absent("group_condition", &[("topic", kept)])?;
        watcher.after_polls(8)?;
        scene.delete_what_waits()?;
        watcher.after_polls(5).map(drop)
    })?;
    assert_eq!(held, ["stopped"]);
    assert_eq!(watcher.only_event("kind=topic_left")?["topic"], **left);
    assert_eq!(watcher.scrape()?.sum("group_lost_offsets_total", &[]), 0.0);

    let gap = watcher.scrape()?.value("group_expired_offsets", &[("topic", left)])?;
    member.subscribe(&[kept, left])?;
    let metrics = wait_for_condition(watcher, "lost")?;
    println!("a gap of {gap}, and counted {}", metrics.sum("group_lost_offsets_total", &[]));
    metrics.expect("group_lost_offsets_total", &[("topic", left), ("cause", "deleted")], gap)
}

#[test]
fn it_pages_if_a_policy_names_the_topic() -> Result<()> {
    let scene = Scene::start("named", &format!("match: {{topic: named-left}}, {LIMITS}"))?;
    scene.member.subscribe(&[&scene.kept])?;
    wait_for_condition(&scene.watcher, "far_behind")?;
    scene.delete_what_waits()?;
    wait_for_condition(&scene.watcher, "lost").map(drop)
}
