//! The lab's commands. `scripts/demo` builds and runs this.

mod demo;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play incidents on real Kafka, Prometheus and Alertmanager, and print each alert as it arrives
    Demo(demo::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Demo(options) => demo::run(&options),
    }
}
