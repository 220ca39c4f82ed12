//! The daemon's own instruments and logging.
