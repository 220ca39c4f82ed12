//! Real Kafka, its clients and lagwatch on loopback, without containers. The tests and the demo are written on this.

pub mod browser;
pub mod http;
pub mod kafka;
pub mod metrics;
pub mod monitoring;
pub mod ports;
pub mod process;
pub mod proxy;
pub mod security;
pub mod simulated;
pub mod wait;
pub mod watcher;
pub mod wire;
pub mod workload;

pub use kafka::{Kafka, Spec};
pub use metrics::Metrics;
pub use monitoring::Monitoring;
pub use watcher::Watcher;
pub use workload::Client;
