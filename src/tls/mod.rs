//! Certificates and keys in the formats that Kafka's users have, as OpenSSL contexts that follow their files.

mod client;
mod errors;
mod jks;
mod limits;
mod pkcs12;
mod rotating;
mod server;
mod stores;

pub use client::{Connector, HandshakeError};
pub use errors::explain;
pub use rotating::Rotating;
pub use server::Acceptor;
pub use stores::{Credentials, certificates};
