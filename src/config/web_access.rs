//! The file of `--web.config.file`, in the format of Prometheus's exporter toolkit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::duration::Period;
use super::error::Error;
use super::file::parse_yaml;
use super::secret::{Secret, read_bounded};
use super::section::Override;
use super::tls::{Identity, Store, TlsLimits, TlsVersion};

#[derive(Default)]
pub struct WebAccess {
    pub tls: Option<ServerTls>,
    pub headers: BTreeMap<String, String>,
    /// Each user's bcrypt hash.
    pub users: BTreeMap<String, String>,
    /// The time in which one more request is allowed, and how many can be saved up.
    pub rate_limit: Option<(Duration, u32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerTls {
    pub identity: Identity,
    pub client_auth: ClientAuth,
    pub client_trust: Option<Store>,
    pub allowed_sans: Vec<String>,
    pub limits: TlsLimits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum ClientAuth {
    #[default]
    NoClientCert,
    RequestClientCert,
    #[serde(alias = "RequireClientCert")]
    RequireAnyClientCert,
    VerifyClientCertIfGiven,
    RequireAndVerifyClientCert,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    tls_server_config: Option<TlsKeys>,
    http_server_config: Option<HttpKeys>,
    basic_auth_users: Option<BTreeMap<String, String>>,
    rate_limit: Option<RateKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TlsKeys {
    cert: Option<String>,
    cert_file: Option<PathBuf>,
    key: Option<String>,
    key_file: Option<PathBuf>,
    client_ca: Option<String>,
    client_ca_file: Option<PathBuf>,
    client_auth_type: ClientAuth,
    client_allowed_sans: Vec<String>,
    min_version: Option<TlsVersion>,
    max_version: Option<TlsVersion>,
    cipher_suites: Vec<String>,
    curve_preferences: Vec<String>,
    /// The toolkit ignores it too.
    #[serde(rename = "prefer_server_cipher_suites")]
    _prefer_own_suites: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct HttpKeys {
    /// Only HTTP/1.1 is offered, which every client can fall back to.
    #[serde(rename = "http2")]
    _http2: bool,
    headers: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RateKeys {
    interval: Period,
    burst: u32,
}

impl WebAccess {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            let keys: Keys = parse_yaml(&read_bounded(path).map_err(Error::new)?)?.unwrap_or_default();
            let folder = path.parent().unwrap_or(path);
            let rate_limit = keys.rate_limit.map(|RateKeys { interval, burst }| {
                let mut period = Duration::ZERO;
                interval.apply(&mut period);
                (period, burst.max(1))
            });
            Ok(Self {
                tls: keys.tls_server_config.map(|tls| tls.resolve(folder)).transpose().map_err(Error::new)?,
                headers: keys.http_server_config.unwrap_or_default().headers,
                users: keys.basic_auth_users.unwrap_or_default(),
                rate_limit,
            })
        };
        read().map_err(|error: Error| error.in_file(path))
    }
}

impl TlsKeys {
    fn resolve(self, folder: &Path) -> Result<ServerTls, String> {
        use ClientAuth::{RequireAndVerifyClientCert, VerifyClientCertIfGiven};
        let secret = |name, text, file| Secret::one_of(name, (text, file, &None), folder);
        let store = |contents| Store { contents, password: None };
        let own = secret("cert", &self.cert, &self.cert_file)?.zip(secret("key", &self.key, &self.key_file)?);
        let (cert, key) = own.ok_or("tls_server_config needs `cert_file` and `key_file`")?;
        let client_trust = secret("client_ca", &self.client_ca, &self.client_ca_file)?.map(store);
        let verifies = matches!(self.client_auth_type, VerifyClientCertIfGiven | RequireAndVerifyClientCert);
        if verifies != client_trust.is_some() || (!verifies && !self.client_allowed_sans.is_empty()) {
            return Err("`client_ca_file` and `client_allowed_sans` need a `client_auth_type` that verifies, such as \
                        RequireAndVerifyClientCert, and that needs `client_ca_file`"
                .into());
        }
        Ok(ServerTls {
            identity: Identity { store: store(cert), key: Some(key), key_password: None },
            client_auth: self.client_auth_type,
            client_trust,
            allowed_sans: self.client_allowed_sans,
            limits: TlsLimits {
                min_version: self.min_version.or(Some(TlsVersion::V1_2)),
                max_version: self.max_version,
                cipher_suites: self.cipher_suites,
                curves: self.curve_preferences.iter().map(|curve| curve.replace("CurveP", "P-")).collect(),
            },
        })
    }
}
