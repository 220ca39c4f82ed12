//! A Kafka client's settings, under the names of the Java client or of librdkafka, turned into ours.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::addresses::Bootstrap;
use super::jaas;
use super::properties::Properties;
use super::sasl::{Mechanism, SaslKeys};
use super::settings::Security;
use super::tls::{TlsKeys, TlsLimits, TlsVersion};

/// Keys, or prefixes of keys, for tuning that does not apply to lagwatch. None changes who is trusted.
const HARMLESS: [&str; 16] = [
    "ssl.keystore.type",
    "ssl.truststore.type",
    "ssl.keymanager.algorithm",
    "ssl.trustmanager.algorithm",
    "ssl.secure.random.implementation",
    "ssl.protocol",
    "ssl.client.auth",
    "sasl.login.refresh.",
    "sasl.login.retry.",
    "sasl.login.connect.timeout.ms",
    "sasl.login.read.timeout.ms",
    "sasl.kerberos.ticket.renew.",
    "sasl.kerberos.min.time.before.relogin",
    "sasl.kerberos.kinit.cmd",
    "sasl.oauthbearer.scope.claim.name",
    "sasl.oauthbearer.sub.claim.name",
];
const HARMLESS_JAAS: [&str; 10] = [
    "useKeyTab",
    "useTicketCache",
    "storeKey",
    "doNotPrompt",
    "renewTGT",
    "renewTicket",
    "refreshKrb5Config",
    "client",
    "debug",
    "awsDebugCreds",
];
/// The callback handlers whose work lagwatch does itself.
const OAUTH_HANDLERS: [&str; 2] = ["OAuthBearerLoginCallbackHandler", "JaasClientOauthLoginCallbackHandler"];
const AWS_HANDLERS: [&str; 2] = ["IAMClientCallbackHandler", "IAMOAuthBearerLoginCallbackHandler"];

pub struct ClientProperties {
    pub bootstrap: Option<Bootstrap>,
    pub security: Security,
}

impl ClientProperties {
    /// As with Kafka's tools, a relative path in the file starts at the working folder.
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut properties = Properties::read(path)?;
        let protocol = properties.take(&["security.protocol"])?;
        if protocol.is_none()
            && let Some(key) = properties.rest().find(|key| key.starts_with("ssl.") || key.starts_with("sasl."))
        {
            return Err(format!("{key} is set and security.protocol is not, so it would be ignored; set that too"));
        }
        let protocol = protocol.unwrap_or("PLAINTEXT".into());
        let (has_sasl, has_tls) = match protocol.to_uppercase().as_str() {
            "PLAINTEXT" => (false, false),
            "SSL" => (false, true),
            "SASL_PLAINTEXT" => (true, false),
            "SASL_SSL" => (true, true),
            _ => {
                return Err(format!(
                    "security.protocol must be PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL, not {protocol:?}"
                ));
            }
        };
        let here = Path::new("");
        let security = Security {
            tls: if has_tls { tls_keys(&mut properties)?.resolve(here)? } else { None },
            sasl: if has_sasl { Some(sasl_keys(&mut properties)?.resolve(here)?) } else { None },
        };
        let bootstrap = properties.take(&["bootstrap.servers", "metadata.broker.list"])?;

        let is_in_force = |key: &str| match key.trim_start_matches("enable.").split('.').next() {
            Some("ssl") => has_tls,
            Some("sasl" | "https") => has_sasl,
            section => section == Some("security"),
        };
        let is_harmless = |key: &str| HARMLESS.iter().any(|harmless| key.starts_with(harmless));
        if let Some(key) = properties.rest().find(|key| is_in_force(key) && !is_harmless(key)) {
            return Err(format!("the security setting {key} is not supported"));
        }
        Ok(Self { bootstrap: bootstrap.map(|list| list.parse()).transpose()?, security })
    }
}

