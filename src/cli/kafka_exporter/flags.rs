//! The flags that kafka_exporter has and lagwatch otherwise has not.

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::config::{Pattern, check_label_syntax};
use crate::model::Labels;

const HEADING: &str = "Options of kafka_exporter";
const NO_EFFECT: &str = "Accepted, and has no effect";
const OWN_LABELS: [&str; 6] = ["topic", "partition", "consumergroup", "id", "address", "kafka_cluster"];

/// Each is `--NAME`, `--no-NAME` or `--NAME=false`.
const SWITCHES: [(&str, &str); 12] = [
    ("offset.show-all", "On by default. Off, a group with assignments shows only those partitions"),
    ("sasl.enabled", "Log in to Kafka"),
    ("tls.enabled", "Use TLS towards Kafka"),
    ("tls.insecure-skip-tls-verify", "Do not check the brokers' certificates"),
    ("server.tls.enabled", "Serve HTTPS"),
    ("server.tls.mutual-auth-enabled", "Demand a certificate of HTTPS clients"),
    ("use.consumelag.zookeeper", "Refused: offsets in ZooKeeper cannot be read"),
    ("concurrent.enable", NO_EFFECT),
    ("kafka.allow-auto-topic-creation", NO_EFFECT),
    ("log.enable-sarama", NO_EFFECT),
    ("sasl.disable-PA-FX-FAST", NO_EFFECT),
    ("sasl.handshake", NO_EFFECT),
];

const FILTERS: [(&str, &str); 4] = [
    ("topic.filter", "Only topics with a match anywhere in their name"),
    ("topic.exclude", "Not these topics"),
    ("group.filter", "Only groups with a match anywhere in their name"),
    ("group.exclude", "Not these groups"),
];

const TEXTS: [(&str, &str); 25] = [
    ("sasl.mechanism", "plain, scram-sha256, scram-sha512, gssapi, awsiam or oauthbearer"),
    ("sasl.username", "The user, the OAuth client id or the Kerberos name"),
    ("sasl.password", "The password or the OAuth client secret [env: SASL_USER_PASSWORD]"),
    ("sasl.aws-region", "For awsiam [env: AWS_REGION]"),
    ("sasl.oauthbearer-token-url", "Where to get a token [env: SASL_OAUTHBEARER_TOKEN_URL]"),
    ("sasl.oauthbearer-token-file", "A file with the token, in place of the URL"),
    ("sasl.oauthbearer-scopes", "Scopes, with commas between them"),
    ("sasl.service-name", "The brokers' Kerberos service"),
    ("sasl.realm", "The Kerberos realm"),
    ("sasl.kerberos-config-path", "The krb5.conf"),
    ("sasl.kerberos-auth-type", "keytabAuth for a keytab; anything else means a password"),
    ("sasl.keytab-path", "The keytab"),
    ("tls.server-name", "The name to expect in the brokers' certificates"),
    ("tls.ca-file", "The authority to trust, in place of the system's"),
    ("tls.cert-file", "The client certificate"),
    ("tls.key-file", "Its key"),
    ("server.tls.ca-file", "The authority of HTTPS clients"),
    ("server.tls.cert-file", "The certificate for HTTPS"),
    ("server.tls.key-file", "Its key"),
    ("group.metrics.timeout", NO_EFFECT),
    ("group.workers", NO_EFFECT),
    ("kafka.version", NO_EFFECT),
    ("refresh.metadata", NO_EFFECT),
    ("topic.workers", NO_EFFECT),
    ("zookeeper.server", NO_EFFECT),
];

pub fn add_to(command: Command) -> Command {
    let flag = |(name, help): (&'static str, &'static str)| Arg::new(name).long(name).help(help).help_heading(HEADING);
    let switch = |arg: Arg| {
        let arg = arg.value_parser(clap::builder::BoolishValueParser::new()).hide_possible_values(true);
        arg.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true")
    };
    command
        .args(FILTERS.map(|filter| flag(filter).value_name("REGEX").value_parser(Pattern::unanchored)))
        .arg(flag(("kafka.labels", "Added to that tool's families")).value_name("NAME=VALUE,...").value_parser(labels))
        .arg(flag(("verbosity", "1 logs at the level debug, and 2 at trace")).value_name("N").value_parser(0..))
        .args(SWITCHES.map(|named| switch(flag(named))))
        .args(TEXTS.map(|text| flag(text).value_name("TEXT").action(ArgAction::Set)))
        .args_override_self(true)
}

pub fn is_switch(name: &str) -> bool {
    SWITCHES.iter().any(|(switch, _)| *switch == name)
}

/// What was given for those flags.
pub struct Given<'a>(pub &'a ArgMatches);

impl Given<'_> {
    pub fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.0.get_one(name).cloned()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some(true)
    }

    /// An empty one counts as none.
    pub fn text<T: From<String>>(&self, name: &str) -> Option<T> {
        self.get(name).filter(|text: &String| !text.is_empty()).map(T::from)
    }
}

/// An item without `=` is ignored, and a value ends at a second one.
fn labels(text: &str) -> Result<Labels, String> {
    let pairs = text.split(',').filter_map(|item| item.split_once('=')).map(|(name, rest)| {
        let name = name.trim();
        check_label_syntax(name)?;
        if OWN_LABELS.contains(&name) {
            return Err(format!("bad label name {name:?}: those families have it already"));
        }
        Ok((name.to_owned(), rest.split('=').next().unwrap_or_default().to_owned()))
    });
    pairs.collect()
}
