//! Reading the configuration again.

use anyhow::Result;
use lagwatch_lab::process::Signal;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Watcher, http};

use crate::fixture::{binary, shared};

#[test]
fn a_reload_keeps_history_and_a_bad_file_changes_nothing() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("reload", 1))?;
    client.produce(&Records::to("reload", 0..1), 1000)?;
    client.commit("reload", "reload", &[(0, 900)])?;
    let cluster = |name, more| {
        format!("{{name: {name}, bootstrap: '{}', groups: {{include: reload}}, {more}}}", kafka.bootstrap())
    };
    let config = |clusters: &[String]| format!("clusters: [{}]\npoll: {{interval: 1s}}", clusters.join(", "));
    let first = config(&[cluster("kept", ""), cluster("changed", ""), cluster("removed", "")]);
    let watcher = Watcher::start(binary(), Some(&first), &["--web.enable-reload"])?;
    let [kept, changed, removed, added] = ["kept", "changed", "removed", "added"].map(|name| [("kafka_cluster", name)]);
    for cluster in [&kept, &changed] {
        watcher.wait_for_value("group_lag_offsets", cluster, 100.0)?;
    }
    client.commit("reload", "reload", &[(0, 100)])?;
    watcher.wait_for_value("group_offset_resets_total", &changed, 1.0)?;
    let polls = watcher.wait_for_value("group_offset_resets_total", &kept, 1.0)?.value("polls_total", &kept)?;

    watcher.folder().write("lagwatch.yaml", config(&[cluster("kept", "tls: {ca_file: absent.pem}")]))?;
    let mut refusal = http::agent().post(format!("http://{}/-/reload", watcher.address())).send_empty()?;
    assert!(refusal.status() == 500 && refusal.body_mut().read_to_string()?.contains("absent.pem"));
    let metrics = watcher.after_polls(3)?;
    metrics.expect("config_last_reload_successful", &[], 0.0)?;
    metrics.expect("up", &removed, 1.0)?;

    watcher.folder().write(
        "lagwatch.yaml",
        config(&[cluster("kept", ""), cluster("changed", "labels: {a: b}"), cluster("added", "")]),
    )?;
    watcher.process().signal(Signal::HUP)?;
    let metrics = watcher.wait_for("the new cluster", |metrics| {
        metrics.expect("group_offset_resets_total", &changed, 1.0).expect("a changed cluster has no gap");
        metrics.expect("group_lag_offsets", &added, 900.0).map(|()| metrics.clone())
    })?;
    assert!(metrics.value("polls_total", &kept)? > polls, "an unchanged one is not restarted");
    metrics.expect("config_last_reload_successful", &[], 1.0)?;
    assert!(!metrics.text.contains(r#""removed""#));
    watcher.after_polls(6)?.expect("group_offset_resets_total", &changed, 1.0)
}
