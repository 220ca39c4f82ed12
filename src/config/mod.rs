//! The file and the flags, resolved into validated settings.

mod addresses;
mod duration;
mod error;
mod file;
mod labels;
mod pattern;
mod policy;
mod section;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod web;

pub use addresses::Bootstrap;
pub use duration::Period;
pub use error::Error;
pub use pattern::NameFilter;
pub use policy::{ClusterPolicy, Policies, Policy};
pub use settings::{ClusterSettings, MetricsSettings, PerPartition, PollSettings, Settings, StorageSettings};
pub use sources::Sources;
pub use web::{ListenAddress, TelemetryPath, WebSettings};
