//! Each partition's log as it grows at one end and shrinks at the other. All groups share this knowledge.

mod arrivals;
mod backdating;
mod epochs;
mod history;
mod log;
mod lookups;
mod markers;
mod stamps;
mod topics;

pub use self::history::Reader;
pub use self::log::Log;
pub use self::lookups::LookupQueue;
pub use self::topics::{Logs, TopicLogs};
