//! The client's side of a handshake.

use std::pin::Pin;

use openssl::ssl::{SslConnector, SslMethod, SslVerifyMode};
use openssl::x509::X509VerifyResult;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_openssl::SslStream;

use super::{Credentials, Rotating, explain, limits, stores};
use crate::config::{TlsSettings, Verify};
use crate::model::Time;

pub struct Connector {
    connector: SslConnector,
    verify: Verify,
    server_name: Option<String>,
    /// Of the client certificate, if there is one.
    pub expiry: Option<Time>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum HandshakeError {
    #[error("the broker's certificate is not valid for the name {0}")]
    WrongName(String),
    #[error("the broker's certificate has expired, or is not valid yet")]
    Expired,
    #[error("the broker's certificate is not trusted: {0}")]
    Untrusted(&'static str),
    #[error("the broker closed the connection during the TLS handshake")]
    Closed,
    #[error("the TLS handshake failed: {0}")]
    Other(String),
}

impl Connector {
    pub fn rotating(settings: TlsSettings) -> Result<Rotating<Self>, String> {
        Rotating::new(move || {
            let trust = settings.trust.iter().flat_map(|store| store.secrets());
            let sources =
                trust.chain(settings.identity.iter().flat_map(|identity| identity.secrets())).cloned().collect();
            Ok((Self::new(&settings)?, sources))
        })
    }

    fn new(settings: &TlsSettings) -> Result<Self, String> {
        let mut builder = SslConnector::builder(SslMethod::tls_client()).map_err(explain)?;
        limits::apply(&settings.limits, &mut builder)?;
        if let Some(store) = &settings.trust {
            builder.set_cert_store(stores::trusted(store)?);
        }
        if settings.verify == Verify::Nothing {
            builder.set_verify(SslVerifyMode::NONE);
        }
        let credentials = settings.identity.as_ref().map(Credentials::read).transpose()?;
        credentials.iter().try_for_each(|credentials| credentials.present(&mut builder))?;
        let expiry = credentials.and_then(|credentials| credentials.expiry());
        Ok(Self {
            connector: builder.build(),
            verify: settings.verify,
            server_name: settings.server_name.clone(),
            expiry,
        })
    }

    pub async fn connect<S>(&self, host: &str, stream: S) -> Result<SslStream<S>, HandshakeError>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        // A broker chooses its host name, and the bindings panic on a NUL.
        let name = self.server_name.as_deref().unwrap_or(host).replace('\0', "");
        let configured =
            self.connector.configure().map(|session| session.verify_hostname(self.verify == Verify::Everything));
        let stream = configured.and_then(|session| SslStream::new(session.into_ssl(&name)?, stream));
        let mut stream = stream.map_err(|errors| HandshakeError::Other(explain(errors)))?;
        let Err(error) = Pin::new(&mut stream).connect().await else { return Ok(stream) };

        let verdict = stream.ssl().verify_result();
        let reason = error.ssl_error().cloned().map(explain);
        Err(match (verdict.error_string(), reason) {
            (_, None) => HandshakeError::Closed,
            (_, Some(reason)) if reason.contains("unexpected eof") => HandshakeError::Closed,
            (_, Some(reason)) if verdict == X509VerifyResult::OK || self.verify == Verify::Nothing => {
                HandshakeError::Other(reason)
            }
            (text, _) if text.ends_with("mismatch") => HandshakeError::WrongName(name),
            ("certificate has expired" | "certificate is not yet valid", _) => HandshakeError::Expired,
            (text, _) => HandshakeError::Untrusted(text),
        })
    }
}
