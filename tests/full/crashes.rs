//! `kill -9` at random moments, while losses and rewinds keep coming.

use std::collections::BTreeMap;
use std::thread::{scope, sleep};
use std::time::Duration;

use anyhow::Result;
use lagwatch_lab::process::Signal;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher};
use serde_json::Value;

use crate::binary;

const PARTITIONS: i32 = 20;
const POLICY: &str = "policies: [{stall_after: 200ms}]\nexpected_groups: [{group: crash-losing}]";

/// Fails if an event that was served before is missing, or has changed other than by growing.
fn check_ledger(watcher: &Watcher, served: &mut BTreeMap<i64, Value>) -> Result<()> {
    let events = watcher.events("limit=10000")?.into_iter();
    let ledger: BTreeMap<_, _> = events.map(|event| (event["id"].as_i64().expect("an id"), event)).collect();
    for (id, before) in &*served {
        let now = ledger.get(id).unwrap_or_else(|| panic!("{before} is gone"));
        assert!(["time", "kind", "partition", "from_offset"].iter().all(|&key| now[key] == before[key]), "{now}");
        assert!(now["at_most"].as_u64() >= before["at_most"].as_u64(), "{before} became {now}");
    }
    *served = ledger;
    Ok(())
}

#[test]
fn fifty_crashes_lose_no_event_and_double_no_count() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let client = kafka.client()?;
    client.create_topic(Topic::new("crash", PARTITIONS))?;
    client.produce(&Records::to("crash", 0..PARTITIONS), 10_000)?;
    client.commit("crash-losing", "crash", &Vec::from_iter((0..PARTITIONS).map(|partition| (partition, 0))))?;
    client.commit("crash-rewinding", "crash", &[(0, 10_000)])?;
    let config = format!("{}{POLICY}", kafka.watching("crash"));
    let mut watcher = Watcher::start(binary(), Some(&config), &["--poll.interval", "50ms"])?;
    watcher.wait_for_value("group_overdue_partitions", &[("consumergroup", "crash-losing")], PARTITIONS.into())?;

    let mut random = fastrand::Rng::with_seed(9);
    let (mut starts, mut served, mut counted) = ([0; PARTITIONS as usize], BTreeMap::new(), 0.0);
    for round in 1..=50 {
        let pause = Duration::from_millis(random.u64(0..400));
        scope(|scope| {
            let trouble = scope.spawn(|| {
                for partition in [(); 4].map(|()| random.usize(..starts.len())) {
                    starts[partition] += random.i64(2..40);
                    client.delete_records("crash", partition as i32, starts[partition])?;
                }
                client.commit("crash-rewinding", "crash", &[(0, 10_000 - round * 150)])
            });
            // The moment of the crash is the thing under test.
            sleep(pause);
            check_ledger(&watcher, &mut served)?;
            let shown = watcher.scrape()?.sum("group_lost_offsets_total", &[]);
            assert!(shown >= std::mem::replace(&mut counted, shown), "the counter fell to {shown}");
            watcher.stop(Signal::KILL)?;
            trouble.join().expect("no panic")
        })?;
        watcher.start_again()?;
        watcher.wait_for_value("group_unknown_partitions", &[("consumergroup", "crash-losing")], 0.0)?;
        // A commit that fell in an outage takes a second look, and the next rewind must not come before it.
        watcher.wait_for_value("group_offset_resets_total", &[("consumergroup", "crash-rewinding")], round as f64)?;
    }

    let metrics = watcher.after_polls(5)?;
    check_ledger(&watcher, &mut served)?;
    let deleted: i64 = starts.iter().sum();
    assert_eq!(metrics.sum("group_lost_offsets_total", &[]), deleted as f64);
    assert_eq!(served.values().filter_map(|event| event["at_most"].as_i64()).sum::<i64>(), deleted);
    assert_eq!(served.values().filter(|event| event["kind"] == "rewind").count(), 50);
    metrics.expect("group_offset_resets_total", &[("consumergroup", "crash-rewinding")], 50.0)
}
