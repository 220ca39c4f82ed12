//! Who may use lagwatch's own port: TLS, basic auth and a rate limit, from `--web.config.file`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hyper::header::{AUTHORIZATION, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use hyper::{HeaderMap, StatusCode};
use tokio::sync::Semaphore;

use super::reply::{self, Reply};
use crate::config::{Secret, ServerTls, WebAccess};
use crate::tls::{Acceptor, Rotating};

/// Each user has one right password, but a client can spell its header in several ways.
const MAX_REMEMBERED: usize = 1_000;

pub struct Gate {
    pub acceptor: Option<Acceptor>,
    pub headers: HeaderMap,
    users: BTreeMap<String, String>,
    /// Digests of the headers that were right, since bcrypt is slow by design.
    admitted: Mutex<HashSet<[u8; 32]>>,
    /// Wrong passwords can keep one core busy, and no more.
    hashing: Arc<Semaphore>,
    rate_limit: Option<(Duration, u32)>,
    /// When the rate limit's bucket will be full again.
    full_at: Mutex<Instant>,
}

impl Gate {
    /// Absent if neither is given. `tls` replaces that of the file.
    pub fn rotating(file: Option<PathBuf>, tls: Option<ServerTls>) -> Result<Option<Rotating<Self>>, String> {
        if file.is_none() && tls.is_none() {
            return Ok(None);
        }
        let place = file.as_ref().map_or("the port's TLS".into(), |path| path.display().to_string());
        let build = move || {
            let written = file.as_deref().map(WebAccess::read).transpose().map_err(|error| error.to_string())?;
            let mut access = written.unwrap_or_default();
            access.tls = tls.clone().or(access.tls);
            let secrets = access.tls.iter().flat_map(|tls| {
                tls.identity.secrets().chain(tls.client_trust.iter().flat_map(|store| store.secrets()))
            });
            let sources = secrets.cloned().chain(file.clone().map(Secret::File)).collect();
            Ok((Self::new(access).map_err(|cause| format!("{place}: {cause}"))?, sources))
        };
        Rotating::new(build).map(Some)
    }

    fn new(WebAccess { tls, headers, users, rate_limit }: WebAccess) -> Result<Self, String> {
        if let Some((user, _)) = users.iter().find(|(_, hash)| bcrypt::HashParts::from_str(hash).is_err()) {
            return Err(format!("the password of {user:?} is not a bcrypt hash; make one with: htpasswd -nBC 10 ''"));
        }
        let header = |(name, value): (&String, &String)| {
            HeaderName::from_str(name)
                .ok()
                .zip(HeaderValue::from_str(value).ok())
                .ok_or_else(|| format!("bad header {name:?}"))
        };
        Ok(Self {
            acceptor: tls.as_ref().map(Acceptor::new).transpose()?,
            headers: headers.iter().map(header).collect::<Result<_, _>>()?,
            users,
            admitted: Mutex::default(),
            hashing: Arc::new(Semaphore::new(1)),
            rate_limit,
            full_at: Mutex::new(Instant::now()),
        })
    }

    /// The answer to a request that may not pass.
    pub async fn refusal(&self, headers: &HeaderMap) -> Option<Reply> {
        if !self.is_within_rate() {
            return Some(reply::text(StatusCode::TOO_MANY_REQUESTS, "Too many requests.\n"));
        }
        if self.users.is_empty() || self.authenticates(headers).await == Some(true) {
            return None;
        }
        let mut reply = reply::text(StatusCode::UNAUTHORIZED, "A user name and password are needed.\n");
        reply.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"lagwatch\""));
        Some(reply)
    }

    fn is_within_rate(&self) -> bool {
        let Some((period, burst)) = self.rate_limit else { return true };
        let (mut full_at, now) = (self.full_at.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let is_within = *full_at - now <= period.saturating_mul(burst - 1);
        if is_within {
            *full_at = now.max(*full_at) + period;
        }
        is_within
    }

    async fn authenticates(&self, headers: &HeaderMap) -> Option<bool> {
        let header = headers.get(AUTHORIZATION)?.to_str().ok()?;
        let (digest, admitted) =
            (openssl::sha::sha256(header.as_bytes()), || self.admitted.lock().unwrap_or_else(PoisonError::into_inner));
        if admitted().contains(&digest) {
            return Some(true);
        }
        let (_, encoded) = header.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))?;
        let text = String::from_utf8(openssl::base64::decode_block(encoded).ok()?).ok()?;
        let (user, password) = text.split_once(':')?;
        // An unknown user costs as much as a known one, so that the time does not reveal which names exist.
        let (hash, password) = (self.users.get(user).or(self.users.values().next())?.clone(), password.to_owned());
        let permit = self.hashing.clone().acquire_owned().await;
        let (matches, _) =
            tokio::task::spawn_blocking(move || (bcrypt::verify(password, &hash).is_ok_and(|is| is), permit))
                .await
                .ok()?;
        let is_known = matches && self.users.contains_key(user);
        if is_known && admitted().len() < MAX_REMEMBERED {
            admitted().insert(digest);
        }
        Some(is_known)
    }
}
