//! librdkafka's producer, with the poller's credentials.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use openssl::x509::X509;
use rdkafka::client::OAuthToken;
use rdkafka::error::KafkaError;
use rdkafka::producer::FutureProducer;
use rdkafka::{ClientConfig, ClientContext};

use crate::config::{ClusterSettings, SaslSettings, TlsLimits, TlsSettings, Verify};
use crate::model::Time;
use crate::sasl::Login;
use crate::tls::{self, Credentials};

/// librdkafka asks again at 80% of this, and the shared cache decides whether that takes a new token.
const TOKEN_MILLIS: i64 = 5_000;

pub type Settings = BTreeMap<&'static str, String>;
pub type Producer = FutureProducer<Context>;

pub struct Context {
    login: Option<Arc<Login>>,
    host: String,
    /// A write that fails says only that it timed out.
    last_error: Arc<Mutex<String>>,
}

impl ClientContext for Context {
    const ENABLE_REFRESH_OAUTH_TOKEN: bool = true;

    fn error(&self, _: KafkaError, reason: &str) {
        reason.clone_into(&mut self.last_error.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn generate_oauth_token(&self, _: Option<&str>) -> Result<OAuthToken, Box<dyn std::error::Error>> {
        let Some(Login::Bearer(tokens)) = self.login.as_deref() else { return Err("no token is configured".into()) };
        Ok(OAuthToken {
            token: tokens.get(&self.host)?,
            principal_name: "lagwatch".into(),
            lifetime_ms: Time::now().0 + TOKEN_MILLIS,
        })
    }
}

/// Reads the credentials as they are now. Absent for what this librdkafka cannot do: Kerberos, which would make every
/// build need Cyrus SASL, OAuth extensions, another server name, and limits on the handshake.
pub fn settings(cluster: &ClusterSettings) -> Result<Option<Settings>, String> {
    let (tls, sasl) = (&cluster.security.tls, &cluster.security.sasl);
    let protocol =
        [["plaintext", "ssl"], ["sasl_plaintext", "sasl_ssl"]][usize::from(sasl.is_some())][usize::from(tls.is_some())];
    let fixed = [
        ("client.id", "lagwatch-canary"),
        ("security.protocol", protocol),
        ("acks", "all"),
        ("linger.ms", "0"),
        ("socket.nagle.disable", "true"),
        ("allow.auto.create.topics", "false"),
        ("enable.metrics.push", "false"),
    ];
    let mut settings: Settings = fixed.map(|(key, value)| (key, value.to_owned())).into();
    settings
        .insert("bootstrap.servers", cluster.bootstrap.iter().map(ToString::to_string).collect::<Vec<_>>().join(","));
    settings.insert("message.timeout.ms", cluster.poll.request_timeout.as_millis().min(600_000).to_string());
    match sasl {
        Some(SaslSettings::Kerberos(_)) => return Ok(None),
        Some(SaslSettings::Bearer { extensions, .. }) if !extensions.is_empty() => return Ok(None),
        Some(SaslSettings::Password { username, password, .. }) => {
            settings.extend([("sasl.username", username.clone()), ("sasl.password", password.text()?)]);
        }
        _ => {}
    }
    settings.extend(sasl.as_ref().map(|sasl| ("sasl.mechanism", sasl.mechanism().name().to_owned())));
    match tls {
        Some(tls) if tls.server_name.is_some() || tls.limits != TlsLimits::default() => return Ok(None),
        Some(tls) => add_tls(tls, &mut settings)?,
        None => {}
    }
    Ok(Some(settings))
}

fn add_tls(tls: &TlsSettings, settings: &mut Settings) -> Result<(), String> {
    let text =
        |pem: Result<Vec<u8>, _>| pem.map(|pem| String::from_utf8_lossy(&pem).into_owned()).map_err(tls::explain);
    let chain = |certificates: &[X509]| {
        certificates.iter().map(|certificate| text(certificate.to_pem())).collect::<Result<String, _>>()
    };
    settings.insert("enable.ssl.certificate.verification", (tls.verify != Verify::Nothing).to_string());
    settings.insert(
        "ssl.endpoint.identification.algorithm",
        if tls.verify == Verify::Everything { "https" } else { "none" }.into(),
    );
    if let Some(store) = &tls.trust {
        settings.insert("ssl.ca.pem", chain(&tls::certificates(store)?)?);
    }
    if let Some(identity) = &tls.identity {
        let own = Credentials::read(identity)?;
        settings.extend([
            ("ssl.certificate.pem", chain(&own.chain)?),
            ("ssl.key.pem", text(own.key.private_key_to_pem_pkcs8())?),
        ]);
    }
    Ok(())
}

pub fn start(
    settings: &Settings,
    login: Option<Arc<Login>>,
    host: String,
    last_error: Arc<Mutex<String>>,
) -> Result<Producer, String> {
    let config = ClientConfig::from_iter(settings.iter().map(|(key, value)| (key.to_string(), value.clone())));
    config.create_with_context(Context { login, host, last_error }).map_err(|error| match error {
        // It would quote the value.
        KafkaError::ClientConfig(_, _, key, _) => format!("librdkafka refuses the value of {key}"),
        other => other.to_string(),
    })
}
