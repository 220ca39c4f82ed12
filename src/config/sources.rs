//! Lays the flags over the file, and checks what no single value can show.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde_saphyr::Spanned;

use super::addresses::Bootstrap;
use super::duration::Period;
use super::error::Error;
use super::file::{ClusterKeys, File};
use super::policy::Policies;
use super::section::{Override, layered};
use super::settings::{ClusterSettings, PollSettings, Settings, StorageSettings};
use super::web::{ListenAddress, TelemetryPath, WebSettings};
use crate::model::Name;

/// Where settings come from: a file, and the flags that override it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub file: Option<PathBuf>,
    pub servers: Vec<Bootstrap>,
    pub poll_interval: Option<Period>,
    pub listen_address: Option<ListenAddress>,
    pub telemetry_path: Option<TelemetryPath>,
    pub storage_path: Option<PathBuf>,
}

impl Settings {
    pub fn load(sources: &Sources) -> Result<Self, Error> {
        sources.with_file(|file| sources.resolve(file))
    }

    /// The settings of a file with this text, and no flags.
    pub fn from_yaml(text: &str) -> Result<Self, Error> {
        Sources::default().resolve(&File::parse(text.as_bytes())?)
    }
}

impl Sources {
    /// Needs no cluster, unlike the rest of the settings.
    pub fn storage(&self) -> Result<StorageSettings, Error> {
        self.with_file(|file| Ok(self.storage_in(file)))
    }

    fn with_file<T>(&self, resolve: impl FnOnce(&File) -> Result<T, Error>) -> Result<T, Error> {
        match &self.file {
            Some(path) => File::read(path).and_then(|file| resolve(&file)).map_err(|error| error.in_file(path)),
            None => resolve(&File::default()),
        }
    }

    fn storage_in(&self, file: &File) -> StorageSettings {
        let mut storage: StorageSettings = layered(&[&file.storage]);
        self.storage_path.apply(&mut storage.path);
        storage
    }

    fn resolve(&self, file: &File) -> Result<Settings, Error> {
        let mut web: WebSettings = layered(&[&file.web]);
        self.listen_address.apply(&mut web.listen_address);
        self.telemetry_path.apply(&mut web.telemetry_path);
        let mut clusters = self.clusters(file)?;
        add_expected_groups(file, &mut clusters)?;
        Ok(Settings { clusters, metrics: layered(&[&file.metrics]), web, storage: self.storage_in(file) })
    }

    fn clusters(&self, file: &File) -> Result<Vec<ClusterSettings>, Error> {
        let entries = file.clusters.as_deref().unwrap_or_default();
        match (entries.len(), self.servers.is_empty()) {
            (0, true) => Err(Error::new(
                "no clusters to watch: pass --kafka.server HOST:PORT, or list them under `clusters` in --config.file",
            )),
            (0, false) => Ok(vec![self.cluster(&ClusterKeys::default(), file)?]),
            (count @ 2.., false) => Err(Error::new(format!(
                "`clusters` has {count} entries, so --kafka.server could mean any of them; set `bootstrap` in each instead"
            ))),
            _ => {
                check_names_differ(entries)?;
                entries
                    .iter()
                    .map(|entry| self.cluster(&entry.value, file).map_err(|error| error.at(entry.referenced)))
                    .collect()
            }
        }
    }

    fn cluster(&self, keys: &ClusterKeys, file: &File) -> Result<ClusterSettings, Error> {
        let name = &keys.name.0;
        let bootstrap = Bootstrap::join(if self.servers.is_empty() { &keys.bootstrap.0 } else { &self.servers });
        if bootstrap.is_empty() {
            return Err(Error::new(format!("cluster {name:?} has no `bootstrap` address")));
        }
        let mut poll: PollSettings = layered(&[&file.poll]);
        self.poll_interval.apply(&mut poll.interval);
        Ok(ClusterSettings {
            name: name.clone(),
            bootstrap,
            labels: layered(&[&keys.labels]),
            topics: keys.topics.clone().unwrap_or_default(),
            groups: keys.groups.clone().unwrap_or_default(),
            poll,
            policies: Policies::for_cluster(file.policies.as_deref().unwrap_or_default(), name),
            expected_groups: BTreeSet::new(),
            cluster_policy: layered(&[&file.cluster_policy, &keys.cluster_policy]),
        })
    }
}

/// Refuses an entry that could never be met, which would otherwise alert for ever or never.
fn add_expected_groups(file: &File, clusters: &mut [ClusterSettings]) -> Result<(), Error> {
    for entry in file.expected_groups.iter().flatten() {
        let (wanted, group) = (entry.value.cluster.as_ref().map(|name| &name.0), Name::from(entry.value.group.trim()));
        let refuse = |cause| Err(Error::new(format!("expected group {group:?}: {cause}")).at(entry.referenced));
        if let Some(name) = wanted.filter(|&name| clusters.iter().all(|cluster| cluster.name != *name)) {
            return refuse(format!("no cluster is named {name:?}"));
        }
        for cluster in clusters.iter_mut().filter(|cluster| wanted.is_none_or(|name| cluster.name == *name)) {
            if !cluster.groups.admits(&group) {
                return refuse(format!("the `groups` filter of cluster {:?} leaves it out", cluster.name));
            }
            cluster.expected_groups.insert(group.clone());
        }
    }
    Ok(())
}

fn check_names_differ(clusters: &[Spanned<ClusterKeys>]) -> Result<(), Error> {
    let mut lines = HashMap::new();
    for cluster in clusters {
        let name = &cluster.value.name.0;
        if let Some(line) = lines.insert(name, cluster.referenced.line()) {
            let cause = format!("duplicate cluster name {name:?}, also at line {line}; give each its own `name`");
            return Err(Error::new(cause).at(cluster.referenced));
        }
    }
    Ok(())
}
