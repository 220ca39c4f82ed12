//! The command line: from arguments to an exit code.

mod flags;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use self::flags::Flags;
use crate::config::Settings;
use crate::daemon;
use crate::telemetry::logging;

/// The same code that clap gives a bad flag.
const BAD_USAGE: u8 = 2;

pub fn main() -> ExitCode {
    let flags = Flags::parse();
    logging::init(flags.log.level, flags.log.format);
    let settings = match Settings::load(&flags.sources()) {
        Ok(settings) => settings,
        Err(error) => {
            // Plain text in any log format, like clap's errors. The exit code still tells if nobody is reading.
            let _ = writeln!(std::io::stderr(), "error: {error}");
            return ExitCode::from(BAD_USAGE);
        }
    };
    if flags.check_config { describe(&settings) } else { watch(settings) }
}

fn watch(settings: Settings) -> ExitCode {
    match daemon::run(settings) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Says what a valid configuration would do, so that a flag's effect on the file can be seen.
fn describe(settings: &Settings) -> ExitCode {
    let mut text = String::from("The configuration is valid.\n");
    for cluster in &settings.clusters {
        let addresses: Vec<_> = cluster.bootstrap.iter().map(ToString::to_string).collect();
        let interval = humantime::format_duration(cluster.poll.interval);
        text += &format!("cluster {}: {}, polled every {interval}\n", cluster.name, addresses.join(","));
    }
    text += &format!("metrics: {}{}\n", settings.web.listen_address, settings.web.telemetry_path);
    let _ = std::io::stdout().write_all(text.as_bytes());
    ExitCode::SUCCESS
}
