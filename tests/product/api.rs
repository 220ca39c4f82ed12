//! The JSON API.

use std::process::Command;

use anyhow::Result;
use lagwatch_lab::process::output_of;
use lagwatch_lab::workload::{Records, Topic};
use serde_json::{Value, json};

use crate::fixture::{binary, shared, watch};

#[test]
fn every_total_says_that_it_leaves_out_records_with_no_commit() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("partial", 2))?;
    client.produce(&Records::to("partial", 1..2), 1_843)?;
    client.commit("partial", "partial", &[(0, 0)])?;
    let watcher = watch(&kafka, "partial", "")?;
    watcher.wait_for("a forecast", |metrics| metrics.value("group_retention_headroom_seconds", &[]))?;

    let group = &watcher.json("/api/v1/groups")?["groups"][0];
    assert_eq!(
        json!([group["lag_offsets"], group["is_partial"], group["uncommitted_partitions"]]),
        json!([0, true, 1])
    );
    let table =
        output_of(Command::new(binary()).args(["status", "--group=partial", "--kafka.server", &kafka.bootstrap()]))?;
    for text in [watcher.get("/")?.1, watcher.get("/group?cluster=default&group=partial")?.1, table] {
        assert!(text.contains("0+?") && text.contains("0s+?") && !text.contains("never<"), "{text}");
    }
    Ok(())
}

#[test]
fn lists_are_worst_first_filtered_and_paged_and_refusals_name_their_cause() -> Result<()> {
    let (kafka, client) = shared()?;
    client.create_topic(Topic::new("api", 1))?;
    client.produce(&Records::to("api", 0..1), 1000)?;
    for group in ["api-a", "api-b", "api-c&d"] {
        client.commit(group, "api", &[(0, 900)])?;
    }
    let watcher = watch(&kafka, "api", "policies: [{match: {group: api-a}, labels: {team: payments}}]")?;
    watcher.after_polls(2)?;
    client.commit("api-c&d", "api", &[(0, 100)])?;
    watcher.wait_for_value("group_condition", &[("condition", "reset")], 1.0)?;
    let names = |query: &str| -> Result<Value> {
        let answer = watcher.json(&format!("/api/v1/groups?{query}"))?;
        let names: Vec<_> = answer["groups"].as_array().into_iter().flatten().map(|group| &group["group"]).collect();
        Ok(json!([names, answer["total"], answer["next_offset"]]))
    };
    assert_eq!(names("limit=2")?, json!([["api-c&d", "api-a"], 3, 2]));
    assert_eq!(names("limit=2&offset=2&topic=api")?, json!([["api-b"], 3, null]));
    assert_eq!(names("search=PAYM")?, json!([["api-a"], 1, null]));
    assert_eq!(names("status=warning&condition=reset")?, json!([["api-c&d"], 1, null]));

    let group = &watcher.json("/api/v1/groups?cluster=default&group=api-c%26d")?["groups"][0];
    assert_eq!(group["conditions"][0]["alert"], "KafkaConsumerGroupOffsetReset");
    assert_eq!([&group["lag_offsets"], &group["topics"][0]["partitions"][0]["committed_offset"]], [900, 100]);
    assert_eq!(watcher.json("/api/v1/clusters")?["clusters"][0]["groups"], 3);
    assert_eq!(watcher.json("/api/v1/brokers?broker=2")?["brokers"][0]["address"], kafka.address(2));
    assert_eq!(watcher.json("/api/v1/topics?topic=api")?["topics"][0]["retention_seconds"], 604_800);
    for (path, status, cause) in [
        ("groups?group=nobody", 404, "there is no group"),
        ("topics?cluster=other", 404, "no cluster is named"),
        ("brokers?broker=9", 404, "there is no broker 9"),
        ("nothing", 404, "has clusters, brokers"),
        ("groups?grup=a", 400, "unknown parameter"),
        ("groups?status=bad", 400, "status must be one of"),
        ("events?limit=0", 400, "limit must be from"),
    ] {
        let answer = watcher.get(&format!("/api/v1/{path}"))?;
        assert!(answer.0 == status && answer.1.contains(cause), "{path}: {answer:?}");
    }
    Ok(())
}
