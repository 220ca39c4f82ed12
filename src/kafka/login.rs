//! Carries a SASL exchange over a new connection.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::{SaslAuthenticateRequest, SaslHandshakeRequest};
use kafka_protocol::protocol::StrBytes;
use tokio::time::{Instant, timeout_at};

use super::connection::Connection;
use super::{Api, Dialer, Error};
use crate::sasl::{Login, Step};

const API: &str = SaslAuthenticateRequest::NAME;
/// More than any mechanism takes.
const MAX_ROUNDS: usize = 8;
/// The broker closes a connection at the first request after its session ends.
const SHARE_OF_SESSION: f64 = 0.8;
const LONGEST_SESSION: Duration = Duration::from_hours(365 * 24);

pub async fn log_in(
    connection: Connection,
    login: &Arc<Login>,
    host: &str,
    dialer: &Dialer,
    deadline: Instant,
) -> Result<Connection, Error> {
    let (mechanism, began) = (login.mechanism(), Instant::now());
    let version = connection.version::<SaslHandshakeRequest>()?;
    let request = SaslHandshakeRequest::default().with_mechanism(StrBytes::from_static_str(mechanism));
    let (mut connection, answer) = connection.call(&request, version, dialer, deadline).await?;
    match ResponseError::try_from_code(answer.error_code) {
        None => {}
        Some(ResponseError::IllegalSaslState) => return Err(Error::NoSasl),
        Some(_) => {
            return Err(Error::Mechanism {
                mechanism,
                offered: answer.mechanisms.iter().map(ToString::to_string).collect(),
            });
        }
    }
    let rejected = |reason: String| {
        // Not waited for: it can block behind a token that is being fetched.
        let login = login.clone();
        tokio::task::spawn_blocking(move || login.was_rejected());
        Error::Rejected { mechanism, reason }
    };

    let (own, host) = (login.clone(), host.to_owned());
    let (mut exchange, mut challenge) = (off_thread(deadline, move || own.begin(&host)).await?, None::<Bytes>);
    for _ in 0..MAX_ROUNDS {
        let step;
        (step, exchange) = off_thread(deadline, move || Ok((exchange.step(challenge.as_deref())?, exchange))).await?;
        let (token, is_last) = match step {
            Step::Send(token) => (token, false),
            Step::SendLast(token) => (token, true),
            Step::Done => return Ok(connection),
        };
        challenge = Some(if version == 0 {
            let round_trip = async {
                connection.send_bare(&token, API).await?;
                if is_last { Ok(Bytes::new()) } else { connection.read(API).await }
            };
            match timeout_at(deadline, round_trip)
                .await
                .unwrap_or(Err(Error::Timeout { api: API, after: dialer.request_timeout }))
            {
                Err(Error::Closed { .. }) => return Err(rejected("it closed the connection".into())),
                result => result?,
            }
        } else {
            let request = SaslAuthenticateRequest::default().with_auth_bytes(token.into());
            let version = connection.version::<SaslAuthenticateRequest>()?;
            let (next, answer) = connection.call(&request, version, dialer, deadline).await?;
            if let Some(error) = ResponseError::try_from_code(answer.error_code) {
                return Err(rejected(answer.error_message.map_or(error.to_string(), |message| message.to_string())));
            }
            let session =
                u64::try_from(answer.session_lifetime_ms).ok().filter(|&millis| millis > 0).map(Duration::from_millis);
            connection = next;
            connection.retire_at =
                session.map(|session| began + session.min(LONGEST_SESSION).mul_f64(SHARE_OF_SESSION));
            answer.auth_bytes
        });
        if is_last {
            return Ok(connection);
        }
    }
    Err(Error::Credentials("the SASL exchange does not end".into()))
}

/// A mechanism may hash for long, or wait for a KDC or a token's issuer.
async fn off_thread<T: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, Error> {
    match timeout_at(deadline, tokio::task::spawn_blocking(work)).await {
        Ok(Ok(result)) => result.map_err(Error::Credentials),
        _ => Err(Error::Credentials("the credentials did not come in time".into())),
    }
}
