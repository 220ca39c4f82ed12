//! Two replicas on one cluster, behind real Prometheus and Alertmanager.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lagwatch_lab::monitoring::dashboards::{self, INSTANCE};
use lagwatch_lab::process::Signal;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Monitoring, Spec, wait};

use crate::watch;

const CONFIG: &str = "expected_groups: [{group: billing}]\npolicies: [{match: {group: billing}, stall_after: 2s}]";
const FIRING_SINCE: &str = r#"ALERTS_FOR_STATE{alertname="KafkaConsumerGroupStopped"}"#;

/// By labels.
type Figures = BTreeMap<String, f64>;

#[test]
fn two_replicas_page_once_double_nothing_and_survive_the_loss_of_one() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let client = kafka.client()?;
    client.create_topic(Topic::new("orders", 1))?;
    client.produce(&Records::to("orders", 0..1), 100)?;
    client.commit("billing", "orders", &[(0, 40)])?;
    client.create_topic(Topic::new("clicks", 2))?;
    let _producer = client.spawn_producer(Records::to("clicks", 0..2), 100)?;
    let _consumer = client.spawn_consumer(ConsumerSpec::new("search", "clicks"), 1_000)?;
    let (mut first, second) = (watch(&kafka, "", CONFIG)?, watch(&kafka, "", CONFIG)?);
    let monitoring = Monitoring::start(&[first.address(), second.address()])?;

    // The test machine's disk and load are no part of the incident.
    let pages = || {
        let is_ours = |name: &str| name.starts_with("KafkaConsumer") || name.starts_with("Lagwatch");
        let pages = monitoring.notifications().into_iter();
        Vec::from_iter(pages.filter(|alerts| alerts.iter().any(|alert| is_ours(alert.label("alertname")))))
    };
    wait::until("the page", || pages().pop().context("none has come"))?;
    let since = figures(&monitoring, FIRING_SINCE)?;
    let shown = wait::within(Duration::from_mins(3), "no figure to be doubled", || {
        compare_dashboards(&monitoring, [first.address(), second.address()])
    })?;

    first.stop(Signal::KILL)?;
    // The rules remember a replica for five minutes, so a false resolve could come as late as that.
    let remembered = format!(r#"last_over_time(lagwatch_up{{instance="{}"}}[5m15s])"#, first.address());
    wait::within(Duration::from_mins(7), "the rules to forget it", || {
        assert_eq!(figures(&monitoring, FIRING_SINCE)?, since, "the alert has been interrupted");
        for query in &shown {
            assert!(!figures(&monitoring, query)?.is_empty(), "there is a gap in {query}");
        }
        std::thread::sleep(Duration::from_secs(2));
        ensure!(figures(&monitoring, &remembered)?.is_empty());
        Ok(())
    })?;

    let pages = pages();
    let [alert] = &pages.concat()[..] else { panic!("there should be one page with one alert: {pages:#?}") };
    assert!(alert.is("KafkaConsumerGroupStopped", &[("consumergroup", "billing")]) && alert.status == "firing");
    Ok(())
}

/// Fails if both replicas together show clearly more than either alone. Gives the queries with a figure above zero.
fn compare_dashboards(monitoring: &Monitoring, replicas: [&str; 2]) -> Result<Vec<String>> {
    let mut shown = Vec::new();
    for query in dashboards::queries()? {
        let [both, first, second] =
            [".+", replicas[0], replicas[1]].map(|instance| figures(monitoring, &query.replace(INSTANCE, instance)));
        let (both, alone) = (both?, [first?, second?]);
        for (labels, &figure) in &both {
            let highest = alone.iter().filter_map(|figures| figures.get(labels).copied()).reduce(f64::max);
            let is_single = highest.is_some_and(|highest| figure <= highest + highest.abs() / 4.0);
            ensure!(is_single, "{query} gives {figure} for {labels}, and one replica {highest:?}");
        }
        // An annotation and a momentary backlog may come and go.
        if both.values().any(|&figure| figure > 0.0) && !query.contains("increase(") && !query.contains("growth") {
            shown.push(query.replace(INSTANCE, ".+"));
        }
    }
    ensure!(shown.len() >= 40, "only {} queries give a figure", shown.len());
    Ok(shown)
}

fn figures(monitoring: &Monitoring, query: &str) -> Result<Figures> {
    let series = monitoring.query(query)?.into_iter();
    series
        .map(|series| Ok((series["metric"].to_string(), series["value"][1].as_str().context("no value")?.parse()?)))
        .collect()
}
