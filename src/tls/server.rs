//! The server's side of a handshake, for lagwatch's own port.

use std::net::IpAddr;
use std::pin::Pin;

use openssl::ssl::{Ssl, SslAcceptor, SslMethod, SslVerifyMode};
use openssl::x509::GeneralNameRef;
use tokio::net::TcpStream;
use tokio_openssl::SslStream;

use super::{Credentials, explain, limits, stores};
use crate::config::{ClientAuth, ServerTls};

pub struct Acceptor {
    acceptor: SslAcceptor,
    allowed_sans: Vec<String>,
}

impl Acceptor {
    pub fn new(settings: &ServerTls) -> Result<Self, String> {
        let mut builder = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls_server()).map_err(explain)?;
        limits::apply(&settings.limits, &mut builder)?;
        Credentials::read(&settings.identity)?.present(&mut builder)?;
        if let Some(store) = &settings.client_trust {
            builder.set_verify_cert_store(stores::trusted(store)?).map_err(explain)?;
        }
        // Without it, a client with a certificate cannot resume a session.
        builder.set_session_id_context(b"lagwatch").map_err(explain)?;
        let (optional, required) = (SslVerifyMode::PEER, SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
        match settings.client_auth {
            ClientAuth::NoClientCert => {}
            ClientAuth::RequestClientCert => builder.set_verify_callback(optional, |_, _| true),
            ClientAuth::RequireAnyClientCert => builder.set_verify_callback(required, |_, _| true),
            ClientAuth::VerifyClientCertIfGiven => builder.set_verify(optional),
            ClientAuth::RequireAndVerifyClientCert => builder.set_verify(required),
        }
        Ok(Self { acceptor: builder.build(), allowed_sans: settings.allowed_sans.clone() })
    }

    pub async fn accept(&self, stream: TcpStream) -> Result<SslStream<TcpStream>, String> {
        let mut stream =
            Ssl::new(self.acceptor.context()).and_then(|ssl| SslStream::new(ssl, stream)).map_err(explain)?;
        Pin::new(&mut stream).accept().await.map_err(|error| error.to_string())?;
        let names = stream.ssl().peer_certificate().and_then(|certificate| certificate.subject_alt_names());
        let is_allowed = names.iter().flatten().filter_map(text_of).any(|name| self.allowed_sans.contains(&name));
        if is_allowed || self.allowed_sans.is_empty() {
            Ok(stream)
        } else {
            Err("no name in its certificate is allowed".into())
        }
    }
}

fn text_of(name: &GeneralNameRef) -> Option<String> {
    let address = |bytes: &[u8]| {
        <[u8; 4]>::try_from(bytes).map(IpAddr::from).or(<[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
    };
    let text = name.dnsname().or(name.email()).or(name.uri()).map(str::to_owned);
    text.or_else(|| Some(address(name.ipaddress()?)?.to_string()))
}
