//! The command line: from arguments to an exit code.

mod assets;
mod check;
mod conditions;
mod events;
mod failure;
mod flags;
mod json;
mod kafka_exporter;
#[cfg(test)]
mod reference;
mod runtime;
mod shell;
mod status;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use self::failure::Failure;
use self::flags::{Command, Flags};
use crate::config::{Security, Settings, Sources};
use crate::daemon::{self, Plan};
use crate::telemetry::logging;

pub fn main() -> ExitCode {
    let Err(Failure { code, message }) = parse().and_then(|(flags, sources)| run(flags, sources)) else {
        return ExitCode::SUCCESS;
    };
    if let Some(message) = message {
        // Plain text in any log format, like clap's errors. The exit code still tells if nobody is reading.
        let _ = writeln!(io::stderr(), "error: {message}");
    }
    ExitCode::from(code)
}

fn parse() -> Result<(Flags, Sources), Failure> {
    let arguments: Vec<_> = std::env::args_os().collect();
    if kafka_exporter::is_wanted(&arguments) {
        return kafka_exporter::parse(arguments);
    }
    let flags = Flags::parse_from(arguments);
    let sources = flags.sources();
    Ok((flags, sources))
}

fn run(flags: Flags, sources: Sources) -> Result<(), Failure> {
    logging::init(flags.log.level, flags.log.format);
    let plan = || Plan::load(&sources).map_err(Failure::of_configuration);
    match flags.command {
        Some(Command::Assets(options)) => assets::run(options),
        Some(Command::Conditions(options)) => conditions::run(options),
        Some(Command::Completions { shell }) => shell::print_completions(shell),
        Some(Command::Man) => shell::print_man_page(),
        Some(Command::Status(options)) => status::run(options, plan()?),
        Some(Command::Check) => check::run(plan()?),
        Some(Command::Events(options)) => {
            events::run(options, sources.storage().map_err(Failure::of_configuration)?.folder())
        }
        None if flags.check_config => describe(&plan()?.settings),
        None => daemon::run(plan()?, sources.clone()).map_err(|error| {
            tracing::error!("{error}");
            Failure::REPORTED
        }),
    }
}

/// Says what a valid configuration would do, so that a flag's effect on the file can be seen.
fn describe(settings: &Settings) -> Result<(), Failure> {
    let mut text = String::from("The configuration is valid.\n");
    for cluster in &settings.clusters {
        let addresses: Vec<_> = cluster.bootstrap.iter().map(ToString::to_string).collect();
        let interval = humantime::format_duration(cluster.poll.interval);
        let Security { tls, sasl } = &cluster.security;
        let layers: Vec<_> = tls.iter().map(|_| "TLS").chain(sasl.iter().map(|sasl| sasl.mechanism().name())).collect();
        let security = if layers.is_empty() { String::new() } else { format!(" ({})", layers.join(", ")) };
        text += &format!("cluster {}: {}{security}, polled every {interval}\n", cluster.name, addresses.join(","));
    }
    text += &format!("metrics: {}{}\n", settings.web.listen_address, settings.web.telemetry_path);
    Failure::unless_printed(io::stdout().write_all(text.as_bytes()))
}