fn tls_keys(properties: &mut Properties) -> Result<TlsKeys, String> {
    const HOST_CHECK: &str = "ssl.endpoint.identification.algorithm";
    // Java turns the check off with an empty value, and librdkafka with `none`.
    let verify_hostname = match (properties.has(HOST_CHECK), properties.take(&[HOST_CHECK])?) {
        (false, _) => true,
        (true, None) => false,
        (true, Some(value)) => one_of(HOST_CHECK, &value, &[("https", true), ("none", false), ("\"\"", false)])?,
    };
    const CHAIN_CHECK: &str = "enable.ssl.certificate.verification";
    let verify =
        properties.take(&[CHAIN_CHECK])?.map(|value| one_of(CHAIN_CHECK, &value, &[("true", true), ("false", false)]));
    let limits = tls_limits(properties)?;
    let mut take = |keys: &[&str]| properties.take(keys);
    Ok(TlsKeys {
        ca: take(&["ssl.truststore.certificates", "ssl.ca.pem"])?.map(rewrap),
        // With `probe`, librdkafka looks for the system's authorities.
        ca_file: take(&["ssl.truststore.location", "ssl.ca.location"])?
            .filter(|path| path != "probe")
            .map(PathBuf::from),
        ca_password: take(&["ssl.truststore.password"])?,
        cert: take(&["ssl.keystore.certificate.chain", "ssl.certificate.pem"])?.map(rewrap),
        cert_file: take(&["ssl.keystore.location", "ssl.certificate.location"])?.map(PathBuf::from),
        cert_password: take(&["ssl.keystore.password"])?,
        key: take(&["ssl.keystore.key", "ssl.key.pem"])?.map(rewrap),
        key_file: take(&["ssl.key.location"])?.map(PathBuf::from),
        key_password: take(&["ssl.key.password"])?,
        verify_hostname: Some(verify_hostname),
        insecure_skip_verify: verify.transpose()? == Some(false),
        limits,
        ..TlsKeys::default()
    })
}

fn tls_limits(properties: &mut Properties) -> Result<TlsLimits, String> {
    use TlsVersion::*;
    const VERSIONS: &str = "ssl.enabled.protocols";
    let names = [("TLSv1", V1_0), ("TLSv1.1", V1_1), ("TLSv1.2", V1_2), ("TLSv1.3", V1_3)];
    let versions = list(properties.take(&[VERSIONS])?).into_iter().map(|name| one_of(VERSIONS, &name, &names));
    let versions: Vec<_> = versions.collect::<Result<_, _>>()?;
    Ok(TlsLimits {
        min_version: versions.iter().copied().min(),
        max_version: versions.iter().copied().max(),
        cipher_suites: list(properties.take(&["ssl.cipher.suites"])?),
        curves: list(properties.take(&["ssl.curves.list"])?),
    })
}

fn sasl_keys(properties: &mut Properties) -> Result<SaslKeys, String> {
    let mut take = |keys: &[&str]| properties.take(keys);
    let extensions = take(&["sasl.oauthbearer.extensions"])?.unwrap_or_default();
    let extensions = extensions.split(',').filter_map(|pair| pair.trim().split_once('='));
    let mut keys = SaslKeys {
        mechanism: Some(
            take(&["sasl.mechanism", "sasl.mechanisms"])?.map_or(Ok(Mechanism::Gssapi), |name| name.parse())?,
        ),
        username: take(&["sasl.username"])?,
        password: take(&["sasl.password"])?,
        token_url: take(&["sasl.oauthbearer.token.endpoint.url"])?,
        token_ca_file: take(&["https.ca.location"])?.map(PathBuf::from),
        client_id: take(&["sasl.oauthbearer.client.credentials.client.id", "sasl.oauthbearer.client.id"])?,
        client_secret: take(&["sasl.oauthbearer.client.credentials.client.secret", "sasl.oauthbearer.client.secret"])?,
        scopes: Vec::from_iter(take(&["sasl.oauthbearer.scope"])?),
        extensions: extensions.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        service_name: take(&["sasl.kerberos.service.name"])?,
        principal: take(&["sasl.kerberos.principal"])?,
        keytab: take(&["sasl.kerberos.keytab"])?.map(PathBuf::from),
        ..SaslKeys::default()
    };
    take(&["sasl.oauthbearer.method"])?;
    for setting in ["sasl.login.callback.handler.class", "sasl.client.callback.handler.class"] {
        match take(&[setting])?.as_deref().and_then(|class| class.rsplit('.').next()) {
            Some(class) if AWS_HANDLERS.contains(&class) => keys.mechanism = Some(Mechanism::AwsMskIam),
            Some(class) if !OAUTH_HANDLERS.contains(&class) => {
                return Err(format!("{setting}: {class} is not supported"));
            }
            _ => {}
        }
    }
    if let Some(text) = take(&["sasl.jaas.config"])? {
        apply_jaas(&text, &mut keys)?;
    }
    if let Some(url) = keys.token_url.take_if(|url| url.starts_with("file:")) {
        keys.token_file = Some(url.trim_start_matches("file:").trim_start_matches("//").into());
    }
    Ok(keys)
}

