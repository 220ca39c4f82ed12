//! A folder that the first release wrote at the end of the script, with every kind of piece and event in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;

use anyhow::Result;
use lagwatch::analysis::Tracker;
use lagwatch::config::Settings;
use lagwatch::model::{Finding, Observation};
use lagwatch::store::{Owner, read_checkpoint};
use serde_json::Value;
use tempfile::TempDir;

use crate::cluster::Cluster;
use crate::daemon::{Daemon, METRICS};
use crate::{path, script};

const FIXTURE: &str = "fixtures/state-1-every-kind";
/// Long enough for retention to add to the open episodes of loss.
const AFTERWARDS: i64 = 900;

/// What is in the fixture's `file`, and not among these lines.
fn lacking(file: &str, text: &str) -> Result<Vec<String>> {
    let (expected, lines) = (fs::read_to_string(path(FIXTURE).join(file))?, BTreeSet::from_iter(text.lines()));
    assert!(expected.lines().count() > 40);
    Ok(expected.lines().filter(|line| !lines.contains(line)).map(str::to_owned).collect())
}

fn one_line_each(events: &str) -> Result<String> {
    let events: Value = events.parse()?;
    let without_id = |event: &Value| {
        let mut event = event.clone();
        event["id"].take();
        format!("{event}\n")
    };
    Ok(events["events"].as_array().into_iter().flatten().map(without_id).collect())
}

/// The daemon on the fixture, and the cluster as it was when that was written.
fn upgrade() -> Result<(TempDir, Daemon, Cluster)> {
    let (folder, mut cluster) = (tempfile::tempdir()?, script::beginning());
    fs::copy(path(FIXTURE).join("lagwatch.db"), folder.path().join("lagwatch.db"))?;
    while cluster.second < script::LENGTH {
        script::play(&mut cluster);
    }
    let daemon = Daemon::start(folder.path())?;
    Ok((folder, daemon, cluster))
}

#[test]
fn format_1_opens_whole_and_counts_on_as_its_own_release_did() -> Result<()> {
    let (_folder, mut daemon, mut cluster) = upgrade()?;
    daemon.handle(Finding::Offsets(Observation::default()), cluster.now());
    let opened = daemon.output(cluster.now())?;
    assert_eq!(lacking("metrics-on-opening.txt", &opened[METRICS])?, [""; 0]);
    assert_eq!(opened["events.json"], fs::read_to_string(path("released/golden/released/events.json"))?);

    daemon.watch(&mut cluster, script::LENGTH + AFTERWARDS);
    let later = daemon.output(cluster.now())?;
    assert_eq!(lacking("counters-afterwards.txt", &later[METRICS])?, [""; 0]);
    assert_eq!(lacking("events-afterwards.txt", &one_line_each(&later["events.json"])?)?, [""; 0]);
    Ok(())
}

#[test]
fn what_format_1_had_learned_is_a_record_so_a_streaming_group_that_sticks_pages() -> Result<()> {
    let (_folder, mut daemon, mut cluster) = upgrade()?;
    let stalled = r#"consumergroup="billing",topic="orders",condition="stalled",team="pay"} 1"#;
    daemon.watch(&mut cluster, script::LENGTH + 60);
    assert!(!daemon.output(cluster.now())?[METRICS].contains(stalled));
    cluster.group("billing").rate = 0;
    daemon.watch(&mut cluster, script::LENGTH + 60 + 20 * 60);
    assert!(daemon.output(cluster.now())?[METRICS].contains(stalled));
    Ok(())
}

#[test]
fn all_that_a_piece_holds_is_restored_and_stored_again() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::copy(path(FIXTURE).join("lagwatch.db"), folder.path().join("lagwatch.db"))?;
    let owner = Owner { name: "prod".into(), cluster_id: Some("fixed".into()) };
    let pieces = read_checkpoint(folder.path(), &owner)?;
    let mut tracker = Tracker::new(Arc::new(Settings::from_yaml(script::CONFIG)?.clusters.remove(0)), None);
    assert_eq!((pieces.len(), tracker.restore(owner.cluster_id, pieces.clone())), (22, Vec::new()));
    tracker.save_all();
    let again = BTreeMap::from_iter(tracker.take_checkpoint());
    for (piece, bytes) in pieces {
        assert!(again[&piece] == Some(bytes), "{piece} has changed");
    }
    Ok(())
}
