//! `lagwatch events`: prints the ledger.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Failure;
use crate::model::Detail;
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
        writeln!(output, "{}", serde_json::json!({ "events": events }))
    } else {
        print(&events, &mut output)
    };
    Failure::unless_printed(printed.and_then(|()| output.flush()))
}

fn print(events: &[Entry], output: &mut impl Write) -> io::Result<()> {
    if events.is_empty() {
        return writeln!(output, "No events.");
    }
    let width =
        |column: fn(&Entry) -> &str| events.iter().map(|entry| column(entry).chars().count()).max().unwrap_or(0);
    let kind: fn(&Entry) -> &str = |entry| entry.text("kind").unwrap_or_default();
    let (cluster_width, kind_width) = (width(|entry| &entry.cluster), width(kind));
    events.iter().try_for_each(|entry| {
        let summary = super::printable(&entry.summary);
        writeln!(output, "{}  {:cluster_width$}  {:kind_width$}  {summary}", entry.time, entry.cluster, kind(entry))
    })
}
