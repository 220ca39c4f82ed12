//! `lagwatch status`: looks once, and prints brokers and groups, worst first.

use std::io::{self, Write};
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use clap::Args;
use clap::builder::PossibleValuesParser;
use futures_util::future::join_all;
use serde::Serialize;
use tabwriter::TabWriter;

use super::failure::Failure;
use super::json::print_json;
use super::runtime::block_on;
use crate::daemon::{Plan, poll_once};
use crate::model::Time;
use crate::model::printable;
use crate::view::{self, BrokerView, ClusterView, Figure, GroupFilter, GroupView, Standing, Status};

#[derive(Debug, Args)]
pub struct Options {
    /// Print JSON, in the form of /api/v1/
    #[arg(long)]
    json: bool,

    /// Only this cluster
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,

    /// Only this group, with its partitions
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// Only the groups that read this topic
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,

    /// Only the groups with this in their name, a topic's or a label
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,

    /// Only the brokers and groups with this status
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Status::NAMES))]
    status: Option<String>,
}

#[derive(Serialize)]
struct Everything {
    clusters: Vec<ClusterView>,
    brokers: Vec<BrokerView>,
    groups: Vec<GroupView>,
}

pub fn run(Options { json, cluster, group, topic, search, status }: Options, plan: Plan) -> Result<(), Failure> {
    let chosen = plan.clusters.iter().filter(|plan| cluster.as_deref().is_none_or(|name| name == &*plan.settings.name));
    let reports = block_on(join_all(chosen.map(|cluster| poll_once(cluster, plan.settings.storage.folder()))))?;
    if reports.is_empty() {
        return Err(Failure::of_configuration(format!("no cluster is named {:?}", cluster.unwrap_or_default())));
    }
    let (reports, now) = (Vec::from_iter(reports.into_iter().map(Arc::new)), Time::now());
    let filter = GroupFilter { group, topic, search, status: status.map(|name| name.to_lowercase()), condition: None };
    let mut brokers = view::brokers(&reports);
    brokers.retain(|broker| filter.status.as_deref().is_none_or(|name| name == broker.standing.status.name()));
    let all = Everything {
        clusters: view::clusters(&reports, now),
        brokers,
        groups: view::groups(&reports, &filter, now).map(|view| view()).collect(),
    };

    // It drops the colours unless this is a terminal.
    let mut output = anstream::stdout().lock();
    Failure::unless_printed(if json {
        print_json(&serde_json::json!(all), &mut output)
    } else {
        print(&all, &mut output)
    })?;
    if !json && reports.iter().any(|report| report.up && !report.has_history) {
        let _ = writeln!(
            output,
            "One look shows no stalls, trends or losses. For those, pass the daemon's --storage.path."
        );
    }
    match filter.group {
        _ if reports.iter().any(|report| !report.up) => Err(Failure::REPORTED),
        Some(name) if reports.iter().all(|report| report.group(&name).is_none()) => {
            Err(Failure::at_run_time(format!("there is no group {name:?}")))
        }
        _ => Ok(()),
    }
}

