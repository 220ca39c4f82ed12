//! The questions put to a cluster, one per file. Each is batched by broker, and a broker that fails costs only its share.

mod commits;
mod configs;
mod crew;
mod denials;
mod groups;
mod inquirer;
mod log_dirs;
mod members;
mod metadata;
mod offsets;
mod poller;
mod problem;
mod surveyor;
mod tails;

pub use inquirer::Inquirer;
pub use metadata::MetadataPoller;
pub use poller::OffsetPoller;
pub use surveyor::Surveyor;
