//! The file and the flags, resolved into validated settings.

mod addresses;
mod client_properties;
mod compat;
mod duration;
mod error;
mod file;
pub mod jaas;
mod labels;
mod pattern;
mod policy;
mod probes;
mod properties;
#[cfg(test)]
mod reference;
mod retention;
mod sasl;
mod secret;
mod section;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod tls;
mod web;
mod web_access;

pub use addresses::Bootstrap;
pub use compat::{Compat, KafkaExporterSettings};
pub use duration::Period;
pub use error::Error;
pub use labels::check_label_syntax;
pub use pattern::{NameFilter, Pattern};
pub use policy::{ClusterPolicy, Policies, Policy, Promises};
pub use probes::{CanarySettings, ProduceDelaySettings};
pub use sasl::{AwsSettings, KerberosSettings, Mechanism, SaslKeys, SaslSettings, TokenEndpoint, TokenSource};
pub use secret::Secret;
pub use settings::{ClusterSettings, MetricsSettings, PerPartition, PollSettings, Security, Settings, StorageSettings};
pub use sources::Sources;
pub use tls::{Identity, Store, TlsKeys, TlsLimits, TlsSettings, TlsVersion, Verify};
pub use web::{ListenAddress, TelemetryPath, WebSettings};
pub use web_access::{ClientAuth, ServerTls, WebAccess};
