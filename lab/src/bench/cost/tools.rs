//! How each tool is run: on loopback, refreshing every 10 s, with a series for each partition.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use lagwatch_lab::ports;
use lagwatch_lab::process::{Process, Scratch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Lagwatch,
    LagwatchAtDefaults,
    Kminion,
    Burrow,
    KafkaExporter,
}

pub struct Running {
    pub process: Process,
    pub address: String,
    _folder: Scratch,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lagwatch => "lagwatch",
            Self::LagwatchAtDefaults => "lagwatch, at default settings",
            Self::Kminion => "KMinion",
            Self::Burrow => "Burrow",
            Self::KafkaExporter => "kafka_exporter",
        }
    }

    /// Absent where another has the same.
    pub fn client_id(self) -> Option<String> {
        (self != Self::LagwatchAtDefaults).then(|| self.name().to_lowercase())
    }

    pub fn start(self, binary: &Path, broker: &str) -> Result<Running> {
        let (folder, port) = (Scratch::new()?, ports::claim()?);
        let (mut command, address) = (Command::new(binary.canonicalize()?), format!("127.0.0.1:{port}"));
        let addresses = ["--kafka.server", broker, "--web.listen-address", &address];
        match self {
            Self::Lagwatch => {
                let config =
                    folder.write("lagwatch.yaml", "{poll: {isr_interval: 10s}, metrics: {per_partition: all}}")?;
                command.args(addresses).arg("--config.file").arg(config)
            }
            Self::LagwatchAtDefaults => command.args(addresses),
            Self::Kminion => command.envs([
                ("KAFKA_BROKERS", broker),
                ("EXPORTER_HOST", "127.0.0.1"),
                ("EXPORTER_PORT", &port.to_string()),
            ]),
            Self::Burrow => {
                burrow_config(&folder, broker, &address)?;
                command.arg("--config-dir").arg(folder.path())
            }
            // Its fastest setting.
            Self::KafkaExporter => command.args(addresses).arg("--no-offset.show-all"),
        };
        let process = Process::spawn(command.current_dir(folder.path()), &folder.path().join("log"))?;
        Ok(Running { process, address, _folder: folder })
    }
}

fn burrow_config(folder: &Scratch, broker: &str, address: &str) -> Result<PathBuf> {
    let source = format!("class-name='kafka'\nservers=['{broker}']\nclient-profile='bench'");
    let config = format!(
        "[client-profile.bench]\nclient-id='burrow'\nkafka-version='2.8.0'\n\
         [cluster.bench]\n{source}\noffset-refresh=10\n\
         [consumer.bench]\n{source}\ncluster='bench'\n\
         [httpserver.bench]\naddress='{address}'\n"
    );
    folder.write("burrow.toml", config)
}
