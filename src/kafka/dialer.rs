//! Opens byte streams to brokers, and holds what all of a cluster's connections share.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::future::BoxFuture;
use prometheus::IntCounterVec;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, timeout_at};

use super::Error;
use super::backoff::Backoff;
use crate::config::Security;
use crate::model::{Address, Time};
use crate::sasl::Login;
use crate::tls::{Connector, Rotating};

pub(super) const TLS_HANDSHAKE: &str = "the TLS handshake";

pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for S {}

/// Opens a stream to an address. The caller enforces the deadline, which is passed only to be split among IPs.
type Transport = dyn Fn(Address, Instant) -> BoxFuture<'static, Result<Box<dyn Stream>, Error>> + Send + Sync;

pub struct Dialer {
    pub(super) request_timeout: Duration,
    pub(super) requests: IntCounterVec,
    pub(super) transport: Box<Transport>,
    pub(super) tls: Option<Rotating<Connector>>,
    pub(super) login: Option<Arc<Login>>,
    /// For the brokers that have refused the last login.
    pub(super) refusals: Mutex<HashMap<Address, Backoff>>,
}

impl Dialer {
    /// `requests` must have one label, which takes the API's name.
    pub fn new(request_timeout: Duration, requests: IntCounterVec) -> Self {
        let transport: Box<Transport> = Box::new(|address, deadline| Box::pin(tcp(address, deadline)));
        Self { request_timeout, requests, transport, tls: None, login: None, refusals: Mutex::default() }
    }

    /// Reads the credentials, and fails if they cannot be used.
    pub fn secured(self, security: &Security) -> Result<Self, String> {
        let tls = security.tls.clone().map(Connector::rotating).transpose()?;
        let login = security.sasl.as_ref().map(|sasl| Login::new(sasl, self.request_timeout)).transpose()?;
        Ok(Self { tls, login: login.map(Arc::new), ..self })
    }

    /// Picks up rotated files and renews tickets. It blocks.
    pub fn refresh(&self) {
        self.tls.iter().for_each(|tls| tls.refresh("the TLS files"));
        self.login.iter().for_each(|login| login.refresh());
    }

    pub fn certificate_expiry(&self) -> Option<Time> {
        self.tls.as_ref()?.get().expiry
    }

    /// Also gives how long the TCP handshake took.
    pub(super) async fn dial(
        &self,
        address: &Address,
        deadline: Instant,
    ) -> Result<(Box<dyn Stream>, Duration), Error> {
        self.with_refusals(|refusals| refusals.get(address).map_or(Ok(()), |backoff| backoff.check(Instant::now())))?;
        let (began, after) = (Instant::now(), self.request_timeout);
        let stream = timeout_at(deadline, (self.transport)(address.clone(), deadline)).await;
        let (stream, took) = (stream.unwrap_or(Err(Error::ConnectTimeout { after }))?, began.elapsed());
        let Some(connector) = self.tls.as_ref().map(Rotating::get) else { return Ok((stream, took)) };
        let stream = timeout_at(deadline, connector.connect(&address.host, stream)).await;
        let stream = stream.map_err(|_| Error::Timeout { api: TLS_HANDSHAKE, after })?.map_err(Error::Tls)?;
        Ok((Box::new(stream), took))
    }

    pub(super) fn note_login(&self, address: &Address, failure: Option<&Error>) {
        self.with_refusals(|refusals| match failure {
            None => drop(refusals.remove(address)),
            Some(error @ (Error::Rejected { .. } | Error::Credentials(_))) => {
                let (backoff, now) =
                    (refusals.entry(address.clone()).or_insert_with(Backoff::for_logins), Instant::now());
                // Connections that were opened together fail together, and count once.
                if backoff.check(now).is_ok() {
                    backoff.failed(error, now);
                }
            }
            Some(_) => {}
        });
    }

    fn with_refusals<T>(&self, work: impl FnOnce(&mut HashMap<Address, Backoff>) -> T) -> T {
        work(&mut self.refusals.lock().unwrap_or_else(PoisonError::into_inner))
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
