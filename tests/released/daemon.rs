//! The daemon's parts, wired together on the script's clock.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use lagwatch::analysis::Tracker;
use lagwatch::config::{Settings, StorageSettings};
use lagwatch::model::{Finding, Time};
use lagwatch::store::{Owner, Store};
use lagwatch::telemetry::Instruments;
use lagwatch::web::{Shown, Site};
use prometheus::IntGauge;
use tokio::sync::{mpsc, watch};

use crate::cluster::{BEGINNING, Cluster};
use crate::script;

/// Each file of a golden, and the request that it answers.
const ROUTES: [(&str, &str); 6] = [
    ("clusters.json", "/api/v1/clusters"),
    ("brokers.json", "/api/v1/brokers"),
    ("topics.json", "/api/v1/topics"),
    ("groups.json", "/api/v1/groups"),
    ("group.json", "/api/v1/groups?group=slow"),
    ("events.json", "/api/v1/events"),
];
pub const METRICS: &str = "metrics.txt";

pub struct Daemon {
    settings: Settings,
    store: Arc<Store>,
    tracker: Tracker,
    owner: Owner,
}

impl Daemon {
    pub fn start(folder: &Path) -> Result<Self> {
        let (settings, storage) = (Settings::from_yaml(script::CONFIG)?, StorageSettings { path: Some(folder.into()) });
        let store = Arc::new(Store::open(&storage, IntGauge::new("healthy", "-")?, BEGINNING)?);
        let owner = Owner { name: "prod".into(), cluster_id: Some("fixed".into()) };
        let mut tracker = Tracker::new(Arc::new(settings.clusters[0].clone()), None);
        assert_eq!(tracker.restore(owner.cluster_id.clone(), store.checkpoint(&owner)), []);
        Ok(Self { settings, store, tracker, owner })
    }

    /// Plays the script up to this second, and stores everything.
    pub fn watch(&mut self, cluster: &mut Cluster, until: i64) {
        while cluster.second < until {
            script::play(cluster);
            let now = cluster.now();
            cluster.findings().into_iter().for_each(|finding| self.handle(finding, now));
            while let Some(questions) = self.tracker.take_questions(now) {
                self.handle(Finding::Answers(cluster.answer(questions)), now);
            }
        }
        self.tracker.save_all();
        self.store.commit(&self.owner, &[], self.tracker.take_checkpoint(), cluster.now());
    }

    pub fn handle(&mut self, finding: Finding, now: Time) {
        self.tracker.handle(finding, now);
        self.store.commit(&self.owner, &self.tracker.take_events(), Vec::new(), now);
    }

    /// The metrics and each route of the API, by file name.
    pub fn output(&self, now: Time) -> Result<BTreeMap<&'static str, String>> {
        let (report, mut metrics) = (Arc::new(self.tracker.report().clone()), Vec::new());
        lagwatch::export::write(std::slice::from_ref(&report), &self.settings.metrics, &mut metrics)?;
        let shown = watch::channel(Shown { clusters: vec![watch::channel(report).1], ..Shown::default() }).1;
        let instruments = Arc::new(Instruments::new()?);
        let site = Site::new(&self.settings.web, shown, self.store.clone(), instruments, mpsc::channel(1).0);
        let mut output = BTreeMap::from([(METRICS, String::from_utf8(metrics)?)]);
        for (file, route) in ROUTES {
            let answer =
                lagwatch::web::api::route(&site, &route.parse()?, now).map_err(|refusal| anyhow!(refusal.cause))?;
            output.insert(file, format!("{answer:#}\n"));
        }
        Ok(output)
    }
}
