//! The questions put to a cluster, one per file. Each is batched by broker, and a broker that fails costs only its share.

pub mod checkup;
mod commits;
mod configs;
mod controller;
mod crew;
mod denials;
mod epochs;
mod followers;
mod groups;
mod inquirer;
mod log_dirs;
mod members;
mod metadata;
pub mod offsets;
mod old_commits;
mod poller;
mod prober;
mod problem;
mod quorum;
mod reassignments;
mod shares;
mod surveyor;
mod tails;

use std::sync::Arc;

pub use controller::ControllerPoller;
pub use denials::RETRY_AFTER_POLLS;
pub use followers::FollowerPoller;
pub use inquirer::Inquirer;
pub use metadata::MetadataPoller;
pub use poller::OffsetPoller;
pub use prober::Prober;
pub use problem::Problem;
pub use surveyor::Surveyor;

use crate::model::{Finding, Topology};

/// Is given the latest view at each of its turns, and has connections of its own.
pub trait Poller: Send + 'static {
    /// Absent if nothing was due.
    fn poll(&mut self, topology: Arc<Topology>) -> impl Future<Output = Option<Finding>> + Send;
}
