//! `lagwatch events`: prints the ledger.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::Args;
use clap::builder::PossibleValuesParser;
use tabwriter::TabWriter;

use super::failure::Failure;
use super::json::print_json;
use crate::model::{Detail, printable};
use crate::store::{self, Entry, Filter};

#[derive(Debug, Args)]
pub struct Options {
    /// Print JSON, in the form of /api/v1/events
    #[arg(long)]
    json: bool,

    /// Only this cluster's events
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,

    /// Only events of this kind
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Detail::KINDS))]
    kind: Option<String>,

    /// Only this consumer group's events
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// Only this topic's events
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,

    /// Only this broker's events
    #[arg(long, value_name = "ID")]
    broker: Option<i32>,

    /// Only the newest N [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub fn run(options: Options, folder: &Path) -> Result<(), Failure> {
    let Options { json, cluster, kind, group, topic, broker, limit } = options;
    let kind = kind.map(|kind| kind.to_lowercase());
    let filter = Filter { cluster, kind, group, topic, broker, before: None, limit: limit.unwrap_or(usize::MAX) };
    let events = store::read_events(folder, &filter).map_err(Failure::at_run_time)?;
    let mut output = BufWriter::new(io::stdout().lock());
    let printed = if json {
        print_json(&serde_json::json!({ "events": events }), &mut output)
    } else {
        print(&events, &mut output)
    };
    Failure::unless_printed(printed.and_then(|()| output.flush()))
}

fn print(events: &[Entry], output: &mut impl Write) -> io::Result<()> {
    if events.is_empty() {
        return writeln!(output, "No events.");
    }
    let mut columns = TabWriter::new(output);
    for entry in events {
        let (kind, summary) = (entry.text("kind").unwrap_or_default(), printable(&entry.summary));
        writeln!(columns, "{}\t{}\t{kind}\t{summary}", entry.time, entry.cluster)?;
    }
    columns.flush()
}
