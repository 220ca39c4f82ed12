//! Kafka's wire protocol: connections, version negotiation and safe decoding. It knows nothing of lag.

mod api;
mod backoff;
mod batch;
mod connection;
mod dialer;
mod error;
mod frame;
mod link;
mod member;
mod responses;
mod shape;
#[cfg(test)]
mod tests;

pub use api::Api;
pub use batch::{BatchHeader, batch_headers};
pub use connection::greeting;
pub use dialer::Dialer;
pub use error::Error;
pub use link::Link;
pub use member::{parse_assignment, parse_subscription};
