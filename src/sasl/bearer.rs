//! OAUTHBEARER, with a token that all of a cluster's connections share.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::exchange::{Exchange, RETRY_AFTER, Step};
use super::token::Token;
use super::{aws, oauth};
use crate::config::TokenSource;

/// The share of its life after which a token is replaced. The rest bridges an outage of its issuer.
const FRESH: f64 = 0.7;

pub struct Tokens {
    source: TokenSource,
    extensions: BTreeMap<String, String>,
    timeout: Duration,
    /// Held while a token is fetched, so that only one is.
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    token: Option<(Token, Instant)>,
    failure: Option<(String, Instant)>,
}

struct Bearer {
    greeting: Vec<u8>,
}

impl Tokens {
    pub fn new(source: TokenSource, extensions: BTreeMap<String, String>, timeout: Duration) -> Result<Self, String> {
        match &source {
            TokenSource::Given(token) => drop(token.text()?),
            TokenSource::Endpoint(endpoint) => drop(endpoint.client_secret.text()?),
            TokenSource::Aws(_) => aws::check_build()?,
        }
        Ok(Self { source, extensions, timeout, cache: Mutex::default() })
    }

    /// Blocks while one is fetched.
    fn get(&self, host: &str) -> Result<String, String> {
        let fetch = || match &self.source {
            TokenSource::Given(token) => Ok(Token { text: token.text()?, lifetime: Duration::ZERO }),
            TokenSource::Endpoint(endpoint) => oauth::fetch(endpoint, self.timeout),
            TokenSource::Aws(settings) => aws::sign(settings, host, self.timeout),
        };
        let Cache { token, failure } = &mut *self.cache();
        let within = |token: &Option<(Token, Instant)>, share| {
            let (token, since) = token.as_ref()?;
            (since.elapsed() < token.lifetime.mul_f64(share)).then(|| token.text.clone())
        };
        if let Some(text) = within(token, FRESH) {
            return Ok(text);
        }
        let cause = match failure.as_ref().filter(|(_, since)| since.elapsed() < RETRY_AFTER) {
            Some((cause, _)) => cause.clone(),
            None => match (Instant::now(), fetch()) {
                (asked_at, Ok(new)) => return Ok(token.insert((new, asked_at)).0.text.clone()),
                (_, Err(cause)) => failure.insert((cause, Instant::now())).0.clone(),
            },
        };
        within(token, 1.0).ok_or(cause)
    }

    pub(super) fn begin(&self, host: &str) -> Result<Box<dyn Exchange>, String> {
        let extensions: String = self.extensions.iter().map(|(name, value)| format!("{name}={value}\x01")).collect();
        Ok(Box::new(Bearer { greeting: format!("n,,\x01auth=Bearer {}\x01{extensions}\x01", self.get(host)?).into() }))
    }

    pub(super) fn forget(&self) {
        self.cache().token = None;
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Exchange for Bearer {
    fn step(&mut self, challenge: Option<&[u8]>) -> Result<Step, String> {
        Ok(match challenge {
            None => Step::Send(std::mem::take(&mut self.greeting)),
            Some([]) => Step::Done,
            // A refusal can come as a success with a body. Acknowledging it brings the error.
            Some(_) => Step::Send(vec![1]),
        })
    }
}
