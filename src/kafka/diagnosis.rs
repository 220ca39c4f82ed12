//! Which step of connecting an error belongs to, and its likely fix. A broker seldom says why it hangs up.

use std::fmt;

use super::dialer::TLS_HANDSHAKE;
use super::{Dialer, Error};
use crate::model::Time;
use crate::sasl::Login;
use crate::tls::HandshakeError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Dns,
    Tcp,
    Tls,
    Sasl,
    Versions,
    Rights,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dns => "DNS",
            Self::Tcp => "TCP",
            Self::Tls => "TLS",
            Self::Sasl => "SASL",
            Self::Versions => "versions",
            Self::Rights => "rights",
        }
    }
}

/// Displays as the error and its fix.
pub struct Diagnosis<'a> {
    /// Absent for a failure on a connection that was working.
    pub stage: Option<Stage>,
    error: &'a Error,
    fix: String,
}

impl fmt::Display for Diagnosis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fix.is_empty() { self.error.fmt(f) } else { write!(f, "{}. {}", self.error, self.fix) }
    }
}

impl Dialer {
    /// `is_advertised` says that the address came from the cluster, and not from the user.
    pub fn diagnose<'a>(&self, error: &'a Error, is_advertised: bool) -> Diagnosis<'a> {
        const ADVERTISED: &str = "The cluster advertises this address: if the broker is up, correct its advertised.listeners, \
                                  or start from a listener that is meant for this network";
        const GREETING: &str = "ApiVersions";
        let client_certificate = self.advice_on_certificate();
        let (stage, fix) = match error {
            Error::Resolve(_) if is_advertised => (Stage::Dns, ADVERTISED),
            Error::Resolve(_) => (Stage::Dns, "Check the name, and this machine's DNS"),
            Error::Connect(_) | Error::ConnectTimeout { .. } if is_advertised => (Stage::Tcp, ADVERTISED),
            Error::Connect(_) => (Stage::Tcp, "Check the port, and that the broker is up"),
            Error::ConnectTimeout { .. } => (Stage::Tcp, "Check the address, and any firewall on the way"),

            Error::TlsListener => (Stage::Tls, "Turn TLS on: security.protocol=SSL or SASL_SSL, or the `tls` key"),
            Error::Tls(HandshakeError::WrongName(_)) => (
                Stage::Tls,
                "Connect by a name that is in it, or set tls.server_name. tls.verify_hostname turns the check off",
            ),
            Error::Tls(HandshakeError::Expired) => (Stage::Tls, "Renew it, or correct this machine's clock"),
            Error::Tls(HandshakeError::Untrusted(_)) => {
                (Stage::Tls, "Give its authority in tls.ca_file or ssl.truststore.location")
            }
            Error::Tls(HandshakeError::Other(reason))
                if reason.contains("certificate") || reason.contains("unknown ca") =>
            {
                (Stage::Tls, &*client_certificate)
            }
            Error::Tls(HandshakeError::Other(_)) => {
                (Stage::Tls, "Check that this is a TLS listener, with a version and a cipher suite in common")
            }
            Error::Tls(HandshakeError::Closed) => {
                (Stage::Tls, "The listener is probably plaintext: turn TLS off, or use its TLS port")
            }
            Error::Timeout { api: TLS_HANDSHAKE, .. } => {
                (Stage::Tls, "The broker may be frozen, or the listener plaintext")
            }
            // In TLS 1.3 a client certificate is refused only after the handshake seems done.
            Error::Closed { api: GREETING } | Error::Io { api: GREETING, .. } if self.tls.is_some() => {
                (Stage::Tls, &*client_certificate)
            }
            Error::Closed { api: GREETING } => {
                (Stage::Tls, "The listener may need TLS, or the broker be older than 0.10")
            }

            Error::Credentials(_) | Error::Rejected { .. } => (Stage::Sasl, self.advice_on_login()),
            Error::Mechanism { .. } => (Stage::Sasl, "Set the mechanism to one of those"),
            Error::NoSasl => (Stage::Sasl, "Remove the SASL settings, or use the SASL listener's port"),
            Error::Closed { api: "SaslHandshake" | "SaslAuthenticate" } => (Stage::Sasl, self.advice_on_login()),
            Error::Closed { api: "Metadata" } if self.login.is_none() => (
                Stage::Sasl,
                "The listener probably needs a login: security.protocol=SASL_PLAINTEXT or SASL_SSL, or the `sasl` key",
            ),

            Error::HttpListener | Error::FrameTooLarge { api: GREETING, .. } | Error::Decode { api: GREETING, .. } => {
                (Stage::Versions, "Check the port")
            }
            Error::Timeout { api: GREETING, .. } => {
                (Stage::Versions, "The broker may be frozen or overloaded, or this is not a Kafka listener")
            }
            Error::Unsupported { api: "Metadata", .. } => {
                (Stage::Versions, "This may be a controller's listener: use a broker's")
            }
            Error::Unsupported { .. } | Error::Negotiation(_) => (Stage::Versions, ""),
            _ => return Diagnosis { stage: None, error, fix: String::new() },
        };
        Diagnosis { stage: Some(stage), error, fix: fix.to_owned() }
    }

    fn advice_on_certificate(&self) -> String {
        match self.certificate_expiry() {
            None => {
                "The listener probably needs a client certificate: set tls.cert_file or ssl.keystore.location".into()
            }
            Some(expiry) if expiry < Time::wall() => {
                format!("The client certificate expired at {expiry}: renew it")
            }
            Some(_) => "The broker probably does not trust the client certificate's authority".into(),
        }
    }

    fn advice_on_login(&self) -> &'static str {
        match self.login.as_deref() {
            Some(Login::Bearer(_)) => "Check the client's credentials, and the token's scope, audience and expiry",
            Some(Login::Kerberos(_)) => "Check the keytab or ticket, the service name, KRB5_CONFIG and the clock",
            _ => "Check the user name and the password, and that the user has this mechanism",
        }
    }
}
