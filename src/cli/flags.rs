//! The flags, and their help text.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use tracing::Level;

use crate::config::{Bootstrap, Compat, ListenAddress, Period, Sources, TelemetryPath};
use crate::telemetry::logging::Format;

const AFTER_HELP: &str = "\
To start: lagwatch --kafka.server HOST:PORT
A flag overrides the file. Exit codes: 0 fine, 1 a failure at run time or a failed check, 2 bad usage or configuration.";

#[derive(Debug, Parser)]
#[command(version, about, after_help = AFTER_HELP)]
pub(super) struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The YAML configuration file
    #[arg(long = "config.file", value_name = "PATH", global = true)]
    config_file: Option<PathBuf>,

    /// Check the file and the flags, then exit without connecting
    #[arg(long = "config.check")]
    pub check_config: bool,

    /// A broker to start from; repeat the flag or use commas for more
    #[arg(long = "kafka.server", value_name = "HOST:PORT", global = true)]
    servers: Vec<Bootstrap>,

    /// The client.properties that you use with Kafka's own tools, for TLS and the login
    #[arg(long, value_name = "PATH", global = true)]
    command_config: Option<PathBuf>,

    /// Time between polls of groups and offsets [default: 10s]
    #[arg(long = "poll.interval", value_name = "DURATION")]
    poll_interval: Option<Period>,

    /// The folder for the ledger of events and what lagwatch has learned [default: data]
    #[arg(long = "storage.path", value_name = "FOLDER", global = true)]
    storage_path: Option<PathBuf>,

    /// Also serve the metrics of kafka_exporter, and accept its flags, which --help then lists
    #[arg(long = "metrics.compat", value_name = "TOOL")]
    compat: Option<Compat>,

    /// Where to serve HTTP; without a host, on every interface [default: :9308]
    #[arg(long = "web.listen-address", value_name = "[HOST]:PORT")]
    listen_address: Option<ListenAddress>,

    /// The path of the metrics [default: /metrics]
    #[arg(long = "web.telemetry-path", value_name = "PATH")]
    telemetry_path: Option<TelemetryPath>,

    /// TLS and basic auth for that port, in the format of Prometheus's exporter toolkit
    #[arg(long = "web.config.file", value_name = "PATH")]
    web_config_file: Option<PathBuf>,

    /// Reload the configuration on POST /-/reload, as on SIGHUP
    #[arg(long = "web.enable-reload", alias = "web.enable-lifecycle")]
    enable_reload: bool,

    #[command(flatten)]
    pub log: LogFlags,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Try each step of connecting to each broker, and say what fails and what will be off
    Check,
    /// Look once, without the daemon, and print brokers and groups, worst first
    Status(super::status::Options),
    /// Print the ledger of events, newest first; it works while the daemon runs
    Events(super::events::Options),
    /// Write the alert rules, dashboards, runbooks and example configuration to a folder
    Assets(super::assets::Options),
    /// List the conditions with their alerts, and the collectors
    Conditions(super::conditions::Options),
    /// Print the script that completes these commands and flags in a shell
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
    /// Print the man page
    Man,
}

impl Flags {
    pub fn sources(&self) -> Sources {
        Sources {
            file: self.config_file.clone(),
            servers: self.servers.clone(),
            command_config: self.command_config.clone(),
            web_config_file: self.web_config_file.clone(),
            enable_reload: self.enable_reload,
            poll_interval: self.poll_interval,
            listen_address: self.listen_address.clone(),
            telemetry_path: self.telemetry_path.clone(),
            storage_path: self.storage_path.clone(),
            compat: self.compat.map(|Compat::KafkaExporter| Default::default()),
            ..Sources::default()
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct LogFlags {
    /// The least severe level to log
    #[arg(long = "log.level", default_value = "info", global = true, ignore_case = true, value_parser = levels())]
    pub level: Level,

    /// The form of the log lines on standard error
    #[arg(long = "log.format", default_value = "logfmt", global = true, ignore_case = true)]
    pub format: Format,
}

fn levels() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["trace", "debug", "info", "warn", "error"]).try_map(|name| name.parse::<Level>())
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Logfmt, Self::Json]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Logfmt => PossibleValue::new("logfmt").alias("text"),
            Self::Json => PossibleValue::new("json"),
        })
    }
}
