//! The daemon's own instruments and logging.

mod instruments;
pub mod logging;

pub use instruments::{Attachment, ClusterInstruments, Instruments, Reloads};
