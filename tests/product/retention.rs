//! The forecast, under each way of keeping records.

use anyhow::Result;
use lagwatch_lab::workload::{Records, Topic, seconds_ago};

use crate::fixture::{shared, watch};

const HEADROOM: &str = "group_retention_headroom_seconds";
const DAY: &str = "86400000";

#[test]
fn headroom_follows_each_topics_own_settings_and_timestamps() -> Result<()> {
    let (kafka, client) = shared()?;
    let cases = [
        ("keep-default", &[][..], 3_600, Some(7.0 * 86_400.0 - 3_600.0)),
        ("keep-day", &[("retention.ms", DAY)], 3_600, Some(82_800.0)),
        ("keep-both", &[("retention.ms", DAY), ("cleanup.policy", "compact,delete")], 3_600, Some(82_800.0)),
        // A timestamp in the future counts as the present, which errs on the safe side.
        ("keep-future", &[("retention.ms", DAY)], -1_800, Some(86_400.0)),
        ("keep-compact", &[("retention.ms", DAY), ("cleanup.policy", "compact")], 3_600, None),
        ("keep-unlimited", &[("retention.ms", "-1")], 3_600, None),
    ];
    for (topic, settings, age, _) in cases {
        client.create_topic(Topic::new(topic, 1))?;
        client.produce_stamped(&Records::to(topic, 0..1), [seconds_ago(age); 100])?;
        client.configure_topic(topic, settings)?;
        client.commit("keep-group", topic, &[(0, 10)])?;
    }
    watch(&kafka, "keep", "")?.wait_for("each headroom", |metrics| {
        cases.iter().try_for_each(|&(topic, _, _, headroom)| match headroom {
            Some(headroom) => metrics.expect_near(HEADROOM, &[("topic", topic)], headroom, 0.025),
            None => metrics.expect_absent(HEADROOM, &[("topic", topic)]),
        })
    })
}

#[test]
fn records_that_arrive_backdated_have_less_time_and_a_cut_takes_more() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("cut", 1).set("retention.ms", DAY))?;
    client.commit("cut-group", "cut", &[(0, 0)])?;
    let watcher = watch(&kafka, "cut", "policies: [{trend_window: 8s}]\nexpected_groups: [{group: cut-group}]")?;
    watcher.wait_for_value(HEADROOM, &[], 86_400.0)?;

    client.produce_stamped(&Records::to("cut", 0..1), [seconds_ago(4 * 3_600); 100])?;
    let metrics = watcher.wait_for("the timestamps", |metrics| {
        metrics.expect_near(HEADROOM, &[], 20.0 * 3_600.0, 0.025).map(|()| metrics.clone())
    })?;
    assert!(metrics.value("group_lag_seconds", &[])? < 600.0, "they have waited only since they arrived");
    metrics.expect_absent("group_condition", &[])?;

    client.configure_topic("cut", &[("retention.ms", "18000000")])?;
    let metrics = watcher.wait_for_value("group_condition", &[("condition", "loss_imminent")], 1.0)?;
    metrics.expect("group_retention_limit_info", &[("limit", "retention.ms")], 1.0)?;
    watcher.wait_for("a close look", |metrics| metrics.expect_near("group_time_to_loss_seconds", &[], 3_600.0, 0.05))
}
