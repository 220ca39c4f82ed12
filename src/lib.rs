//! The code behind the `lagwatch` binary. This library target serves tests and fuzzing, and promises nothing.
//!
//! Data flows one way; docs/architecture.md gives the order in which modules may import each other.
#![doc(hidden)]
#![warn(clippy::unwrap_used)]

pub mod analysis;
pub mod assets;
pub mod cli;
pub mod config;
pub mod daemon;
pub mod export;
pub mod judge;
pub mod kafka;
#[cfg(test)]
mod manual;
pub mod model;
pub mod poll;
pub mod probe;
pub mod sasl;
pub mod store;
pub mod stored;
pub mod telemetry;
pub mod tls;
pub mod view;
pub mod web;
