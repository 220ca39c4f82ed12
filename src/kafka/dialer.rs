//! Opens byte streams to brokers.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use prometheus::IntCounterVec;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, timeout_at};

use super::Error;
use crate::model::Address;

pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for S {}

/// Opens a stream to an address. The deadline is there to be shared out; the caller enforces it.
type Transport = dyn Fn(Address, Instant) -> BoxFuture<'static, Result<Box<dyn Stream>, Error>> + Send + Sync;

/// What all connections to one cluster share.
pub struct Dialer {
    pub(super) request_timeout: Duration,
    pub(super) requests: IntCounterVec,
    pub(super) transport: Box<Transport>,
}

impl Dialer {
    /// `requests` must have one label, which takes the API's name.
    pub fn new(request_timeout: Duration, requests: IntCounterVec) -> Self {
        Self { request_timeout, requests, transport: Box::new(|address, deadline| Box::pin(tcp(address, deadline))) }
    }

    pub(super) async fn dial(&self, address: &Address, deadline: Instant) -> Result<Box<dyn Stream>, Error> {
        let stream = timeout_at(deadline, (self.transport)(address.clone(), deadline)).await;
        stream.unwrap_or(Err(Error::ConnectTimeout { after: self.request_timeout }))
    }
}

async fn tcp(address: Address, deadline: Instant) -> Result<Box<dyn Stream>, Error> {
    let resolved = lookup_host((address.host, address.port)).await.map_err(|cause| Error::Resolve(cause.into()))?;
    let candidates: Vec<_> = resolved.collect();
    let mut cause = io::Error::other("the host has no address");
    for (tried, candidate) in candidates.iter().enumerate() {
        // An address that drops packets must leave time for the others.
        let now = Instant::now();
        let share = deadline.duration_since(now) / (candidates.len() - tried) as u32;
        let attempt = timeout_at(now + share, TcpStream::connect(candidate)).await;
        match attempt.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(stream) => {
                stream.set_nodelay(true).map_err(|cause| Error::Connect(cause.into()))?;
                return Ok(Box::new(stream));
            }
            Err(error) => cause = error,
        }
    }
    Err(Error::Connect(Arc::new(cause)))
}
