//! kafka_exporter's flags for TLS and SASL, as our settings.

use std::env;
use std::path::{Path, PathBuf};

use super::flags::Given;
use crate::config::{
    ClientAuth, Identity, SaslKeys, SaslSettings, Secret, Security, ServerTls, Store, TlsKeys, TlsLimits, TlsSettings,
    TlsVersion,
};

const PASSWORD_VARIABLE: &str = "SASL_USER_PASSWORD";
const TOKEN_URL_VARIABLE: &str = "SASL_OAUTHBEARER_TOKEN_URL";

/// Absent if neither is turned on.
pub fn for_kafka(given: &Given<'_>) -> Result<Option<Security>, String> {
    let tls = tls(given).map_err(|cause| format!("--tls.enabled: {cause}"))?;
    let sasl = given.is_on("sasl.enabled").then(|| sasl(given).map_err(|cause| format!("--sasl.enabled: {cause}")));
    Ok(Some(Security { tls, sasl: sasl.transpose()? }).filter(|security| *security != Security::default()))
}

fn tls(given: &Given<'_>) -> Result<Option<TlsSettings>, String> {
    let own = ["tls.cert-file", "tls.key-file"].map(|name| given.text::<PathBuf>(name));
    // Helm charts name both files whether or not their secret has them.
    let [cert_file, key_file] = if own.iter().flatten().any(|path| path.exists()) { own } else { [None, None] };
    let keys = TlsKeys {
        enabled: Some(given.is_on("tls.enabled")),
        ca_file: given.text("tls.ca-file"),
        cert_file,
        key_file,
        server_name: given.text("tls.server-name"),
        insecure_skip_verify: given.is_on("tls.insecure-skip-tls-verify"),
        ..TlsKeys::default()
    };
    keys.resolve(Path::new(""))
}

fn sasl(given: &Given<'_>) -> Result<SaslSettings, String> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let mechanism = given.text::<String>("sasl.mechanism").ok_or("it needs --sasl.mechanism")?.parse()?;
    let (username, token_file) = (given.text::<String>("sasl.username"), given.text("sasl.oauthbearer-token-file"));
    let password = given.text("sasl.password").or(variable(PASSWORD_VARIABLE));
    let has_keytab = given.text::<String>("sasl.kerberos-auth-type").is_some_and(|kind| kind == "keytabAuth");
    let realm = given.text::<String>("sasl.realm").map_or(String::new(), |realm| format!("@{realm}"));
    let scopes = given.text::<String>("sasl.oauthbearer-scopes").unwrap_or_default();
    let keys = SaslKeys {
        mechanism: Some(mechanism),
        principal: username.clone().map(|name| if name.contains('@') { name } else { name + &realm }),
        client_id: username.clone(),
        username,
        client_secret: password.clone(),
        password: password.filter(|_| !has_keytab),
        keytab: given.text("sasl.keytab-path").filter(|_| has_keytab),
        service_name: given.text("sasl.service-name"),
        token_url: given
            .text("sasl.oauthbearer-token-url")
            .or(variable(TOKEN_URL_VARIABLE))
            .filter(|_| token_file.is_none()),
        token_file,
        scopes: scopes.split(',').map(str::trim).filter(|scope| !scope.is_empty()).map(String::from).collect(),
        region: given.text("sasl.aws-region"),
        ..SaslKeys::default()
    };
    keys.resolve(Path::new(""))
}

pub fn for_web_server(given: &Given<'_>) -> Result<ServerTls, String> {
    let file =
        |name| given.text(name).map(Secret::File).ok_or_else(|| format!("--server.tls.enabled: it needs --{name}"));
    let store = |name| file(name).map(|contents| Store { contents, password: None });
    let is_mutual = given.is_on("server.tls.mutual-auth-enabled");
    Ok(ServerTls {
        identity: Identity {
            store: store("server.tls.cert-file")?,
            key: Some(file("server.tls.key-file")?),
            key_password: None,
        },
        client_auth: if is_mutual { ClientAuth::RequireAndVerifyClientCert } else { ClientAuth::NoClientCert },
        client_trust: is_mutual.then(|| store("server.tls.ca-file")).transpose()?,
        allowed_sans: Vec::new(),
        limits: TlsLimits { min_version: Some(TlsVersion::V1_2), ..TlsLimits::default() },
    })
}
