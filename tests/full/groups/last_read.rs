//! A client commits the last offset that it read, and not the next.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::{KAFKA, NONE, held_during, wait_for_condition};
use crate::watch;

const NAME: &str = "last-read";

#[test]
fn it_is_healthy_once_seen_to_do_so_repeatedly_and_can_still_stall() -> Result<()> {
    let (client, records) = (KAFKA.client()?, Records::to(NAME, 0..1));
    client.create_topic(Topic::new(NAME, 1))?;
    let member = client.spawn_consumer(ConsumerSpec::new(NAME, NAME).without_auto_commit(), 1000)?;
    let watcher = watch(&KAFKA, NAME, "policies: [{stall_after: 4s}]")?;
    for written in [10, 20, 30, 40, 50] {
        client.produce(&records, 10)?;
        member.wait_until_received(written)?;
        member.commit(NAME, &[(0, written as i64 - 1)])?;
        watcher.after_polls(3)?;
    }
    assert_eq!(held_during(&watcher, || watcher.after_polls(10).map(drop))?, NONE);
    watcher.scrape()?.expect("group_lag_seconds", &[], 0.0)?;

    client.produce(&records, 1)?;
    wait_for_condition(&watcher, "stalled").map(drop)
}