fn apply_jaas(text: &str, keys: &mut SaslKeys) -> Result<(), String> {
    let login = jaas::parse(text)?;
    let modules: &[_] = match keys.mechanism {
        // Kafka takes either for both.
        Some(Mechanism::Plain | Mechanism::ScramSha256 | Mechanism::ScramSha512) => {
            &["PlainLoginModule", "ScramLoginModule"]
        }
        Some(Mechanism::OauthBearer) => &["OAuthBearerLoginModule"],
        Some(Mechanism::AwsMskIam) => &["IAMLoginModule", "OAuthBearerLoginModule"],
        Some(Mechanism::Gssapi) | None => &["Krb5LoginModule"],
    };
    if !modules.contains(&login.module.as_str()) {
        return Err(format!("sasl.jaas.config: with this sasl.mechanism, the module must be {}", modules.join(" or ")));
    }
    for (option, value) in login.options {
        match option.as_str() {
            "username" => keys.username = Some(value),
            "password" => keys.password = Some(value),
            "clientId" | "oauth.client.id" => keys.client_id = Some(value),
            "clientSecret" | "oauth.client.secret" => keys.client_secret = Some(value),
            "scope" | "oauth.scope" => keys.scopes = vec![value],
            "oauth.token.endpoint.uri" => keys.token_url = Some(value),
            "oauth.access.token" => keys.token = Some(value),
            "oauth.access.token.location" => keys.token_file = Some(value.into()),
            "serviceName" => keys.service_name = Some(value),
            "principal" => keys.principal = Some(value),
            "keyTab" => keys.keytab = Some(value.into()),
            "ticketCache" => keys.ticket_cache = Some(value),
            "awsProfileName" => keys.profile = Some(value),
            "awsRoleArn" => keys.role_arn = Some(value),
            name if HARMLESS_JAAS.contains(&name) => {}
            name => match name.strip_prefix("extension_") {
                Some(extension) => drop(keys.extensions.insert(extension.to_owned(), value)),
                // It may be the rest of a password.
                None if !text.contains(&format!(" {name}")) => {
                    return Err("sasl.jaas.config: unknown text follows a value; write a quote in it as \\\\\"".into());
                }
                None => return Err(format!("sasl.jaas.config: the option {name} is not supported")),
            },
        }
    }
    Ok(())
}

fn list(value: Option<String>) -> Vec<String> {
    let items = value.iter().flat_map(|value| value.split([',', ':']));
    items.map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

fn one_of<T: Copy>(key: &str, value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    found.map(|&(_, choice)| choice).ok_or_else(|| format!("{key} cannot be {value:?}"))
}

/// A properties file joins continued lines, and OpenSSL needs the breaks back.
fn rewrap(pem: String) -> String {
    static BLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s*(-----BEGIN [^-]+-----)([^-]+)(-----END [^-]+-----)").expect("a valid regex"));
    let block = |found: &Captures<'_>| {
        format!("{}\n{}\n{}\n", &found[1], found[2].split_whitespace().collect::<String>(), &found[3])
    };
    BLOCK.replace_all(&pem, block).into_owned()
}
