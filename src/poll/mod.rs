//! The questions put to a cluster, one per file. Each is batched by broker, and a broker that fails costs only its share.

pub mod access;
mod commits;
mod configs;
mod controller;
mod denials;
mod epochs;
mod followers;
mod groups;
mod log_dirs;
mod lookups;
mod members;
mod metadata;
pub mod offsets;
mod old_commits;
mod poller;
mod pool;
mod prober;
mod problem;
mod quorum;
mod reassignments;
mod shares;
mod survey;
mod tails;

use std::sync::Arc;

pub use controller::ControllerPoller;
pub use denials::RETRY_AFTER_POLLS;
pub use followers::FollowerPoller;
pub use lookups::LookupPoller;
pub use metadata::MetadataPoller;
pub use poller::OffsetPoller;
pub use prober::Prober;
pub use problem::Problem;
pub use survey::SurveyPoller;

use crate::model::{Finding, Topology};

/// Is given the latest view at each of its turns, and has connections of its own.
pub trait Poller: Send + 'static {
    /// Absent if nothing was due.
    fn poll(&mut self, topology: Arc<Topology>) -> impl Future<Output = Option<Finding>> + Send;
}
