//! Kafka's wire protocol: connections, version negotiation and safe decoding. It knows nothing of lag.

mod api;
mod backoff;
mod batch;
mod connection;
mod decoders;
mod deferred;
mod diagnosis;
mod dialer;
mod error;
mod frame;
mod link;
mod login;
mod member;
mod newer;
mod older;
mod responses;
mod shape;
#[cfg(test)]
mod tests;
mod tree;

pub use api::Api;
pub use batch::{BatchHeader, batch_headers};
pub use connection::greeting;
pub use decoders::decoders;
pub use deferred::{Deferred, Undecoded};
pub use diagnosis::Stage;
pub use dialer::Dialer;
pub use error::Error;
pub use frame::read as read_frame;
pub use link::Link;
pub use member::parse_assignment;
pub use newer::{DescribeShareGroupOffsets, StreamsGroupDescribe};
pub use older::OlderProduce;
pub use tree::Tree;
