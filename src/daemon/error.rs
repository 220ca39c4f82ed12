//! Why the daemon could not start, or had to stop.

use std::io;

use crate::model::Address;
use crate::store;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: Address, cause: io::Error },
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
    #[error("cannot set up the daemon's own metrics: {0}")]
    Instruments(#[from] prometheus::Error),
    #[error("stopping, because a part of the daemon has ended: {0}")]
    Broken(String),
}
