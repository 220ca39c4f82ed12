//! TLS towards a cluster.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::secret::Secret;

/// Certificates, with or without a key, in PEM, PKCS12 or JKS.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub contents: Secret,
    pub password: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub store: Store,
    /// In PEM, if the store does not hold it.
    pub key: Option<Secret>,
    pub key_password: Option<Secret>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verify {
    Everything,
    AllButHostName,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum TlsVersion {
    #[serde(rename = "TLS10")]
    V1_0,
    #[serde(rename = "TLS11")]
    V1_1,
    #[serde(rename = "TLS12")]
    V1_2,
    #[serde(rename = "TLS13")]
    V1_3,
}

/// What a handshake may settle on. Empty lists leave OpenSSL's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TlsLimits {
    pub min_version: Option<TlsVersion>,
    pub max_version: Option<TlsVersion>,
    pub cipher_suites: Vec<String>,
    pub curves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TlsSettings {
    /// Without it, the system's authorities are trusted.
    pub trust: Option<Store>,
    pub identity: Option<Identity>,
    pub verify: Verify,
    pub server_name: Option<String>,
    pub limits: TlsLimits,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TlsKeys {
    pub enabled: Option<bool>,
    pub ca: Option<String>,
    pub ca_file: Option<PathBuf>,
    pub ca_password: Option<String>,
    pub ca_password_file: Option<PathBuf>,
    pub ca_password_env: Option<String>,
    pub cert: Option<String>,
    pub cert_file: Option<PathBuf>,
    pub cert_password: Option<String>,
    pub cert_password_file: Option<PathBuf>,
    pub cert_password_env: Option<String>,
    pub key: Option<String>,
    pub key_file: Option<PathBuf>,
    pub key_env: Option<String>,
    pub key_password: Option<String>,
    pub key_password_file: Option<PathBuf>,
    pub key_password_env: Option<String>,
    pub server_name: Option<String>,
    pub verify_hostname: Option<bool>,
    pub insecure_skip_verify: bool,
    #[serde(skip)]
    pub limits: TlsLimits,
}

impl TlsKeys {
    pub fn resolve(&self, folder: &Path) -> Result<Option<TlsSettings>, String> {
        if self.enabled == Some(false) {
            return Ok(None);
        }
        let secret = |name, keys| Secret::one_of(name, keys, folder);
        let store = |contents: Option<Secret>, password| contents.map(|contents| Store { contents, password });
        let trust = store(
            secret("ca", (&self.ca, &self.ca_file, &None))?,
            secret("ca_password", (&self.ca_password, &self.ca_password_file, &self.ca_password_env))?,
        );
        let own = store(
            secret("cert", (&self.cert, &self.cert_file, &None))?,
            secret("cert_password", (&self.cert_password, &self.cert_password_file, &self.cert_password_env))?,
        );
        let key = secret("key", (&self.key, &self.key_file, &self.key_env))?;
        let key_password =
            secret("key_password", (&self.key_password, &self.key_password_file, &self.key_password_env))?;
        if key.is_some() && own.is_none() {
            return Err("a private key is given without its certificate".into());
        }
        let verify = match (self.insecure_skip_verify, self.verify_hostname) {
            (true, _) => Verify::Nothing,
            (false, Some(false)) => Verify::AllButHostName,
            (false, _) => Verify::Everything,
        };
        let identity = own.map(|store| Identity { store, key, key_password });
        Ok(Some(TlsSettings {
            trust,
            identity,
            verify,
            server_name: self.server_name.clone(),
            limits: self.limits.clone(),
        }))
    }
}

impl Store {
    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        std::iter::once(&self.contents).chain(&self.password)
    }
}

impl Identity {
    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.store.secrets().chain(&self.key).chain(&self.key_password)
    }
}
