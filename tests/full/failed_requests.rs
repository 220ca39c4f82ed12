//! A coordinator that lists its groups, and then fails one request about them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use kafka_protocol::messages::{ApiKey, ApiVersionsRequest};
use lagwatch_lab::kafka::Route;
use lagwatch_lab::proxy::rewrite;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher};

use crate::binary;

const OFFSET_FETCH: i16 = ApiKey::OffsetFetch as i16;
const LAST_UNBATCHED: i16 = 7;

#[test]
fn a_failed_offset_fetch_costs_only_the_commits_that_it_asked_for() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1).proxied())?;
    let (client, proxy) = (kafka.client()?, kafka.proxy(1, Route::Clients));
    client.create_topic(Topic::new("orders", 1))?;
    client.produce(&Records::to("orders", 0..1), 10)?;
    ["audit", "broken", "shipping"].iter().try_for_each(|group| client.commit(group, "orders", &[(0, 4)]))?;

    let is_doomed = Arc::new(AtomicBool::new(false));
    let asked = is_doomed.clone();
    proxy.set(|faults| {
        faults.rewrite_requests.push(Arc::new(move |key, _, frame| {
            if key == OFFSET_FETCH {
                asked.store(frame.windows(6).any(|bytes| bytes == b"broken"), Relaxed);
            }
        }));
        faults.rewrite_answers.push(Arc::new(move |key, _, frame| {
            if key == OFFSET_FETCH && is_doomed.load(Relaxed) {
                frame.truncate(6);
            }
        }));
    });
    let config = format!("clusters: [{{bootstrap: '{}'}}]\npoll: {{interval: 1s}}", kafka.proxied_bootstrap());
    let lags_read = || -> Result<Vec<String>> {
        let metrics = Watcher::start(binary(), Some(&config), &[])?.after_polls(3)?;
        metrics.expect("scrape_collector_success", &[("collector", "groups")], 0.0)?;
        assert_eq!(metrics.select("group_state", &[("state", "Empty")]).len(), 3, "the listing stands");
        Ok(metrics.select("group_lag_offsets", &[]).iter().map(|lag| lag.labels["consumergroup"].clone()).collect())
    };
    assert_eq!(lags_read()?, [""; 0], "all are in one batch");

    proxy.set(|faults| {
        faults.rewrite_answers.push(rewrite::answer::<ApiVersionsRequest>(|answer| {
            let offers = answer.api_keys.iter_mut().filter(|offer| offer.api_key == OFFSET_FETCH);
            offers.for_each(|offer| offer.max_version = LAST_UNBATCHED);
        }));
    });
    assert_eq!(lags_read()?, ["audit", "shipping"]);
    Ok(())
}
