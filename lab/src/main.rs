//! The lab's commands. `scripts/demo` and `scripts/bench` build and run this.

mod bench;
mod demo;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(about)]
struct Cli {
    /// The lagwatch binary
    #[arg(long, value_name = "PATH")]
    lagwatch: PathBuf,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play incidents on real Kafka, Prometheus and Alertmanager, and print each alert as it arrives
    Demo(demo::Options),
    /// Compare the cost of lagwatch with that of the given peers, on 10,000 real partitions
    Cost(bench::cost::Options),
    /// Measure lagwatch on simulated clusters of up to a million partitions
    Scale(bench::scale::Options),
    /// Follow its memory, descriptors and state file through a simulated week. Needs faketime
    Week,
    /// Break real Kafka in ten ways, and compare each second's scrape with the truth
    Faults(bench::faults::Options),
}

fn main() -> anyhow::Result<()> {
    let Cli { lagwatch, command } = Cli::parse();
    match command {
        Command::Demo(options) => demo::run(&lagwatch, &options),
        Command::Cost(options) => bench::cost::run(&lagwatch, &options),
        Command::Scale(options) => bench::scale::run(&lagwatch, &options),
        Command::Week => bench::week::run(&lagwatch),
        Command::Faults(options) => bench::faults::run(&lagwatch, &options),
    }
}
