//! The log is emptied under a member that has stopped reading.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::{KAFKA, held_during, wait_for_condition};
use crate::watch;

const NAME: &str = "emptied";

#[test]
fn with_nothing_left_to_read_it_has_lost_and_is_not_stalled() -> Result<()> {
    let (client, records) = (KAFKA.client()?, Records::to(NAME, 0..1));
    client.create_topic(Topic::new(NAME, 1))?;
    client.produce(&records, 500)?;
    client.commit(NAME, NAME, &[(0, 100)])?;
    let _member = client.spawn_consumer(ConsumerSpec::new(NAME, NAME).without_auto_commit(), 1)?;
    let watcher = watch(&KAFKA, NAME, "policies: [{stall_after: 3s}]")?;
    wait_for_condition(&watcher, "stalled")?;

    client.delete_records(NAME, 0, 500)?;
    watcher.wait_for_value("group_lag_offsets", &[], 0.0)?;
    assert_eq!(held_during(&watcher, || watcher.after_polls(6).map(drop))?, ["lost"]);

    client.produce(&records, 10)?;
    wait_for_condition(&watcher, "stalled").map(drop)
}
