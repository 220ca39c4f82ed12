//! A partition is added, and the group's first commit on it is far above its start.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use super::{KAFKA, NONE, held_during, number};
use crate::watch;

const NAME: &str = "added";

#[test]
fn it_is_an_event_and_no_page() -> Result<()> {
    let client = KAFKA.client()?;
    client.create_topic(Topic::new(NAME, 1))?;
    client.produce(&Records::to(NAME, 0..1), 100)?;
    client.commit(NAME, NAME, &[(0, 100)])?;
    let spec = ConsumerSpec::new(NAME, NAME).without_auto_commit().set("topic.metadata.refresh.interval.ms", "1000");
    let (member, watcher) = (client.spawn_consumer(spec, 1000)?, watch(&KAFKA, NAME, "")?);
    watcher.wait_for_value("group_members", &[], 1.0)?;
    watcher.wait_for_value("group_lag_offsets", &[], 0.0)?;

    let held = held_during(&watcher, || {
        client.grow_topic(NAME, 2)?;
        client.produce(&Records::to(NAME, 1..2), 1_100)?;
        member.wait_until_received(1_100)?;
        member.commit(NAME, &[(1, 1_100)])?;
        let event = watcher.only_event("kind=first_commit")?;
        assert_eq!(number(&event, "partition")?, 1);
        assert_eq!((number(&event, "from_offset")?, number(&event, "to_offset")?), (0, 1_100));
        watcher.after_polls(3)?.expect("group_uncommitted_partitions", &[], 0.0)
    })?;
    assert_eq!(held, NONE);
    assert_eq!(watcher.scrape()?.sum("group_lost_offsets_total", &[]), 0.0);
    Ok(())
}
