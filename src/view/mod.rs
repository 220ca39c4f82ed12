//! Reports as people read them: worst first, each with a verdict and its reason. The status page, the JSON API and
//! `lagwatch status` all show these, and their field names are public.

mod brokers;
mod clusters;
mod delay;
pub mod figures;
mod groups;
mod partial;
mod reasons;
mod routine;
mod search;
pub mod sentence;
mod topics;
mod verdict;
mod words;

pub use brokers::{BrokerView, brokers};
pub use clusters::{ClusterView, clusters};
pub use delay::DelayView;
pub use groups::{GroupFilter, GroupView, PartitionView, ProgressView, groups};
pub use partial::Totals;
pub use routine::RoutineView;
pub use topics::{TopicView, topics};
pub use verdict::{Standing, Status, Verdict};
pub use words::Figure;
