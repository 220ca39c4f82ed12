//! The daemon's own instruments and logging.

pub mod logging;
