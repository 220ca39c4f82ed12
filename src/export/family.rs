//! How a metric family is declared. Its scope supplies the labels, and the reference page is generated from it.

use super::detail::Detail;
use super::text::Text;
use crate::config::MetricsSettings;
use crate::model::{
    BrokerReport, CanaryReport, CursorReport, DiskReport, GroupReport, LogOffsets, LogReport, ProduceDelayReport,
    ProgressReport, Report, TopicReport,
};

pub struct Family {
    /// Without the prefix. One that ends in `_total` is a counter.
    name: &'static str,
    pub help: &'static str,
    pub scope: Scope,
    is_histogram: bool,
}

pub enum Scope {
    Cluster(fn(&Scrape<'_>, &mut Text<'_>)),
    Broker(fn(&BrokerReport, &mut Text<'_>)),
    Disk(fn(&DiskReport, &mut Text<'_>)),
    Canary(fn(&CanaryReport, &mut Text<'_>)),
    Producers(fn(&ProduceDelayReport, &mut Text<'_>)),
    Topic(fn(&TopicReport, &mut Text<'_>)),
    Log(fn(&LogReport, &mut Text<'_>)),
    Partition(fn(&LogOffsets, &mut Text<'_>)),
    Group(fn(&GroupReport, &mut Text<'_>)),
    Progress(fn(&ProgressReport, &mut Text<'_>)),
    Cursor(fn(&CursorReport, &mut Text<'_>)),
}

/// One cluster's part in a scrape.
pub struct Scrape<'a> {
    pub report: &'a Report,
    pub detail: Detail,
}

impl<'a> Scrape<'a> {
    pub fn new(report: &'a Report, settings: &MetricsSettings) -> Self {
        Self { report, detail: Detail::choose(report, settings.per_partition) }
    }
}

pub const fn family(name: &'static str, help: &'static str, scope: Scope) -> Family {
    Family { name, help, scope, is_histogram: false }
}

pub const fn histogram(name: &'static str, help: &'static str, scope: Scope) -> Family {
    Family { name, help, scope, is_histogram: true }
}

impl Family {
    pub fn name(&self) -> String {
        format!("lagwatch_{}", self.name)
    }

    pub fn kind(&self) -> &'static str {
        match self.name.ends_with("_total") {
            true => "counter",
            false if self.is_histogram => "histogram",
            false => "gauge",
        }
    }

    pub fn write(&self, scrape: &Scrape<'_>, text: &mut Text<'_>) {
        let Scrape { report, detail } = scrape;
        match self.scope {
            Scope::Cluster(write) => write(scrape, text),
            Scope::Broker(write) => each_broker(report, text, write),
            Scope::Disk(write) => each_broker(report, text, |broker, text| {
                broker.disks.iter().for_each(|disk| text.with("dir", &disk.path, |text| write(disk, text)));
            }),
            Scope::Canary(write) => report
                .canaries
                .iter()
                .for_each(|(&broker, canary)| text.with_number("broker", broker, |text| write(canary, text))),
            Scope::Producers(write) => report
                .produce_delays
                .iter()
                .for_each(|(topic, probe)| text.with("topic", topic, |text| write(probe, text))),
            Scope::Topic(write) => {
                report.topics.iter().for_each(|topic| text.with("topic", &topic.name, |text| write(topic, text)));
            }
            Scope::Log(write) => each_log(report, text, write),
            Scope::Partition(write) if *detail == Detail::All => {
                each_log(report, text, |log, text| each_partition(&log.partitions, text, write));
            }
            Scope::Partition(_) => {}
            Scope::Group(write) => each_group(report.groups.iter(), text, write),
            Scope::Progress(write) => {
                each_group(report.groups.iter(), text, |group, text| each_topic(group, text, write))
            }
            Scope::Cursor(write) => each_group(detail.groups(report), text, |group, text| {
                each_topic(group, text, |progress, text| each_partition(&progress.partitions, text, write));
            }),
        }
    }
}

fn each_broker(report: &Report, text: &mut Text<'_>, write: impl Fn(&BrokerReport, &mut Text<'_>)) {
    report.brokers.iter().for_each(|broker| text.with_number("broker", broker.id, |text| write(broker, text)));
}

fn each_log(report: &Report, text: &mut Text<'_>, write: impl Fn(&LogReport, &mut Text<'_>)) {
    report.logs.iter().for_each(|log| text.with("topic", &log.topic, |text| write(log, text)));
}

fn each_group<'a>(
    groups: impl Iterator<Item = &'a GroupReport>,
    text: &mut Text<'_>,
    write: impl Fn(&GroupReport, &mut Text<'_>),
) {
    groups.for_each(|group| text.with("consumergroup", &group.name, |text| write(group, text)));
}

pub fn each_topic(group: &GroupReport, text: &mut Text<'_>, write: impl Fn(&ProgressReport, &mut Text<'_>)) {
    group.topics.iter().for_each(|progress| text.with("topic", &progress.topic, |text| write(progress, text)));
}

fn each_partition<T>(partitions: &[T], text: &mut Text<'_>, write: fn(&T, &mut Text<'_>)) {
    for (number, partition) in partitions.iter().enumerate() {
        text.with_number("partition", number, |text| write(partition, text));
    }
}
