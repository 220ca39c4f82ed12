//! The command line of kafka_exporter, on top of our own.

mod flags;
mod security;

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process;

use clap::{CommandFactory, FromArgMatches};
use tracing::Level;

use self::flags::Given;
use super::failure::Failure;
use super::flags::Flags;
use crate::config::{KafkaExporterSettings, NameFilter, Secret, Sources};

const NAME: &str = "kafka_exporter";
const DEFAULT_SERVER: &str = "kafka:9092";
const KERBEROS_CONFIG: &str = "KRB5_CONFIG";

/// This is decided before parsing, since it decides which flags there are.
pub fn is_wanted(arguments: &[OsString]) -> bool {
    arguments.first().is_some_and(|program| Path::new(program).file_name().is_some_and(|name| name == NAME))
        || arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"--metrics.compat"))
}

pub fn parse(arguments: Vec<OsString>) -> Result<(Flags, Sources), Failure> {
    let arguments = expand_files(arguments).map_err(Failure::of_configuration)?.into_iter().map(spell_out_negation);
    let matches = flags::add_to(Flags::command()).get_matches_from(arguments);
    let (mut own, given) = (Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), Given(&matches));
    if let Some(path) = given.text::<PathBuf>("sasl.kerberos-config-path") {
        use_kerberos_config(&path)?;
    }
    own.log.level = match given.get::<i64>("verbosity") {
        Some(1) => Level::DEBUG,
        Some(2..) => Level::TRACE,
        _ => own.log.level,
    };
    let sources = override_sources(own.sources(), &given).map_err(Failure::of_configuration)?;
    Ok((own, sources))
}

/// `@PATH` stands for the lines of that file.
fn expand_files(arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut expanded = Vec::new();
    for argument in arguments {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            None => expanded.push(argument),
            Some(path) => {
                let text = Secret::File(path.into()).text()?;
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
                expanded.extend(lines.map(OsString::from));
            }
        }
    }
    Ok(expanded)
}

fn spell_out_negation(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| text.strip_prefix("--no-")) {
        Some(name) if flags::is_switch(name) => format!("--{name}=false").into(),
        _ => argument,
    }
}

/// The Kerberos library takes this path only from the environment, which only a new process can safely change.
fn use_kerberos_config(path: &Path) -> Result<(), Failure> {
    if env::var_os(KERBEROS_CONFIG).is_some_and(|current| current == path) {
        return Ok(());
    }
    let mut arguments = env::args_os();
    let mut again = process::Command::new(env::current_exe().map_err(Failure::at_run_time)?);
    let cause = again.arg0(arguments.next().unwrap_or_default()).args(arguments).env(KERBEROS_CONFIG, path).exec();
    Err(Failure::at_run_time(format!("cannot start again with {KERBEROS_CONFIG} set: {cause}")))
}

fn override_sources(mut sources: Sources, given: &Given<'_>) -> Result<Sources, String> {
    if given.is_on("use.consumelag.zookeeper") {
        return Err(
            "--use.consumelag.zookeeper cannot be honoured: lagwatch speaks only Kafka's protocol, and so cannot \
                    read offsets that are kept in ZooKeeper. Without the flag it serves those kept in Kafka"
                .into(),
        );
    }
    if sources.servers.is_empty() && sources.file.is_none() && sources.command_config.is_none() {
        sources.servers.push(DEFAULT_SERVER.parse()?);
    }
    let filter = |include, exclude| match (given.get(include), given.get(exclude)) {
        (None, None) => None,
        (include, exclude) => Some(NameFilter::new(include, exclude)),
    };
    let (mut topics, assigned_only) =
        (filter("topic.filter", "topic.exclude"), given.get("offset.show-all") == Some(false));
    let compat = KafkaExporterSettings {
        labels: given.get("kafka.labels").unwrap_or_default(),
        assigned_only,
        // In that mode a group's series ignore the filter, so every topic must be watched.
        topics: topics.take_if(|_| assigned_only).unwrap_or_default(),
    };
    Ok(Sources {
        compat: Some(compat),
        security: security::for_kafka(given)?,
        web_tls: given.is_on("server.tls.enabled").then(|| security::for_web_server(given)).transpose()?,
        groups: filter("group.filter", "group.exclude"),
        topics,
        ..sources
    })
}
