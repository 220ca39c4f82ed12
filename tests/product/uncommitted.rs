//! A member reads one record, and never commits.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};

use crate::fixture::{shared, watch};

const NAME: &str = "uncommitted";

#[test]
fn it_is_warned_of_and_forecast_and_what_is_deleted_may_be_lost() -> Result<()> {
    let ((kafka, client), records) = (shared()?, Records::to(NAME, 0..1));
    client.create_topic(Topic::new(NAME, 1).set("retention.ms", "3600000"))?;
    let watcher = watch(&kafka, NAME, "policies: [{stall_after: 4s, trend_window: 8s}]")?;
    let member = client.spawn_consumer(ConsumerSpec::new(NAME, NAME).without_auto_commit(), 100)?;
    watcher.wait_for_value("group_uncommitted_partitions", &[], 1.0)?;
    client.produce(&records, 1)?;
    member.wait_until_received(1)?;
    member.set_rate(0);
    watcher.after_polls(2)?;
    client.produce(&records, 799)?;

    let metrics = watcher.wait_for_value("group_condition", &[("condition", "uncommitted")], 1.0)?;
    assert_eq!(metrics.select("group_condition", &[]).len(), 1);
    watcher.wait_for("a forecast", |metrics| {
        metrics.expect_near("group_retention_headroom_seconds", &[], 3_600.0, 0.05)?;
        metrics.expect_near("group_time_to_loss_seconds", &[], 3_600.0, 0.05)
    })?;

    client.delete_records(NAME, 0, 560)?;
    let loss = watcher.only_event("kind=loss")?;
    assert_eq!((&loss["at_least"], &loss["at_most"]), (&0.into(), &560.into()));
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "lost")], 1.0)?;
    metrics.expect("group_lost_offsets_total", &[("cause", "deleted")], 560.0)?;
    assert_eq!(member.received().len(), 1);
    Ok(())
}
