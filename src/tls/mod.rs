//! Certificates and keys in the formats that Kafka's users have, as OpenSSL contexts that follow their files.

mod client;
mod jks;
mod limits;
mod pkcs12;
mod rotating;
mod server;
mod stores;

pub use client::{Connector, HandshakeError};
pub use rotating::Rotating;
pub use server::Acceptor;
pub use stores::{Credentials, certificates};

/// The reasons alone, without OpenSSL's codes and source lines.
pub fn explain(errors: openssl::error::ErrorStack) -> String {
    let mut reasons: Vec<_> = errors.errors().iter().filter_map(|error| error.reason()).collect();
    reasons.dedup();
    reasons.join(": ")
}
