//! The validated settings that the rest of the daemon reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::compat::{Compat, KafkaExporterSettings};
use super::duration::Period;
use super::pattern::NameFilter;
use super::policy::{ClusterPolicy, Policies};
use super::probes::{CanarySettings, ProduceDelaySettings};
use super::retention::StatedRetention;
use super::sasl::SaslSettings;
use super::section::{Override, section};
use super::text::{OneOrMore, deserialize_from_str};
use super::tls::TlsSettings;
use super::web::WebSettings;
use crate::model::{Address, Collector, Labels, Name};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// At least one, and no two with the same name.
    pub clusters: Vec<ClusterSettings>,
    pub metrics: MetricsSettings,
    pub web: WebSettings,
    pub storage: StorageSettings,
}

/// All that applies to one cluster, the file's shared sections included.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterSettings {
    pub name: Arc<str>,
    /// Never empty.
    pub bootstrap: Vec<Address>,
    pub security: Security,
    pub retention: StatedRetention,
    /// Collectors that are not to be asked for.
    pub skip: BTreeSet<Collector>,
    pub labels: Labels,
    pub topics: NameFilter,
    pub groups: NameFilter,
    pub poll: PollSettings,
    pub policies: Policies,
    pub expected_groups: BTreeSet<Name>,
    pub cluster_policy: ClusterPolicy,
    pub canary: Option<CanarySettings>,
    pub produce_delay: Option<ProduceDelaySettings>,
    /// Whether reports carry the poll as it was read, for another tool's metrics.
    pub keeps_observation: bool,
}

impl ClusterSettings {
    /// The probes' topics are watched whatever the filter says.
    pub fn watches_topic(&self, name: &str) -> bool {
        let probed = self
            .produce_delay
            .iter()
            .flat_map(|probe| &probe.topics)
            .chain(self.canary.iter().map(|canary| &canary.topic));
        self.topics.admits(name) || probed.into_iter().any(|topic| **topic == *name)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Security {
    pub tls: Option<TlsSettings>,
    pub sasl: Option<SaslSettings>,
}

section! {
    PollSettings from PollKeys {
        /// Time between polls of groups and offsets.
        interval: Duration as Period = Duration::from_secs(10),
        /// Time between polls of brokers, leaders and in-sync replicas.
        isr_interval: Duration as Period = Duration::from_secs(2),
        /// How long a broker has to answer one request.
        request_timeout: Duration as Period = Duration::from_secs(10),
    }
}

section! {
    MetricsSettings from MetricsKeys {
        /// Per-partition series: `all`, `none`, or `auto` for all up to 20,000 partitions plus commits in a cluster and,
        /// above that, only those of groups with a condition.
        per_partition: PerPartition as PerPartition = PerPartition::Auto,
        /// `[kafka_exporter]` serves [that tool's metrics](migration.md) as well.
        compat: Option<KafkaExporterSettings> as OneOrMore<Compat> = None,
    }
}

section! {
    StorageSettings from StorageKeys {
        /// The folder for the [state file](state.md). Without it, `data` in the working folder is used, and monitoring goes
        /// on if that cannot be written.
        path: Option<PathBuf> as PathBuf = None,
    }
}

impl StorageSettings {
    pub fn folder(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("data"))
    }
}

impl Override<Option<Self>> for PathBuf {
    fn apply(&self, setting: &mut Option<Self>) {
        *setting = Some(self.clone());
    }
}

/// Which per-partition series are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerPartition {
    /// All up to a cap, and above it those of groups with a condition.
    Auto,
    All,
    None,
}

impl FromStr for PerPartition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "all" => Ok(Self::All),
            "none" => Ok(Self::None),
            _ => Err(format!("per_partition must be auto, all or none, not {text:?}")),
        }
    }
}
deserialize_from_str!(PerPartition);

impl Override<Self> for PerPartition {
    fn apply(&self, setting: &mut Self) {
        *setting = *self;
    }
}
