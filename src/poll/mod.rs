//! The questions put to a cluster, one per file. Each is batched by broker, and a broker that fails costs only its share.

mod commits;
mod crew;
mod groups;
mod members;
mod metadata;
mod offsets;
mod poller;
mod problem;

pub use metadata::MetadataPoller;
pub use poller::OffsetPoller;
