//! The YAML file as it is written.

use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::addresses::Bootstrap;
use super::error::Error;
use super::labels::LabelKeys;
use super::pattern::NameFilter;
use super::policy::{ClusterPolicyKeys, PolicyEntry};
use super::settings::{MetricsKeys, PollKeys, StorageKeys};
use super::text::{OneOrMore, deserialize_from_str};
use super::web::WebKeys;

/// Also the most that a Kubernetes ConfigMap can hold.
const MAX_MIB: u64 = 1;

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
    pub cluster_policy: Option<ClusterPolicyKeys>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let limit = MAX_MIB << 20;
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::new(format!("cannot read the file: {cause}")))?;
        if bytes.len() as u64 > limit {
            return Err(Error::new(format!("the file is larger than the limit of {MAX_MIB} MiB")));
        }
        Self::parse(&bytes)
    }

    pub fn parse(yaml: &[u8]) -> Result<Self, Error> {
        // A snippet would print the neighbouring lines, passwords included.
        let options = serde_saphyr::options! { with_snippet: false };
        serde_saphyr::from_reader_with_options::<_, Option<Self>>(yaml, options)
            .map_err(|error| Error::from_yaml(&error))?
            .ok_or_else(|| Error::new("the file is empty, or has only comments"))
    }
}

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
