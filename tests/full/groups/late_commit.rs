//! A slow consumer resets to the end on three partitions, and commits on one of them only when the end has moved on.

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Consumer, ConsumerSpec, Records, Topic};

use super::{KAFKA, number};
use crate::watch;

const START: i64 = 700;

fn position(member: &Consumer, partition: i32) -> i64 {
    member.received().range((partition, 0)..(partition + 1, 0)).next_back().map_or(0, |&(_, offset)| offset + 1)
}

fn never_received(member: &Consumer, partition: i32) -> i64 {
    position(member, partition) - member.received().range((partition, 0)..(partition + 1, 0)).count() as i64
}

/// Before the reset, the member is seen to commit only on `moving`. After it, partition 2 is the late one.
fn skips_on_every_partition(name: &str, moving: &[i32]) -> Result<()> {
    // Small batches, so that it does not hold minutes of reading in one fetch.
    let client = KAFKA.client()?.set("batch.num.messages", "3");
    client.create_topic(Topic::new(name, 3))?;
    client.produce(&Records::to(name, 0..3), 1_200)?;
    client.commit(name, name, &[(0, 0), (1, 0), (2, 0)])?;
    let _producer = client.spawn_producer(Records::to(name, 0..3), 45)?;
    let watcher = watch(&KAFKA, name, "")?;
    // Room for one batch of each partition, or a fetch would serve only the first.
    let spec = ConsumerSpec::new(name, name).without_prefetch().set("max.partition.fetch.bytes", "200");
    let member = client.spawn_consumer(spec.without_auto_commit().set("auto.offset.reset", "latest"), 5)?;
    let commit_until_past = |partitions: &[i32], offset| {
        watcher.wait_for("the member to read", |_| {
            let positions = Vec::from_iter(partitions.iter().map(|&own| (own, position(&member, own))));
            member.commit(name, &positions)?;
            ensure!(positions.iter().all(|&(_, position)| position > offset), "it is at {positions:?}");
            Ok(())
        })
    };
    commit_until_past(moving, 15)?;

    (0..3).try_for_each(|partition| client.delete_records(name, partition, START))?;
    commit_until_past(&[0, 1], START)?;
    for _ in 0..14 {
        watcher.after_polls(1)?;
        commit_until_past(&[0, 1], START)?;
    }
    commit_until_past(&[0, 1, 2], START)?;
    println!("{name}: partition 2 commits at {} of {:?}", position(&member, 2), client.offsets(name, 2)?);
    watcher.after_polls(3)?;

    let losses = watcher.events("kind=loss")?;
    for partition in 0..3 {
        let own = || losses.iter().filter(|loss| loss["partition"] == partition);
        let sum = |field| own().map(|loss| number(loss, field)).sum::<Result<i64>>();
        let (at_least, truth, at_most) = (sum("at_least")?, never_received(&member, partition), sum("at_most")?);
        println!("{name}-{partition}: never received {truth}, counted {at_least} to {at_most}");
        assert_eq!(own().filter(|loss| loss["cause"] == "skipped").count(), 1, "{losses:#?}");
        assert!(at_least <= truth && (truth..=truth * 11 / 10).contains(&at_most), "{losses:#?}");
    }
    Ok(())
}

#[test]
fn where_its_pace_is_known() -> Result<()> {
    skips_on_every_partition("late-known", &[0, 1, 2])
}

#[test]
fn where_it_was_never_seen_to_move() -> Result<()> {
    skips_on_every_partition("late-unseen", &[0, 1])
}
