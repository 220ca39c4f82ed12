//! Why a request got no usable answer.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use humantime::format_duration;
use kafka_protocol::ResponseError;
use kafka_protocol::protocol::VersionRange;

use crate::tls::HandshakeError;

/// Messages leave out the broker's address, which the caller has from [`Link::address`](super::Link::address).
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot resolve the host: {0}")]
    Resolve(Arc<io::Error>),
    #[error("cannot connect: {0}")]
    Connect(Arc<io::Error>),
    #[error("cannot connect within {}", format_duration(*.after))]
    ConnectTimeout { after: Duration },
    #[error("no answer to {api} within {}", format_duration(*.after))]
    Timeout { api: &'static str, after: Duration },
    #[error("the broker closed the connection during {api}")]
    Closed { api: &'static str },
    #[error("the connection failed during {api}: {cause}")]
    Io { api: &'static str, cause: Arc<io::Error> },
    #[error("the listener answered in TLS, but this connection is plaintext")]
    TlsListener,
    #[error(transparent)]
    Tls(HandshakeError),
    /// Our credentials could not be obtained, or the broker's part of the exchange was wrong.
    #[error("{0}")]
    Credentials(String),
    #[error("the listener does not take {mechanism}, only {}", .offered.join(", "))]
    Mechanism { mechanism: &'static str, offered: Vec<String> },
    #[error("the listener takes no SASL login")]
    NoSasl,
    #[error("the broker refused the {mechanism} login: {reason}")]
    Rejected { mechanism: &'static str, reason: String },
    #[error("the listener answered in HTTP, so it is not a Kafka broker")]
    HttpListener,
    #[error("the answer to {api} claims {size} bytes, over the limit of {limit}; is this a Kafka listener?")]
    FrameTooLarge { api: &'static str, size: u32, limit: u32 },
    #[error("the answer to {api} has correlation id {received} instead of {sent}")]
    WrongCorrelationId { api: &'static str, sent: i32, received: i32 },
    #[error("cannot read the answer to {api} v{version}: {reason}")]
    Decode { api: &'static str, version: i16, reason: String },
    #[error("the broker refused to list its API versions: {0}")]
    Negotiation(ResponseError),
    /// The connection stays good.
    #[error("cannot encode {api} v{version}: {reason}")]
    Encode { api: &'static str, version: i16, reason: String },
    /// No version is common to both sides. The connection stays good.
    #[error("{api} is needed in a version from {} to {}, but the broker offers {}", .ours.min, .ours.max, offer(.theirs))]
    Unsupported { api: &'static str, ours: VersionRange, theirs: Option<VersionRange> },
}

impl Error {
    pub(super) fn io(api: &'static str, cause: io::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        match cause.kind() {
            BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => Self::Closed { api },
            _ => Self::Io { api, cause: Arc::new(cause) },
        }
    }
}

fn offer(versions: &Option<VersionRange>) -> String {
    versions.map_or_else(|| "none".to_owned(), |VersionRange { min, max }| format!("{min} to {max}"))
}
