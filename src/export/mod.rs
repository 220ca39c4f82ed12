//! Reports as Prometheus text.

mod brokers;
mod clusters;
mod control;
mod detail;
mod family;
mod groups;
mod kafka_exporter;
mod loss;
mod partitions;
mod probes;
#[cfg(test)]
mod reference;
mod replication;
mod text;
mod topics;

use std::io::{self, Write};
use std::sync::Arc;

use self::family::{Family, Scrape};
use self::text::Text;
use crate::config::MetricsSettings;
use crate::model::Report;

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Every family that is written from reports, under the heading that it has in the reference.
const SECTIONS: [(&str, &[Family]); 9] = [
    ("Clusters", clusters::FAMILIES),
    ("Groups", groups::FAMILIES),
    ("Retention and loss", loss::FAMILIES),
    ("Topics", topics::FAMILIES),
    ("Brokers", brokers::FAMILIES),
    ("Replication", replication::FAMILIES),
    ("Control plane", control::FAMILIES),
    ("Probes", probes::FAMILIES),
    ("Partitions", partitions::FAMILIES),
];

/// Streams the series: gauge vectors would cost seconds and gigabytes at a million of them.
pub fn write(reports: &[Arc<Report>], settings: &MetricsSettings, output: &mut dyn Write) -> io::Result<()> {
    let scrapes: Vec<_> = reports.iter().map(|report| Scrape::new(report, settings)).collect();
    let mut text = Text::new(output);
    for family in SECTIONS.iter().flat_map(|(_, families)| *families) {
        text.begin(&family.name(), family.kind(), family.help);
        for scrape in &scrapes {
            text.with("kafka_cluster", &scrape.report.cluster, |text| family.write(scrape, text));
        }
    }
    if let Some(settings) = &settings.compat {
        kafka_exporter::write(reports, settings, &mut text);
    }
    text.finish()
}
