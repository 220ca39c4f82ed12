//! A state file of each format version still opens whole. Each was written by the demo, and is never regenerated.

use std::fs;
use std::sync::Arc;

use lagwatch::analysis::Tracker;
use lagwatch::config::{Settings, StorageSettings};
use lagwatch::model::{ClusterCondition, Finding, GroupCondition, Observation, Subject, Time};
use lagwatch::store::{Filter, Store};
use prometheus::IntGauge;

#[test]
fn format_1() -> anyhow::Result<()> {
    const SAVED_AT: Time = Time(1_798_233_105_911);
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("lagwatch.db"), include_bytes!("fixtures/state-1/lagwatch.db"))?;
    let store =
        Store::open(&StorageSettings { path: Some(folder.path().into()) }, IntGauge::new("healthy", "-")?, SAVED_AT)?;
    assert_eq!(store.events(&Filter { limit: 1_000, ..Filter::default() })?.len(), 27);

    let settings = Settings::from_yaml("clusters: [{name: demo, bootstrap: 'kafka:9092'}]")?.clusters.remove(0);
    let (mut tracker, owner) = (Tracker::new(Arc::new(settings), None), store.owners().remove(0));
    assert_eq!(tracker.restore(owner.cluster_id.clone(), store.checkpoint(&owner)), [], "no piece is unreadable");
    tracker.handle(Finding::Offsets(Observation::default()), SAVED_AT);

    let report = tracker.report();
    let billing = &report.groups.iter().find(|group| &*group.name == "billing").expect("the group").topics[0];
    assert_eq!(billing.totals.lost, [31, 2280]);
    assert!(billing.verdicts.iter().any(|verdict| verdict.condition == GroupCondition::Lost));
    let flapping = report.verdicts.iter().find(|verdict| verdict.condition == ClusterCondition::IsrFlapping);
    assert_eq!(flapping.map(|verdict| &verdict.subject), Some(&Subject::Broker(1)));
    assert!(report.brokers.iter().all(|broker| broker.totals.written.offsets > 0));
    Ok(())
}
