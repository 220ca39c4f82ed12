//! Kerberos, as SASL's GSSAPI mechanism (RFC 4752) with no security layer.

use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::exchange::{Exchange, RETRY_AFTER, Step};
use super::gssapi::{Context, Gssapi, Handle, PRINCIPAL, SERVICE_AT_HOST};
use crate::config::{KerberosSettings, Secret};

const NO_SECURITY_LAYER: [u8; 4] = [1, 0, 0, 0];

pub struct Kerberos {
    gssapi: Gssapi,
    settings: KerberosSettings,
    /// Tickets that lagwatch gets for itself stay in its memory, apart from any other cluster's.
    own_cache: String,
    /// The life that the ticket in a cache had left: at the last look, and when it becomes due for renewal.
    ticket: Mutex<(Duration, Duration)>,
    /// Logins take turns, so that a burst of them asks the KDC for one ticket, or shares one failure.
    turn: Mutex<Option<(String, Instant)>>,
}

enum Stage {
    Establishing,
    Negotiating,
}

struct Handshake(Context, Stage);

impl Kerberos {
    pub fn new(settings: KerberosSettings) -> Result<Self, String> {
        settings.keytab.iter().try_for_each(|keytab| Secret::File(keytab.clone()).bytes().map(drop))?;
        let own_cache = format!("MEMORY:lagwatch-{}", fastrand::u64(..));
        Ok(Self { gssapi: Gssapi::load()?, settings, own_cache, ticket: Mutex::default(), turn: Mutex::default() })
    }

    pub fn begin(&self, host: &str) -> Result<Box<dyn Exchange>, String> {
        let target = self.gssapi.name(&format!("{}@{host}", self.settings.service_name), SERVICE_AT_HOST)?;
        Ok(Box::new(Handshake(self.gssapi.context(self.credential()?.0, target), Stage::Establishing)))
    }

    /// With a keytab the library gets a new ticket by itself. One in a cache is renewed at half its life, as Java does.
    pub fn renew_ticket(&self) {
        if self.settings.keytab.is_some() || self.settings.password.is_some() {
            return;
        }
        let Ok((_, left)) = self.credential() else { return };
        let (last, due) = &mut *self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        if left > std::mem::replace(last, left) {
            *due = left / 2;
        }
        if left < *due {
            *due = left / 2;
            let mut kinit = Command::new("kinit");
            kinit.arg("-R").envs(self.settings.ticket_cache.iter().map(|cache| ("KRB5CCNAME", cache)));
            if !kinit.stdin(Stdio::null()).output().is_ok_and(|output| output.status.success()) {
                tracing::warn!(
                    seconds_left = left.as_secs(),
                    "`kinit -R` cannot renew the Kerberos ticket; get a new one, or use a keytab"
                );
            }
        }
    }

    fn credential(&self) -> Result<(Handle, Duration), String> {
        let KerberosSettings { principal, keytab, password, ticket_cache, .. } = &self.settings;
        let store = match (keytab, password) {
            (Some(keytab), _) => {
                vec![("client_keytab", keytab.display().to_string()), ("ccache", self.own_cache.clone())]
            }
            (None, Some(password)) => vec![("password", password.text()?)],
            (None, None) => Vec::from_iter(ticket_cache.clone().map(|cache| ("ccache", cache))),
        };
        let name = principal.as_ref().map(|principal| self.gssapi.name(principal, PRINCIPAL)).transpose()?;
        let mut failure = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((cause, _)) = failure.as_ref().filter(|(_, since)| since.elapsed() < RETRY_AFTER) {
            return Err(cause.clone());
        }
        self.gssapi.acquire(name.as_ref(), &store).inspect_err(|cause| *failure = Some((cause.clone(), Instant::now())))
    }
}

impl Exchange for Handshake {
    fn step(&mut self, challenge: Option<&[u8]>) -> Result<Step, String> {
        let (Self(context, stage), challenge) = (self, challenge.unwrap_or_default());
        match stage {
            Stage::Establishing => {
                let (token, is_established) = context.step(challenge)?;
                if is_established {
                    *stage = Stage::Negotiating;
                }
                Ok(Step::Send(token))
            }
            Stage::Negotiating if context.unwrap(challenge)?.first().is_some_and(|layers| layers & 1 != 0) => {
                context.wrap(&NO_SECURITY_LAYER).map(Step::SendLast)
            }
            Stage::Negotiating => {
                Err("the broker insists on a Kerberos security layer, which Kafka does not use".into())
            }
        }
    }
}
