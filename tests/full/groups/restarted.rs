//! A group is stopped for longer than it may stall, and started again.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::{KAFKA, held, held_during, wait_for_condition};
use crate::watch;

const NAME: &str = "restarted";

#[test]
fn the_stall_clock_starts_at_assignment() -> Result<()> {
    let client = KAFKA.client()?;
    client.create_topic(Topic::new(NAME, 1))?;
    let _producer = client.spawn_producer(Records::to(NAME, 0..1), 20)?;
    let (spec, watcher) = (ConsumerSpec::new(NAME, NAME), watch(&KAFKA, NAME, "policies: [{stall_after: 12s}]")?);
    let member = client.spawn_consumer(spec.clone(), 1000)?;
    watcher.wait_for("reading", |metrics| metrics.expect_near("group_consumed_offsets_total", &[], 1_000.0, 0.95))?;
    drop(member);
    wait_for_condition(&watcher, "stopped")?;

    // Like any client, it first commits some seconds after it has been assigned.
    let member = client.spawn_consumer(spec.without_auto_commit(), 1000)?;
    let while_starting = held_during(&watcher, || {
        member.wait_until_received(1)?;
        watcher.after_polls(5)?;
        member.commit(NAME, &Vec::from_iter(member.received().last().map(|&(_, last)| (0, last + 1))))?;
        watcher.wait_for("no condition", |metrics| metrics.expect_absent("group_condition", &[]))
    })?;
    assert_eq!(while_starting, ["stopped"]);

    // It commits no more, and the clock does run.
    assert_eq!(held(&wait_for_condition(&watcher, "stalled")?), ["stalled"]);
    Ok(())
}
