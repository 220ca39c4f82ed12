//! The HTTP server. It shows what the clusters have published, and never calls Kafka.

pub mod api;
mod gate;
mod lookup;
mod metrics;
mod pages;
mod query;
mod reply;
mod routes;
mod server;
mod site;

pub use self::gate::Gate;
pub use self::server::{bind, serve};
pub use self::site::{Shown, Site};