fn print(Everything { clusters, brokers, groups }: &Everything, output: &mut impl Write) -> io::Result<()> {
    let place = |cluster: &str, name: &str| {
        printable(&if clusters.len() > 1 { format!("{cluster}/{name}") } else { name.to_owned() })
    };
    let rows = clusters.iter().flat_map(|cluster| {
        let standing = &cluster.standing;
        let first = [label(standing), printable(&cluster.cluster), printable(&standing.reason)];
        let others = standing.conditions.iter().skip(1).filter(|verdict| verdict.broker.is_none());
        let others = others
            .map(|verdict| [paint(verdict.severity, verdict.condition), String::new(), printable(&verdict.reason)]);
        let gaps = cluster.failing_collectors.iter().map(|(name, cause)| {
            [paint(Status::Unknown, "missing"), String::new(), printable(&format!("{name}: {cause}"))]
        });
        [first].into_iter().chain(others).chain(gaps)
    });
    table(output, ["STATUS", "CLUSTER", "REASON"], rows)?;

    let rows = brokers.iter().map(|broker| {
        let (name, address) =
            (place(&broker.cluster, &broker.broker.to_string()), printable(broker.address.as_deref().unwrap_or("-")));
        let [leads, replicas, out] =
            [broker.leader_partitions, broker.replicas, broker.out_of_sync_replicas].map(|count| count.as_count());
        [label(&broker.standing), name, address, leads, replicas, out, printable(&broker.standing.reason)]
    });
    table(output, ["STATUS", "BROKER", "ADDRESS", "LEADS", "REPLICAS", "OUT OF SYNC", "REASON"], rows)?;

    let rows = groups.iter().map(|group| {
        let headroom =
            group.topics.iter().filter_map(|progress| progress.retention_headroom_seconds.figure()).reduce(f64::min);
        let totals = group.totals();
        let figures = [
            totals.lag(&group.lag_offsets),
            totals.wait(&group.lag_seconds),
            headroom.map_or("-".into(), |time| totals.time_left(&time)),
        ];
        let [lag, behind, headroom] = if group.has_no_commits() { ["-"; 3].map(String::from) } else { figures };
        [
            label(&group.standing),
            place(&group.cluster, &group.group),
            group.members.as_count(),
            lag,
            behind,
            headroom,
            printable(&group.standing.reason),
        ]
    });
    table(output, ["STATUS", "GROUP", "MEMBERS", "LAG", "BEHIND", "HEADROOM", "REASON"], rows)?;
    if groups.iter().any(|group| group.is_partial && group.lag_offsets.is_some()) {
        writeln!(output, "+? marks a partial total: a partition is unknown, or has records and no commit.\n")?;
    }

    let rows = groups.iter().flat_map(|group| &group.topics).flat_map(|progress| {
        progress.partitions.iter().map(|partition| {
            let offset = |offset: Option<i64>| offset.map_or("-".into(), |offset| offset.to_string());
            let member = partition
                .client_id
                .as_ref()
                .zip(partition.client_host.as_ref())
                .map(|(id, host)| format!("{id} on {host}"));
            [
                printable(&format!("{}-{}", progress.topic, partition.partition)),
                offset(partition.start_offset),
                offset(partition.committed_offset),
                offset(partition.end_offset),
                partition.lag_offsets.as_count(),
                partition.lag_seconds.as_time(),
                printable(member.as_deref().unwrap_or("-")),
            ]
        })
    });
    table(output, ["PARTITION", "START", "COMMIT", "END", "LAG", "BEHIND", "MEMBER"], rows)?;
    if groups.is_empty() && clusters.iter().any(|cluster| cluster.up) { writeln!(output, "No groups.") } else { Ok(()) }
}

/// Prints nothing if there are no rows.
fn table<const N: usize>(
    output: &mut impl Write,
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let lines: Vec<_> = rows.map(|row| row.join("\t").trim_end().to_owned()).collect();
    if lines.is_empty() {
        return Ok(());
    }
    let (mut columns, bold) = (TabWriter::new(output).ansi(true), Style::new().bold());
    writeln!(columns, "{bold}{}{bold:#}\n{}\n", heads.join("\t"), lines.join("\n"))?;
    columns.flush()
}

fn label(standing: &Standing) -> String {
    paint(standing.status, standing.label())
}

/// Capitals mark what is critical where there is no colour.
fn paint(status: Status, text: &str) -> String {
    let style = match status {
        Status::Critical => AnsiColor::Red.on_default().bold(),
        Status::Warning | Status::Pending => AnsiColor::Yellow.on_default(),
        Status::Unknown => AnsiColor::Magenta.on_default(),
        Status::Ok => AnsiColor::Green.on_default(),
        Status::Dormant | Status::Muted => Style::new().dimmed(),
    };
    format!("{style}{}{style:#}", if status == Status::Critical { text.to_uppercase() } else { text.to_owned() })
}
