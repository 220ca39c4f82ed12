//! One broker under StandardAuthorizer, with a listener of every kind and a few broken ones.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Issuer, Kdc, STORE_PASSWORD, certificates};
use crate::process::Scratch;
use crate::proxy::Proxy;
use crate::{Kafka, Spec, ports};

/// Of every user, with characters that JAAS, SCRAM and properties files each treat specially.
pub const PASSWORD: &str = "p=a,s;s hunter2";
/// For PLAIN. `watch` has every right and every mechanism, and the others have none until they are granted.
pub const USERS: [&str; 8] =
    ["watch", "canary", "all", "no_topics", "no_groups", "no_cluster", "no_configs", "no_read"];

/// Each name, its protocol, and the broker's certificate there.
const LISTENERS: [(&str, &str, &str); 10] = [
    ("plaintext", "PLAINTEXT", ""),
    ("tls", "SSL", "broker.both.pem"),
    ("mutual", "SSL", "broker.both.pem"),
    ("login", "SASL_PLAINTEXT", ""),
    ("tls_login", "SASL_SSL", "broker.both.pem"),
    ("docs", "SSL", "docs.jks"),
    ("expired", "SSL", "expired.both.pem"),
    ("misnamed", "SSL", "misnamed.both.pem"),
    // It advertises a port on which nothing listens.
    ("astray", "PLAINTEXT", ""),
    ("proxied_login", "SASL_PLAINTEXT", ""),
];

pub struct Secured {
    pub kafka: Kafka,
    pub kdc: Kdc,
    pub issuer: Issuer,
    /// In front of `proxied_login`.
    pub proxy: Proxy,
    pub certificates: Scratch,
    addresses: BTreeMap<&'static str, String>,
}

impl Secured {
    /// A login lasts four seconds, so that any test sees it renewed. Tokens need the scope `kafka`.
    pub fn start() -> Result<Self> {
        let (certificates, kdc) = (certificates(true)?, Kdc::start()?);
        let ports: BTreeMap<_, _> =
            LISTENERS.iter().map(|&(name, ..)| Ok((name, ports::claim()?))).collect::<Result<_>>()?;
        let (proxy, unused) = (Proxy::start(ports["proxied_login"])?, ports::claim()?);
        let address = |name| match name {
            "docs" => format!("localhost:{}", ports[name]),
            "proxied_login" => format!("127.0.0.1:{}", proxy.port),
            _ => format!("127.0.0.1:{}", ports[name]),
        };
        let advertised = |name| if name == "astray" { format!("127.0.0.1:{unused}") } else { address(name) };
        let list = |entry: &dyn Fn(&'static str, &str) -> String| {
            LISTENERS.map(|(name, protocol, _)| entry(name, protocol)).join(",")
        };
        let file = |name: &str| certificates.path().join(name).display().to_string();

        let mut spec = (Spec::default().brokers(1).port_of_first_broker(ports["plaintext"]))
            .java_property("java.security.krb5.conf", kdc.file("krb5.conf"))
            .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .set("super.users", "User:ANONYMOUS;User:watch;User:CN=client;User:CN=renewed;User:CN=localhost")
            .set_on(1, "num.network.threads", 1)
            .set_on(1, "listeners", list(&|name, _| format!("{name}://127.0.0.1:{}", ports[name])))
            .set_on(1, "advertised.listeners", list(&|name, _| format!("{name}://{}", advertised(name))))
            .set_on(
                1,
                "listener.security.protocol.map",
                list(&|name, protocol| format!("{name}:{protocol}")) + ",CONTROLLER:PLAINTEXT",
            )
            .set_on(1, "listener.name.mutual.ssl.client.auth", "required")
            .set_on(1, "listener.name.docs.ssl.client.auth", "required")
            .set_on(1, "ssl.truststore.location", file("ca.jks"))
            .set_on(1, "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER,GSSAPI")
            .set_on(1, "listener.name.proxied_login.sasl.enabled.mechanisms", "OAUTHBEARER")
            .set_on(1, "sasl.kerberos.service.name", "kafka")
            .set_on(1, "connections.max.reauth.ms", 4_000);
        for (name, protocol, certificate) in LISTENERS {
            let mut settings = Vec::new();
            if protocol.starts_with("SASL") {
                settings.extend(logins(&kdc));
            }
            match certificate {
                "" => {}
                "docs.jks" => settings.extend([
                    ("ssl.keystore.location", file(certificate)),
                    ("ssl.keystore.password", STORE_PASSWORD.into()),
                ]),
                _ => {
                    settings.extend([("ssl.keystore.location", file(certificate)), ("ssl.keystore.type", "PEM".into())])
                }
            }
            spec = settings
                .into_iter()
                .fold(spec, |spec, (key, value)| spec.set_on(1, &format!("listener.name.{name}.{key}"), value));
        }
        let kafka = Kafka::start(spec)?;
        for bits in [256, 512] {
            let login = format!("SCRAM-SHA-{bits}=[password=scram-hunter2]");
            kafka.tool("ConfigCommand", &["--alter", "--user", "watch", "--add-config", &login])?;
        }
        let addresses = ports.keys().map(|&name| (name, address(name))).collect();
        Ok(Self { kafka, kdc, issuer: Issuer::start()?, proxy, certificates, addresses })
    }

    pub fn address(&self, listener: &str) -> &str {
        &self.addresses[listener]
    }
}

fn logins(kdc: &Kdc) -> [(&'static str, String); 5] {
    let module =
        |name: &str, options: &str| format!("org.apache.kafka.common.security.{name}LoginModule required {options};");
    let users = USERS.map(|user| format!(r#"user_{user}="{PASSWORD}""#)).join(" ");
    [
        ("plain.sasl.jaas.config", module("plain.Plain", &users)),
        ("scram-sha-256.sasl.jaas.config", module("scram.Scram", "")),
        ("scram-sha-512.sasl.jaas.config", module("scram.Scram", "")),
        (
            "oauthbearer.sasl.jaas.config",
            module("oauthbearer.OAuthBearer", "unsecuredLoginStringClaim_sub=x unsecuredValidatorRequiredScope=kafka"),
        ),
        ("gssapi.sasl.jaas.config", kdc.broker_login()),
    ]
}
