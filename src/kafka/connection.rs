//! One stream to a broker, carrying one request at a time.

use std::time::Duration;

use bytes::Bytes;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::ApiVersionsRequest;
use kafka_protocol::protocol::{StrBytes, VersionRange};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::dialer::Stream;
use super::frame::{self, Outgoing};
use super::{Api, Dialer, Error};
use crate::model::Address;

/// Keeps an absurd `throttle_time_ms` from stalling the caller for days.
const LONGEST_THROTTLE: Duration = Duration::from_secs(30);

pub struct Connection {
    stream: Box<dyn Stream>,
    /// The versions that the broker offers, by API key.
    offered: Vec<(i16, VersionRange)>,
    correlation_id: i32,
    throttled_until: Instant,
    /// The quickest of the handshake and every round trip since, which stands for the network's part in each.
    network: Duration,
    round_trip: Duration,
    /// When to stop using it, because its login is about to run out.
    pub retire_at: Option<Instant>,
}

impl Connection {
    /// Connects, and learns the broker's versions. It does not log in.
    pub async fn open(address: &Address, dialer: &Dialer, deadline: Instant) -> Result<Self, Error> {
        let (stream, network) = dialer.dial(address, deadline).await?;
        let connection = Self {
            stream,
            offered: Vec::new(),
            correlation_id: 0,
            throttled_until: Instant::now(),
            network,
            retire_at: None,
            round_trip: Duration::ZERO,
        };
        connection.negotiate(dialer, deadline).await
    }

    async fn negotiate(mut self, dialer: &Dialer, deadline: Instant) -> Result<Self, Error> {
        let mut version = ApiVersionsRequest::SPOKEN.max;
        loop {
            let (connection, response) = self.call(&greeting(version), version, dialer, deadline).await?;
            self = connection;
            match ResponseError::try_from_code(response.error_code) {
                None => {
                    let offered = response.api_keys.iter();
                    self.offered = offered
                        .map(|api| (api.api_key, VersionRange { min: api.min_version, max: api.max_version }))
                        .collect();
                    return Ok(self);
                }
                // Every broker knows version 0, and it lists all that is needed.
                Some(ResponseError::UnsupportedVersion) if version > 0 => version = 0,
                Some(error) => return Err(Error::Negotiation(error)),
            }
        }
    }

    /// The highest version that both sides speak.
    pub fn version<R: Api>(&self) -> Result<i16, Error> {
        let theirs = self.offered.iter().find(|(key, _)| *key == R::KEY).map(|&(_, versions)| versions);
        let common = theirs.map(|theirs| theirs.intersect(&R::SPOKEN)).filter(|common| !common.is_empty());
        common.map(|common| common.max).ok_or(Error::Unsupported { api: R::NAME, ours: R::SPOKEN, theirs })
    }

    /// How long the broker took over the last request.
    pub fn last_delay(&self) -> Duration {
        self.round_trip.saturating_sub(self.network)
    }

    pub fn encode<R: Api>(&mut self, request: &R, version: i16) -> Result<Outgoing, Error> {
        self.correlation_id = self.correlation_id.wrapping_add(1) & i32::MAX;
        frame::encode(request, version, self.correlation_id)
    }

    /// Waits until the broker reads this connection again, and returns how long that was meant to take.
    pub async fn wait_out_throttle(&self) -> Duration {
        let wait = self.throttled_until.duration_since(Instant::now());
        if !wait.is_zero() {
            sleep_until(self.throttled_until).await;
        }
        wait
    }

    pub async fn call<R: Api>(
        mut self,
        request: &R,
        version: i16,
        dialer: &Dialer,
        deadline: Instant,
    ) -> Result<(Self, R::Answer), Error> {
        let outgoing = self.encode(request, version)?;
        self.exchange::<R>(outgoing, dialer, deadline).await
    }

    /// Before Kafka 1.0, SASL's tokens travel with only a length.
    pub async fn send_bare(&mut self, token: &[u8], api: &'static str) -> Result<(), Error> {
        self.write(&[&(token.len() as u32).to_be_bytes(), token].concat(), api).await
    }

    pub async fn read(&mut self, api: &'static str) -> Result<Bytes, Error> {
        frame::read(&mut self.stream, api).await
    }

    async fn write(&mut self, bytes: &[u8], api: &'static str) -> Result<(), Error> {
        self.stream.write_all(bytes).await.map_err(|cause| Error::io(api, cause))?;
        self.stream.flush().await.map_err(|cause| Error::io(api, cause))
    }

    /// Only success gives the connection back. A failed or dropped call closes it, so no late answer is ever read.
    pub async fn exchange<R: Api>(
        mut self,
        request: Outgoing,
        dialer: &Dialer,
        deadline: Instant,
    ) -> Result<(Self, R::Answer), Error> {
        let (api, sent_at) = (R::NAME, Instant::now());
        dialer.requests.with_label_values(&[api]).inc();
        let round_trip = async {
            self.write(&request.bytes, api).await?;
            self.read(api).await
        };
        let timed_out = Error::Timeout { api, after: dialer.request_timeout };
        let answer = timeout_at(deadline, round_trip).await.unwrap_or(Err(timed_out))?;
        let received_at = Instant::now();
        self.round_trip = received_at - sent_at;
        self.network = self.network.min(self.round_trip);
        let (response, throttle) = frame::decode::<R>(answer, request.version, request.correlation_id)?;
        self.throttled_until = received_at + throttle.min(LONGEST_THROTTLE);
        Ok((self, response))
    }
}

/// The ApiVersions request. From version 3, a broker refuses one that does not name its client.
pub fn greeting(version: i16) -> ApiVersionsRequest {
    if version < 3 {
        return ApiVersionsRequest::default();
    }
    ApiVersionsRequest::default()
        .with_client_software_name(StrBytes::from_static_str(frame::CLIENT_NAME))
        .with_client_software_version(StrBytes::from_static_str(env!("CARGO_PKG_VERSION")))
}
