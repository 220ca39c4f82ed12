//! Records that carry last week's timestamps, and are already there when lagwatch starts.

use anyhow::{Result, ensure};
use lagwatch_lab::workload::{Records, Topic, seconds_ago};
use lagwatch_lab::{Kafka, Spec, Watcher};

use crate::watch;

const WEEK: i64 = 7 * 86_400;
const POLICY: &str = "policies: [{max_lag_critical: 2m}]\nexpected_groups: [{group: reader}]";

/// Looks at every poll up to this one. A page would come from a week of lag.
fn stays_quiet(watcher: &Watcher, polls: f64) -> Result<()> {
    let mut worst = 0.0f64;
    let metrics = watcher.wait_for("more polls", |metrics| {
        let lags = metrics.select("group_lag_seconds", &[("topic", "busy")]).into_iter();
        let lags = lags.chain(metrics.select("group_lag_seconds", &[("topic", "slow")]));
        worst = lags.map(|lag| lag.value).fold(worst, f64::max);
        ensure!(metrics.sum("polls_total", &[]) >= polls, "too few");
        Ok(metrics.clone())
    })?;
    ensure!(worst < 120.0, "the lag was {worst} s");
    ["busy", "slow"].iter().try_for_each(|&topic| metrics.expect_absent("group_condition", &[("topic", topic)]))
}

#[test]
fn they_raise_no_page_for_lag_and_a_backlog_that_is_truly_old_does() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let client = kafka.client()?;
    let write_backdated = |topic, count: i64| {
        client.produce_stamped(
            &Records::to(topic, 0..1),
            (0..count).map(|at| seconds_ago(WEEK + 30) + at * 30_000 / count),
        )
    };
    for (topic, count) in [("busy", 600), ("slow", 3), ("old", 600)] {
        client.create_topic(Topic::new(topic, 1).set("retention.ms", &(4 * WEEK * 1000).to_string()))?;
        write_backdated(topic, count)?;
        client.commit("reader", topic, &[(0, 1)])?;
    }
    let _busy = client.spawn_producer(Records::to("busy", 0..1).with_clock_error(-WEEK), 20)?;
    let _old = client.spawn_producer(Records::to("old", 0..1), 20)?;

    let watcher = watch(&kafka, "", POLICY)?;
    stays_quiet(&watcher, 10.0)?;
    write_backdated("slow", 1)?;
    stays_quiet(&watcher, 15.0)?;
    let metrics = watcher.wait_for_value("group_condition", &[("topic", "old"), ("condition", "far_behind")], 1.0)?;
    metrics.expect_near("group_lag_seconds", &[("topic", "old")], WEEK as f64, 0.02)?;
    metrics.expect_near("group_retention_headroom_seconds", &[("topic", "busy")], 3.0 * WEEK as f64, 0.05)?;

    // What was seen to arrive is dated by that.
    client.commit("reader", "slow", &[(0, 3)])?;
    let lag = watcher.wait_for("an age", |metrics| metrics.value("group_lag_seconds", &[("topic", "slow")]))?;
    assert!(lag < 120.0, "{lag}");
    Ok(())
}
