//! `lagwatch conditions`: lists what this version can find, and the collectors that it rests on.

use std::io::{self, Write};

use clap::Args;
use tabwriter::TabWriter;

use super::failure::Failure;
use crate::assets::Catalog;

#[derive(Debug, Args)]
pub struct Options {
    /// Print JSON, with more fields
    #[arg(long)]
    json: bool,
}

pub fn run(options: Options) -> Result<(), Failure> {
    let catalog = Catalog::default();
    Failure::unless_printed(if options.json { print_all(&catalog) } else { print_tables(&catalog) })
}

fn print_all(catalog: &Catalog) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string_pretty(catalog)?)
}

fn print_tables(catalog: &Catalog) -> io::Result<()> {
    let mut table = TabWriter::new(io::stdout());
    writeln!(table, "CONDITION\tSEVERITY\tALERT\tWHEN")?;
    for entry in &catalog.conditions {
        writeln!(
            table,
            "{}\t{}\t{}\t{}",
            entry.name,
            entry.severity,
            entry.alert.as_deref().unwrap_or("-"),
            entry.when
        )?;
    }
    writeln!(table, "\nCOLLECTOR\tSKIPPABLE\tWITHOUT IT")?;
    for entry in &catalog.collectors {
        writeln!(table, "{}\t{}\t{}", entry.name, if entry.skippable { "yes" } else { "no" }, entry.without)?;
    }
    table.flush()
}
