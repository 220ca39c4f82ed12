//! Reports as people read them: worst first, each with a verdict and its reason. The status page, the JSON API and
//! `lagwatch status` all show these, and their field names are public.

mod brokers;
mod clusters;
mod delay;
mod groups;
mod reasons;
mod topics;
mod verdict;
mod words;

pub use brokers::{BrokerView, brokers};
pub use clusters::{ClusterView, clusters};
pub use delay::DelayView;
pub use groups::{GroupFilter, GroupView, PartitionView, ProgressView, groups};
pub use topics::{TopicView, topics};
pub use verdict::{Standing, Status, Verdict};
pub use words::Figure;

fn median(histogram: Option<&crate::model::Histogram>) -> Option<f64> {
    Some(histogram?.median()?.as_secs_f64())
}

/// Whether `name` has `search` in it, in any letter case.
fn contains(name: &str, search: Option<&str>) -> bool {
    search.is_none_or(|search| name.to_lowercase().contains(&search.trim().to_lowercase()))
}
