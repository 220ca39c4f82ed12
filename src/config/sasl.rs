//! How to log in to a cluster.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;

use super::secret::Secret;
use super::text::deserialize_from_str;

#[derive(Clone, Debug, PartialEq)]
pub enum SaslSettings {
    Password { mechanism: Mechanism, username: String, password: Secret },
    Bearer { source: TokenSource, extensions: BTreeMap<String, String> },
    Kerberos(KerberosSettings),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenSource {
    Given(Secret),
    Endpoint(TokenEndpoint),
    Aws(AwsSettings),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TokenEndpoint {
    pub url: String,
    pub client_id: String,
    pub client_secret: Secret,
    pub scopes: Vec<String>,
    pub ca: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AwsSettings {
    /// Without it, the broker's host name or `AWS_REGION` gives it.
    pub region: Option<String>,
    pub profile: Option<String>,
    pub role_arn: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KerberosSettings {
    pub service_name: String,
    pub principal: Option<String>,
    pub keytab: Option<PathBuf>,
    pub password: Option<Secret>,
    pub ticket_cache: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mechanism {
    Plain,
    ScramSha256,
    ScramSha512,
    OauthBearer,
    Gssapi,
    AwsMskIam,
}

impl Mechanism {
    /// On the wire. MSK takes its signed requests as bearer tokens.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "PLAIN",
            Self::ScramSha256 => "SCRAM-SHA-256",
            Self::ScramSha512 => "SCRAM-SHA-512",
            Self::OauthBearer | Self::AwsMskIam => "OAUTHBEARER",
            Self::Gssapi => "GSSAPI",
        }
    }
}

impl FromStr for Mechanism {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.trim().to_lowercase().replace(['-', '_'], "").as_str() {
            "plain" => Self::Plain,
            "scramsha256" => Self::ScramSha256,
            "scramsha512" => Self::ScramSha512,
            "oauthbearer" => Self::OauthBearer,
            "gssapi" | "kerberos" => Self::Gssapi,
            "awsmskiam" | "awsiam" => Self::AwsMskIam,
            _ => {
                let choices = "PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER, GSSAPI or AWS_MSK_IAM";
                return Err(format!("the SASL mechanism must be {choices}, not {text:?}"));
            }
        })
    }
}
deserialize_from_str!(Mechanism);

impl SaslSettings {
    pub fn mechanism(&self) -> Mechanism {
        match self {
            Self::Password { mechanism, .. } => *mechanism,
            Self::Bearer { source: TokenSource::Aws(_), .. } => Mechanism::AwsMskIam,
            Self::Bearer { .. } => Mechanism::OauthBearer,
            Self::Kerberos(_) => Mechanism::Gssapi,
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SaslKeys {
    pub mechanism: Option<Mechanism>,
    pub username: Option<String>,
    pub password: Option<String>,
    pub password_file: Option<PathBuf>,
    pub password_env: Option<String>,
    pub token: Option<String>,
    pub token_file: Option<PathBuf>,
    pub token_env: Option<String>,
    pub token_url: Option<String>,
    pub token_ca_file: Option<PathBuf>,
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub client_secret_file: Option<PathBuf>,
    pub client_secret_env: Option<String>,
    pub scopes: Vec<String>,
    pub extensions: BTreeMap<String, String>,
    pub service_name: Option<String>,
    pub principal: Option<String>,
    pub keytab: Option<PathBuf>,
    pub ticket_cache: Option<String>,
    pub region: Option<String>,
    pub profile: Option<String>,
    pub role_arn: Option<String>,
}

impl SaslKeys {
    pub fn resolve(&self, folder: &Path) -> Result<SaslSettings, String> {
        let mechanism = self.mechanism.ok_or("`sasl` needs a `mechanism`")?;
        let password = Secret::one_of("password", (&self.password, &self.password_file, &self.password_env), folder)?;
        let bearer = |source| SaslSettings::Bearer { source, extensions: self.extensions.clone() };
        Ok(match mechanism {
            Mechanism::Plain | Mechanism::ScramSha256 | Mechanism::ScramSha512 => {
                let missing = || format!("{} needs a user name and a password", mechanism.name());
                let (username, password) = self.username.clone().zip(password).ok_or_else(missing)?;
                SaslSettings::Password { mechanism, username, password }
            }
            Mechanism::OauthBearer => bearer(self.token_source(folder)?),
            Mechanism::AwsMskIam if self.profile.is_some() && self.role_arn.is_some() => {
                return Err("give an AWS profile or a role, not both; a profile can name a role itself".into());
            }
            Mechanism::AwsMskIam => {
                let (region, profile, role_arn) = (self.region.clone(), self.profile.clone(), self.role_arn.clone());
                bearer(TokenSource::Aws(AwsSettings { region, profile, role_arn }))
            }
            Mechanism::Gssapi => SaslSettings::Kerberos(KerberosSettings {
                service_name: self.service_name.clone().unwrap_or("kafka".into()),
                principal: self.principal.clone(),
                keytab: self.keytab.as_ref().map(|path| folder.join(path)),
                password,
                ticket_cache: self.ticket_cache.clone(),
            }),
        })
    }

    fn token_source(&self, folder: &Path) -> Result<TokenSource, String> {
        let token = Secret::one_of("token", (&self.token, &self.token_file, &self.token_env), folder)?;
        let url = match (token, &self.token_url) {
            (Some(token), None) => return Ok(TokenSource::Given(token)),
            (None, Some(url)) => url.trim().to_owned(),
            _ => return Err("OAUTHBEARER needs either a token URL, or a token or its file".into()),
        };
        // It is shown in messages, so it is not quoted back here.
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
        if rest.is_none_or(|rest| rest.split('/').next().is_some_and(|host| host.contains('@'))) {
            return Err("the token URL must start with https:// or http://, and hold no user or password".into());
        }
        let keys = (&self.client_secret, &self.client_secret_file, &self.client_secret_env);
        let client = self.client_id.clone().zip(Secret::one_of("client_secret", keys, folder)?);
        let (client_id, client_secret) = client.ok_or("a token URL needs a client id and a client secret")?;
        let ca = self.token_ca_file.as_ref().map(|path| Secret::File(folder.join(path)));
        Ok(TokenSource::Endpoint(TokenEndpoint { url, client_id, client_secret, scopes: self.scopes.clone(), ca }))
    }
}
