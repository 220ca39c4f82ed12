//! The command line: from arguments to an exit code.

mod assets;
mod check;
mod events;
mod flags;
mod kafka_exporter;
#[cfg(test)]
mod reference;
mod shell;
mod status;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use self::flags::{Command, Flags};
use crate::config::{Security, Settings, Sources};
use crate::daemon::{self, Plan};
use crate::telemetry::logging;

struct Failure {
    code: u8,
    /// Absent if the cause has been shown already.
    message: Option<String>,
}

impl Failure {
    const REPORTED: Self = Self { code: 1, message: None };

    fn at_run_time(cause: impl Display) -> Self {
        Self { code: 1, message: Some(cause.to_string()) }
    }

    /// The same code that clap gives a bad flag.
    fn of_configuration(cause: impl Display) -> Self {
        Self { code: 2, message: Some(cause.to_string()) }
    }

    /// A reader that has had enough, such as `head`, is no failure.
    fn unless_printed(result: io::Result<()>) -> Result<(), Self> {
        match result {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Self::at_run_time(cause)),
            _ => Ok(()),
        }
    }
}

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

fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::at_run_time)?;
    let result = runtime.block_on(work);
    // Not waited for: a name lookup can hang for long.
    runtime.shutdown_background();
    Ok(result)
}

/// JSON may leave the upper control characters bare, and a terminal obeys those too.
fn print_json(value: &serde_json::Value, output: &mut impl Write) -> io::Result<()> {
    let mut text = String::new();
    for c in value.to_string().chars() {
        if c.is_control() { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    writeln!(output, "{text}")
}
