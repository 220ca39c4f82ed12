//! What is asked of the cluster, and what happens when it does not answer.

use anyhow::Result;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher};

use crate::fixture::{binary, shared, watch};

/// For each of the requests about groups and offsets, how many a poll takes.
fn requests_per_poll(watcher: &Watcher) -> Result<[f64; 4]> {
    const POLLS: u32 = 12;
    let (before, after) = (watcher.after_polls(2)?, watcher.after_polls(POLLS)?);
    let rise = |name, labels: &[_]| after.sum(name, labels) - before.sum(name, labels);
    let apis = ["ListGroups", "DescribeGroups", "OffsetFetch", "ListOffsets"];
    Ok(apis.map(|api| rise("kafka_requests_total", &[("api", api)]) / rise("polls_total", &[])))
}

#[test]
fn three_hundred_groups_take_no_more_requests_than_ten() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::assigned("many", &[&[1], &[2], &[3]]))?;
    let commit = |number| client.commit(&format!("many-{number}"), "many", &[(0, 0), (1, 0), (2, 0)]);
    let _member = client.spawn_consumer(ConsumerSpec::new("many-0", "many"), 10)?;
    (1..10).try_for_each(commit)?;
    let watcher = watch(&kafka, "many", "")?;
    watcher.wait_for_value("group_state", &[("consumergroup", "many-0"), ("state", "Stable")], 1.0)?;
    let with_ten = requests_per_poll(&watcher)?;

    std::thread::scope(|scope| {
        let workers =
            [0, 1, 2, 3, 4].map(|first| scope.spawn(move || (10 + first..300).step_by(5).try_for_each(commit)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("no panic"))
    })?;
    let with_all = requests_per_poll(&watcher)?;
    // A scrape can fall in the middle of a poll or a survey.
    assert!(with_all.iter().zip(with_ten).all(|(all, ten)| (all - ten).abs() < 1.5), "{with_all:?} after {with_ten:?}");
    assert_eq!(watcher.scrape()?.select("group_info", &[]).len(), 300);
    assert!(with_ten.iter().all(|requests| (0.5..=9.0).contains(requests)), "{with_ten:?}");
    Ok(())
}

#[test]
fn filters_leave_out_topics_and_groups() -> Result<()> {
    let (kafka, client) = shared()?;
    for topic in ["filter-in", "filter-out"] {
        client.create_topic(Topic::new(topic, 1))?;
        for group in ["filter-yes", "filter-no"] {
            client.commit(group, topic, &[(0, 0)])?;
        }
    }
    let config = format!(
        "clusters: [{{bootstrap: '{}', topics: {{include: filter-.*, exclude: .*-out}}, groups: {{include: filter-yes}}}}]",
        kafka.bootstrap()
    );
    let metrics = Watcher::start(binary(), Some(&config), &["--poll.interval", "1s"])?.after_polls(2)?;
    metrics.expect("group_lag_offsets", &[], 0.0)?;
    metrics.expect("group_lag_offsets", &[("consumergroup", "filter-yes"), ("topic", "filter-in")], 0.0)?;
    assert!(!metrics.text.contains("filter-out") && !metrics.text.contains("filter-no"));
    Ok(())
}

#[test]
fn a_cluster_that_is_down_at_the_start_costs_the_other_nothing_and_is_found_unaided() -> Result<()> {
    let (running, _) = shared()?;
    let late = Kafka::prepare(Spec::default().brokers(1))?;
    let config = format!(
        "clusters: [{{name: late, bootstrap: '{}'}}, {{name: running, bootstrap: '{}'}}]\n\
         poll: {{interval: 1s}}\ncluster_policy: {{hold_critical: 1s}}",
        late.bootstrap(),
        running.bootstrap()
    );
    let watcher = Watcher::start(binary(), Some(&config), &[])?;
    let cluster = [("kafka_cluster", "late")];
    let metrics =
        watcher.wait_for_value("cluster_condition", &[cluster[0], ("condition", "cluster_unreachable")], 1.0)?;
    metrics.expect("up", &cluster, 0.0)?;
    watcher.wait_for_value("up", &[("kafka_cluster", "running")], 1.0)?;
    assert_eq!(watcher.get("/-/ready")?.0, 200);
    assert!(watcher.process().log().contains("cannot connect"));

    late.start_nodes(&[0, 1])?;
    let client = late.client()?;
    client.create_topic(Topic::new("orders", 1))?;
    client.produce(&Records::to("orders", 0..1), 10)?;
    client.commit("billing", "orders", &[(0, 4)])?;
    let metrics = watcher.wait_for_value("group_lag_offsets", &cluster, 6.0)?;
    metrics.expect("up", &cluster, 1.0)?;
    metrics.expect_absent("cluster_condition", &cluster)
}
