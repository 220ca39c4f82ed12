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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ClusterKeys {
    pub name: ClusterName,
    pub bootstrap: OneOrMore<Bootstrap>,
    pub labels: Option<LabelKeys>,
    pub topics: Option<NameFilter>,
    pub groups: Option<NameFilter>,
    pub client_properties: Option<PathBuf>,
    pub tls: Option<TlsKeys>,
    pub sasl: Option<SaslKeys>,
    pub retention: Option<StatedRetention>,
    pub canary: Option<CanaryKeys>,
    pub produce_delay: Option<ProduceDelayKeys>,
    pub skip: OneOrMore<Skipped>,
    pub cluster_policy: Option<ClusterPolicyKeys>,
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
        let found = Collector::OPTIONAL.iter().find(|collector| collector.name().eq_ignore_ascii_case(text.trim()));
        let names = || Collector::OPTIONAL.map(Collector::name).join(", ");
        found.copied().map(Self).ok_or_else(|| format!("only {} can be skipped, not {text:?}", names()))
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
