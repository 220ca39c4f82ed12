//! A lasting way to reach one broker, across any number of connections.

use std::sync::Arc;
use std::time::Duration;

use kafka_protocol::protocol::VersionRange;
use tokio::time::Instant;

use super::backoff::Backoff;
use super::connection::Connection;
use super::{Api, Dialer, Error, login};
use crate::model::Address;

/// Connects when first used and after each failure. While it backs off, calls fail at once with the last cause.
pub struct Link {
    address: Address,
    dialer: Arc<Dialer>,
    /// Held only between requests.
    idle: Option<Connection>,
    backoff: Backoff,
}

impl Link {
    pub fn new(address: Address, dialer: Arc<Dialer>) -> Self {
        Self { address, dialer, idle: None, backoff: Backoff::new(fastrand::Rng::new()) }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The version of `R` on the current connection, which is opened if need be. The next one may differ.
    pub async fn version<R: Api>(&mut self) -> Result<i16, Error> {
        let connection = self.take_connection(Instant::now() + self.dialer.request_timeout).await?;
        self.idle.insert(connection).version::<R>()
    }

    /// For a field that older versions lack.
    pub async fn require<R: Api>(&mut self, min: i16) -> Result<(), Error> {
        let max = self.version::<R>().await?;
        let (ours, theirs) = (VersionRange { min, ..R::SPOKEN }, Some(VersionRange { max, ..R::SPOKEN }));
        if max >= min { Ok(()) } else { Err(Error::Unsupported { api: R::NAME, ours, theirs }) }
    }

    /// After a request that succeeded: its round trip, less that of the network.
    pub fn last_delay(&self) -> Option<Duration> {
        self.idle.as_ref().map(Connection::last_delay)
    }

    /// Sends the request that `build` makes for the negotiated version. Error codes in the answer are the caller's.
    ///
    /// One deadline covers connecting, negotiating and the answer; time spent throttled is added to it. Dropping the
    /// future is safe.
    pub async fn send<R: Api>(&mut self, build: impl Fn(i16) -> R) -> Result<R::Answer, Error> {
        let mut deadline = Instant::now() + self.dialer.request_timeout;
        loop {
            let was_idle = self.idle.is_some();
            let connection = self.take_connection(deadline).await?;
            // Until something is written, an early return or a dropped call leaves the connection good.
            let connection = self.idle.insert(connection);
            let version = connection.version::<R>()?;
            let request = connection.encode(&build(version), version)?;
            deadline += connection.wait_out_throttle().await;

            let connection = self.take_connection(deadline).await?;
            match connection.exchange::<R>(request, &self.dialer, deadline).await {
                Ok((connection, response)) => {
                    self.idle = Some(connection);
                    self.backoff.succeeded();
                    return Ok(response);
                }
                // Brokers and load balancers close idle connections, which says nothing of the broker's health.
                Err(Error::Closed { .. }) if was_idle => {}
                Err(error) => {
                    self.backoff.failed(&error, Instant::now());
                    return Err(error);
                }
            }
        }
    }

    async fn take_connection(&mut self, deadline: Instant) -> Result<Connection, Error> {
        // A new connection is simpler than logging in again on the old one, and works on every version.
        if let Some(connection) =
            self.idle.take().filter(|idle| idle.retire_at.is_none_or(|time| Instant::now() < time))
        {
            return Ok(connection);
        }
        self.backoff.check(Instant::now())?;
        let opened = connect(&self.address, &self.dialer, deadline).await;
        opened.inspect_err(|error| self.backoff.failed(error, Instant::now()))
    }
}

/// Opens a connection, and logs in if the cluster has a login.
async fn connect(address: &Address, dialer: &Dialer, deadline: Instant) -> Result<Connection, Error> {
    let connection = Connection::open(address, dialer, deadline).await?;
    let Some(login) = &dialer.login else { return Ok(connection) };
    let result = login::log_in(connection, login, &address.host, dialer, deadline).await;
    dialer.note_login(address, result.as_ref().err());
    result
}
