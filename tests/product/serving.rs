//! What Prometheus and Kubernetes see.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use anyhow::Result;
use flate2::read::GzDecoder;
use lagwatch_lab::process::{Signal, output_of};
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Metrics, Watcher, http};

use crate::fixture::{binary, shared, watch};

#[test]
fn a_scrape_is_clean_under_promtool_even_with_a_hostile_group_name() -> Result<()> {
    let (kafka, client) = shared()?;
    let group = "hostile\"} 1\nlagwatch_up 0 \\ <script> {{ . }} ünï";
    client.create_topic(Topic::new("hostile", 1))?;
    client.produce(&Records::to("hostile", 0..1), 5)?;
    client.commit(group, "hostile", &[(0, 2)])?;
    let watcher = watch(&kafka, "hostile", "")?;
    let metrics = watcher.wait_for_value("group_lag_offsets", &[("consumergroup", group)], 3.0)?;
    metrics.expect("up", &[], 1.0)?;

    let scrape = File::open(watcher.folder().write("scrape", &metrics.text)?)?;
    output_of(Command::new("promtool").args(["check", "metrics"]).stdin(scrape)).map(drop)
}

#[test]
fn one_flag_is_a_whole_set_up_and_sigterm_ends_it_cleanly() -> Result<()> {
    let (kafka, _) = shared()?;
    let mut watcher = Watcher::start(binary(), None, &["--kafka.server", &kafka.address(1)])?;
    watcher.wait_for_value("polls_total", &[("kafka_cluster", "default")], 1.0)?;
    for (path, status) in [("/-/healthy", 200), ("/healthz", 200), ("/-/ready", 200), ("/", 200), ("/nothing", 404)] {
        assert_eq!(watcher.get(path)?.0, status, "{path}");
    }

    let url = format!("http://{}/metrics", watcher.address());
    let mut response = http::agent().get(url).header("accept-encoding", "gzip").call()?;
    assert_eq!(response.headers()["content-encoding"], "gzip");
    assert!(response.headers()["content-type"].to_str()?.starts_with("text/plain; version=0.0.4"));
    let mut text = String::new();
    GzDecoder::new(response.body_mut().as_reader()).read_to_string(&mut text)?;
    assert_eq!(Metrics::parse(text)?.sum("broker_up", &[]), 3.0);

    assert_eq!(watcher.stop(Signal::TERM)?.code(), Some(0));
    Ok(())
}
