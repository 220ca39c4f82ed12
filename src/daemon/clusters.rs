//! All the clusters that are watched, and changing them without a restart.

use futures_util::future::join_all;
use tokio::sync::watch;

use super::watched::{Shared, WatchedCluster};
use super::{Error, Plan};
use crate::config::{Sources, StorageSettings, WebSettings};
use crate::model::Time;
use crate::telemetry::Reloads;
use crate::web::Shown;

pub struct Clusters {
    sources: Sources,
    /// Only a restart changes these.
    at_start: (WebSettings, StorageSettings),
    shared: Shared,
    watched: Vec<WatchedCluster>,
    shown: watch::Sender<Shown>,
    reloads: Reloads,
}

impl Clusters {
    pub async fn start(plan: Plan, sources: Sources, shared: Shared) -> Result<Self, Error> {
        let (at_start, reloads) =
            ((plan.settings.web.clone(), plan.settings.storage.clone()), shared.instruments.reloads()?);
        let mut clusters =
            Self { sources, at_start, shared, watched: Vec::new(), shown: watch::Sender::default(), reloads };
        clusters.apply(plan).await.map(|()| clusters)
    }

    pub fn shown(&self) -> watch::Receiver<Shown> {
        self.shown.subscribe()
    }

    /// The inner error is a configuration that was refused, and has changed nothing.
    pub async fn reload(&mut self) -> Result<Result<(), String>, Error> {
        let sources = self.sources.clone();
        let plan = tokio::task::spawn_blocking(move || Plan::load(&sources))
            .await
            .unwrap_or_else(|error| Err(error.to_string()));
        let plan = match plan {
            Ok(plan) => plan,
            Err(cause) => {
                tracing::error!(cause, "the reload was refused, and the old configuration stays in force");
                self.reloads.succeeded.set(0);
                return Ok(Err(cause));
            }
        };
        if (&plan.settings.web, &plan.settings.storage) != (&self.at_start.0, &self.at_start.1) {
            tracing::warn!("changes to `web` and `storage` take effect only at a restart");
        }
        self.apply(plan).await?;
        tracing::info!("the configuration was reloaded");
        Ok(Ok(()))
    }

    pub async fn stop(self) {
        join_all(self.watched.into_iter().map(WatchedCluster::stop)).await;
    }

    /// A cluster whose settings are unchanged is not touched. One that changed goes on from its stored state.
    async fn apply(&mut self, plan: Plan) -> Result<(), Error> {
        let is_outdated =
            |running: &mut WatchedCluster| plan.clusters.iter().all(|cluster| cluster.settings != running.settings);
        let mut stopped = join_all(self.watched.extract_if(.., is_outdated).map(WatchedCluster::stop)).await;
        let names: Vec<_> = plan.clusters.iter().map(|cluster| cluster.settings.name.clone()).collect();
        for cluster in plan.clusters {
            if self.watched.iter().all(|running| running.settings != cluster.settings) {
                let earlier =
                    stopped.extract_if(.., |reports| reports.borrow().cluster == cluster.settings.name).next();
                self.watched.push(WatchedCluster::start(cluster, names.clone(), earlier, &self.shared)?);
            }
        }
        self.watched.sort_by_key(|running| names.iter().position(|name| *name == running.settings.name));
        let clusters = self.watched.iter().map(|running| running.reports.subscribe()).collect();
        self.shown.send_replace(Shown { clusters, metrics: plan.settings.metrics });
        self.reloads.succeeded.set(1);
        self.reloads.time.set(Time::wall().unix_seconds());
        Ok(())
    }
}
