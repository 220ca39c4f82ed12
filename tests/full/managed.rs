//! The limits of managed services, all at once, staged by proxies in front of real brokers.

use std::time::Duration;

use anyhow::{Result, ensure};
use kafka_protocol::messages::list_groups_response::ListedGroup;
use kafka_protocol::messages::{
    ApiKey, ApiVersionsRequest, GroupId, ListGroupsRequest, ListOffsetsRequest, MetadataRequest,
};
use lagwatch_lab::kafka::Route;
use lagwatch_lab::proxy::{Faults, rewrite};
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher};

use crate::binary;

fn restrict(faults: &mut Faults) {
    faults.idle_limit = Some(Duration::from_millis(700));
    faults.rewrite_answers = vec![
        rewrite::answer::<ApiVersionsRequest>(|answer| {
            answer.api_keys.retain_mut(|api| {
                (api.min_version, api.max_version) = match ApiKey::try_from(api.api_key) {
                    Ok(ApiKey::Metadata) => (7, 11),
                    Ok(ApiKey::ListOffsets) => (5, 6),
                    Ok(ApiKey::OffsetFetch) => (5, 7),
                    Ok(ApiKey::DescribeLogDirs | ApiKey::DescribeConfigs) => return false,
                    _ => (api.min_version, api.max_version),
                };
                true
            });
        }),
        rewrite::answer::<MetadataRequest>(|answer| {
            answer.topics.iter_mut().for_each(|topic| topic.topic_id = Default::default())
        }),
        rewrite::answer::<ListOffsetsRequest>(|answer| answer.throttle_time_ms = 100),
        rewrite::answer::<ListGroupsRequest>(|answer| {
            answer.groups.push(ListedGroup::default().with_group_id(GroupId("billing".into())));
            for group in &mut answer.groups {
                match group.group_id.as_str() {
                    "novel" => group.group_type = "Quantum".into(),
                    _ => group.group_type = "".into(),
                }
            }
        }),
    ];
}

#[test]
fn a_service_that_offers_little_still_gives_lag_and_a_forecast() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(2).proxied())?;
    kafka.brokers().for_each(|broker| kafka.proxy(broker, Route::Clients).set(restrict));
    let client = kafka.client()?;
    client.create_topic(Topic::assigned("orders", &[&[1], &[2]]))?;
    client.produce(&Records::to("orders", 0..2), 100)?;
    client.commit("billing", "orders", &[(0, 90), (1, 80)])?;
    client.commit("novel", "orders", &[(0, 95), (1, 100)])?;
    let _member = client.spawn_consumer(ConsumerSpec::new("modern", "orders").kip_848(), 1000)?;
    let config = format!(
        "clusters: [{{bootstrap: '{}', retention: [{{time: 1d}}]}}]\npoll: {{interval: 1s}}",
        kafka.proxied_bootstrap()
    );
    let watcher = Watcher::start(binary(), Some(&config), &[])?;

    watcher.wait_for_value("group_members", &[("consumergroup", "modern")], 1.0)?;
    watcher.after_polls(3)?;
    for _ in 0..8 {
        let metrics = watcher.after_polls(1)?;
        metrics.expect("group_lag_offsets", &[("consumergroup", "billing")], 30.0)?;
        metrics.expect_near("group_retention_headroom_seconds", &[("consumergroup", "billing")], 86_400.0, 0.01)?;
        metrics.expect("group_info", &[("consumergroup", "modern"), ("group_type", "consumer")], 1.0)?;
        metrics.expect("group_info", &[("consumergroup", "novel"), ("group_type", "quantum")], 1.0)?;
        metrics.expect("group_lag_offsets", &[("consumergroup", "novel")], 5.0)?;
        metrics.expect_absent("scrape_collector_success", &[("collector", "log_dirs")])?;
        let collectors = metrics.select("scrape_collector_success", &[]);
        ensure!(collectors.iter().all(|sample| sample.value == 1.0), "{}", watcher.process().log());
    }
    assert_eq!(watcher.process().log().matches("collector is off").count(), 2);
    Ok(())
}
