//! Overrides the file with the flags, and checks the settings against each other.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_saphyr::Spanned;

use super::addresses::Bootstrap;
use super::client_properties::ClientProperties;
use super::compat::KafkaExporterSettings;
use super::duration::Period;
use super::error::Error;
use super::file::{ClusterKeys, File};
use super::pattern::NameFilter;
use super::policy::Policies;
use super::section::{Override, layered};
use super::settings::{ClusterSettings, MetricsSettings, PollSettings, Security, Settings, StorageSettings};
use super::web::{ListenAddress, TelemetryPath, WebSettings};
use super::web_access::ServerTls;
use crate::model::Name;

/// Where settings come from: a file, and the flags that override it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub file: Option<PathBuf>,
    pub servers: Vec<Bootstrap>,
    pub command_config: Option<PathBuf>,
    pub poll_interval: Option<Period>,
    pub listen_address: Option<ListenAddress>,
    pub telemetry_path: Option<TelemetryPath>,
    pub web_config_file: Option<PathBuf>,
    pub enable_reload: bool,
    pub storage_path: Option<PathBuf>,
    pub compat: Option<KafkaExporterSettings>,
    /// This and those below replace the file's keys whole.
    pub security: Option<Security>,
    pub topics: Option<NameFilter>,
    pub groups: Option<NameFilter>,
    pub web_tls: Option<ServerTls>,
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

    fn metrics_in(&self, file: &File) -> MetricsSettings {
        let metrics: MetricsSettings = layered(&[&file.metrics]);
        MetricsSettings { compat: self.compat.clone().or(metrics.compat), ..metrics }
    }

    fn resolve(&self, file: &File) -> Result<Settings, Error> {
        let mut web: WebSettings = layered(&[&file.web]);
        self.listen_address.apply(&mut web.listen_address);
        self.telemetry_path.apply(&mut web.telemetry_path);
        web.config_file = self.web_config_file.clone().or(web.config_file.map(|path| file.folder.join(path)));
        web.enable_reload |= self.enable_reload;
        let mut clusters = self.clusters(file)?;
        add_expected_groups(file, &mut clusters)?;
        Ok(Settings { clusters, metrics: self.metrics_in(file), web, storage: self.storage_in(file) })
    }

    fn clusters(&self, file: &File) -> Result<Vec<ClusterSettings>, Error> {
        let entries = file.clusters.as_deref().unwrap_or_default();
        let flags = [
            (!self.servers.is_empty(), "--kafka.server"),
            (self.command_config.is_some(), "--command-config"),
            (self.security.is_some(), "the flags for TLS and SASL"),
        ];
        match (entries.len(), flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))) {
            (0, None) => Err(Error::new(
                "no clusters to watch: pass --kafka.server HOST:PORT, or list them under `clusters` in --config.file",
            )),
            (0, Some(_)) => Ok(vec![self.cluster(&ClusterKeys::default(), file)?]),
            (count @ 2.., Some(flag)) => Err(Error::new(format!(
                "`clusters` has {count} entries, so {flag} could mean any of them; set `bootstrap` and the login in each instead"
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
        let ClientProperties { bootstrap, security } = self.client(keys, &file.folder)?;
        let lists = [&self.servers[..], &keys.bootstrap.0, bootstrap.as_slice()];
        let Some(bootstrap) = lists.into_iter().find(|list| !list.is_empty()).map(Bootstrap::join) else {
            return Err(Error::new(format!(
                "cluster {name:?} has no `bootstrap` address; set one, or pass --kafka.server"
            )));
        };
        let mut poll: PollSettings = layered(&[&file.poll]);
        self.poll_interval.apply(&mut poll.interval);
        Ok(ClusterSettings {
            name: name.clone(),
            bootstrap,
            security: self.security.clone().unwrap_or(security),
            retention: keys.retention.clone().unwrap_or_default(),
            skip: keys.skip.0.iter().map(|skipped| skipped.0).collect(),
            labels: layered(&[&keys.labels]),
            topics: self.topics.clone().or(keys.topics.clone()).unwrap_or_default(),
            groups: self.groups.clone().or(keys.groups.clone()).unwrap_or_default(),
            poll,
            canary: keys.canary.as_ref().map(|canary| layered(&[canary])),
            produce_delay: keys.produce_delay.as_ref().map(|keys| keys.resolve()).transpose().map_err(Error::new)?,
            policies: Policies::for_cluster(file.policies.as_deref().unwrap_or_default(), name),
            keeps_observation: self.metrics_in(file).compat.is_some(),
            expected_groups: BTreeSet::new(),
            cluster_policy: layered(&[&file.cluster_policy, &keys.cluster_policy]),
        })
    }

    fn client(&self, keys: &ClusterKeys, folder: &Path) -> Result<ClientProperties, Error> {
        if keys.client_properties.is_some() && (keys.tls.is_some() || keys.sasl.is_some()) {
            return Err(Error::new("give either `client_properties`, or `tls` and `sasl`"));
        }
        if let Some(path) =
            self.command_config.clone().or(keys.client_properties.as_ref().map(|path| folder.join(path)))
        {
            return ClientProperties::read(&path).map_err(|cause| Error::new(format!("{}: {cause}", path.display())));
        }
        let tls = keys.tls.as_ref().map_or(Ok(None), |tls| tls.resolve(folder)).map_err(Error::new)?;
        let sasl = keys.sasl.as_ref().map(|sasl| sasl.resolve(folder)).transpose().map_err(Error::new)?;
        Ok(ClientProperties { bootstrap: None, security: Security { tls, sasl } })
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
