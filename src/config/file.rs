//! The YAML file as it is written.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_saphyr::Spanned;

use super::addresses::Bootstrap;
use super::error::Error;
use super::labels::LabelKeys;
use super::pattern::NameFilter;
use super::policy::{ClusterPolicyKeys, PolicyEntry};
use super::probes::{CanaryKeys, ProduceDelayKeys};
use super::retention::StatedRetention;
use super::sasl::SaslKeys;
use super::secret::read_bounded;
use super::section::keys;
use super::settings::{MetricsKeys, PollKeys, StorageKeys};
use super::text::{OneOrMore, deserialize_from_str};
use super::tls::TlsKeys;
use super::web::WebKeys;
use crate::model::Collector;

/// Sections are `Option`s so that one whose keys are all commented out counts as absent.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub clusters: Option<Vec<Spanned<ClusterKeys>>>,
    pub poll: Option<PollKeys>,
    pub metrics: Option<MetricsKeys>,
    pub web: Option<WebKeys>,
    pub policies: Option<Vec<PolicyEntry>>,
    pub expected_groups: Option<Vec<Spanned<ExpectedGroup>>>,
    pub cluster_policy: Option<ClusterPolicyKeys>,
    pub storage: Option<StorageKeys>,
    /// Where the relative paths of credentials start.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpectedGroup {
    /// Without it, the group is expected in every cluster.
    pub cluster: Option<ClusterName>,
    pub group: String,
}

keys! {
    ClusterKeys {
        /// The `kafka_cluster` label, which is `default` without it. Each cluster needs its own.
        name: ClusterName,
        /// Addresses, as a list or one string with commas. The only key that is required.
        bootstrap: OneOrMore<Bootstrap>,
        /// Added to the cluster's conditions.
        labels: Option<LabelKeys>,
        /// `include` and `exclude`, each one regex or a list. `exclude` wins, and no `include` means every name.
        topics: Option<NameFilter>,
        /// The same for groups.
        groups: Option<NameFilter>,
        /// A Kafka [`client.properties`](security.md#clientproperties), in place of the next two.
        client_properties: Option<PathBuf>,
        /// See [Security](security.md). Without it, the connection is plaintext.
        tls: Option<TlsKeys>,
        /// The login. See [Security](security.md).
        sasl: Option<SaslKeys>,
        /// Rules of `topic` (a regex), `time` and `bytes`, for topics whose settings cannot be read. The first that
        /// matches wins.
        retention: Option<StatedRetention>,
        /// Turns the [canary](delay.md) on, even as `{}`. Its keys are below.
        canary: Option<CanaryKeys>,
        /// Up to 50 `topics` whose [delay before the broker](delay.md) is measured, and `max_bytes_per_second`, the cap on
        /// what is read for all of them, which is 100000 without it.
        produce_delay: Option<ProduceDelayKeys>,
        /// [Collectors](alerts.md#what-a-failing-collector-turns-off) not to ask for, where they would only be denied.
        /// They then raise no LagwatchBlind.
        skip: OneOrMore<Skipped>,
        /// Overrides the top-level `cluster_policy`, key by key.
        cluster_policy: Option<ClusterPolicyKeys>,
    }
}

impl File {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = Self::parse(&read_bounded(path).map_err(Error::new)?)?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..file })
    }

    pub fn parse(yaml: &[u8]) -> Result<Self, Error> {
        parse_yaml(yaml)?.ok_or_else(|| Error::new("the file is empty, or has only comments"))
    }
}

/// Absent for a file that holds nothing.
pub(super) fn parse_yaml<T: DeserializeOwned>(yaml: &[u8]) -> Result<Option<T>, Error> {
    // A snippet would print the neighbouring lines, passwords included.
    let options = serde_saphyr::options! { with_snippet: false };
    serde_saphyr::from_reader_with_options(yaml, options).map_err(|error| Error::from_yaml(&error))
}

/// A collector that lagwatch can do without.
pub(super) struct Skipped(pub Collector);

impl FromStr for Skipped {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let skippable = || Collector::ALL.iter().copied().filter(|collector| collector.is_skippable());
        let found = skippable().find(|collector| collector.name().eq_ignore_ascii_case(text.trim()));
        let names = || Vec::from_iter(skippable().map(Collector::name)).join(", ");
        found.map(Self).ok_or_else(|| format!("only {} can be skipped, not {text:?}", names()))
    }
}
deserialize_from_str!(Skipped);

pub(super) struct ClusterName(pub Arc<str>);

impl Default for ClusterName {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for ClusterName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(format!("bad cluster name {text:?}: it must be one line of text, and not empty"));
        }
        Ok(Self(name.into()))
    }
}
deserialize_from_str!(ClusterName);
