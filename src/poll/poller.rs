//! What the daemon's poll loop runs.

use std::sync::Arc;

use crate::model::{Finding, Topology};

/// Is given the latest topology at each poll, and has connections of its own.
pub trait Poller: Send + 'static {
    /// Absent if nothing was due.
    fn poll(&mut self, topology: Arc<Topology>) -> impl Future<Output = Option<Finding>> + Send;

    /// Whether to repeat the poll that gave this finding early, should the topology be changing.
    fn wants_second_try(&self, _finding: &Finding) -> bool {
        false
    }
}
