//! What lagwatch and its peers cost on the same real cluster, one at a time.

mod tools;
mod workload;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use lagwatch_lab::kafka::Route;
use lagwatch_lab::proxy;

use self::tools::Tool;
use self::workload::Workload;
use super::scrape::Scrape;
use super::usage::Usage;
use super::{median, print_heading, sleep_until};

const CYCLE: Duration = Duration::from_secs(10);
/// So many cycles pass before anything is counted, and so many again are counted.
const CYCLES: u32 = 6;

#[derive(Args)]
pub struct Options {
    #[arg(long, value_name = "PATH")]
    kminion: Option<PathBuf>,
    #[arg(long, value_name = "PATH")]
    burrow: Option<PathBuf>,
    #[arg(long, value_name = "PATH")]
    kafka_exporter: Option<PathBuf>,
    /// Measure nothing, but keep the cluster and its traffic up until Ctrl-C, for a profiler
    #[arg(long)]
    hold: bool,
}

pub fn run(lagwatch: &Path, options: &Options) -> Result<()> {
    let peers = [
        (Tool::Kminion, &options.kminion),
        (Tool::Burrow, &options.burrow),
        (Tool::KafkaExporter, &options.kafka_exporter),
    ];
    let mut tools = vec![(Tool::Lagwatch, lagwatch), (Tool::LagwatchAtDefaults, lagwatch)];
    tools.extend(peers.iter().filter_map(|(tool, binary)| Some((*tool, binary.as_deref()?))));
    let mut workload = Workload::start()?;
    if options.hold {
        println!("The cluster is at {}", workload.kafka.bootstrap());
        return play(&mut workload, u32::MAX, |_| Ok(()));
    }
    let requests = count_requests(&mut workload, &tools)?;
    print_heading(&[
        "Tool",
        "CPU per cycle",
        "Peak memory",
        "Poll plus scrape",
        "Requests per broker",
        "Brokers' CPU per cycle",
        "Series",
    ]);
    let (mut times, before) = (Vec::new(), brokers_cpu(&workload)?);
    play(&mut workload, CYCLES, |workload| workload.floor_seconds().map(|seconds| times.push(seconds)))?;
    let brokers = (brokers_cpu(&workload)? - before) / f64::from(CYCLES);
    println!("| Floor | | | {:.3} s | | {brokers:.2} s | |", median(times));
    for (tool, binary) in tools {
        let requests = tool.client_id().and_then(|id| requests.get(&id)).map(|count| format!("{count:.1}"));
        measure(&mut workload, tool, binary, &requests.unwrap_or_default())?;
    }
    Ok(())
}

fn measure(workload: &mut Workload, tool: Tool, binary: &Path, requests: &str) -> Result<()> {
    let running = tool.start(binary, &workload.kafka.address(1))?;
    let scrape = || Scrape::of(&running.address).with_context(|| running.process.log_tail());
    play(workload, CYCLES, |_| scrape().map(drop))?;
    let (mut scrapes, before, brokers_before) = (Vec::new(), Usage::of(running.process.id())?, brokers_cpu(workload)?);
    play(workload, CYCLES, |_| scrape().map(|scrape| scrapes.push(scrape)))?;
    let (after, brokers) = (Usage::of(running.process.id())?, brokers_cpu(workload)? - brokers_before);
    // The others poll while they are scraped, or stream.
    let refresh =
        |scrape: &Scrape| Ok(scrape.seconds + scrape.metrics(&["poll_duration"])?.sum("poll_duration_seconds", &[]));
    println!(
        "| {} | {:.3} s | {:.0} MB | {:.3} s | {requests} | {:.2} s | {} |",
        tool.name(),
        (after.cpu_seconds - before.cpu_seconds) / f64::from(CYCLES),
        after.peak_memory,
        median(scrapes.iter().map(refresh).collect::<Result<_>>()?),
        brokers / f64::from(CYCLES),
        scrapes[scrapes.len() - 1].series()?,
    );
    Ok(())
}

/// By client id, for each broker and cycle. This pass is apart, since its proxies take time, and so all can run at once.
fn count_requests(workload: &mut Workload, tools: &[(Tool, &Path)]) -> Result<BTreeMap<String, f64>> {
    let seed = format!("127.0.0.1:{}", workload.kafka.proxy(1, Route::Clients).port);
    let running =
        tools.iter().filter(|(tool, _)| tool.client_id().is_some()).map(|(tool, binary)| tool.start(binary, &seed));
    let running = running.collect::<Result<Vec<_>>>()?;
    let scrape_all = |_: &mut Workload| running.iter().try_for_each(|tool| Scrape::of(&tool.address).map(drop));
    play(workload, CYCLES, scrape_all)?;

    let (counts, began) = (Arc::<Mutex<BTreeMap<String, f64>>>::default(), Instant::now());
    for broker in workload.kafka.brokers() {
        let counts = counts.clone();
        let count = move |_, _, frame: &mut Vec<u8>| {
            *counts
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(proxy::client_id(frame).into())
                .or_default() += 1.0;
        };
        workload.kafka.proxy(broker, Route::Clients).set(|faults| faults.rewrite_requests.push(Arc::new(count)));
    }
    play(workload, CYCLES, scrape_all)?;
    // A slow scrape stretches the cycles, and with them the time in which those that poll by the clock are counted.
    let polls = |id: &str| {
        if ["lagwatch", "burrow"].contains(&id) { began.elapsed().div_duration_f64(CYCLE) } else { CYCLES.into() }
    };
    let (counts, brokers) =
        (counts.lock().unwrap_or_else(PoisonError::into_inner), workload.kafka.brokers().count() as f64);
    Ok(counts.iter().map(|(id, count)| (id.clone(), count / brokers / polls(id))).collect())
}

/// A poll that began with the tool, `look`, and the traffic each have a part of the cycle to themselves.
fn play(workload: &mut Workload, cycles: u32, mut look: impl FnMut(&mut Workload) -> Result<()>) -> Result<()> {
    let began = Instant::now();
    for start in (0..cycles).map(|cycle| began + CYCLE * cycle) {
        sleep_until(start + CYCLE * 3 / 10);
        look(workload)?;
        sleep_until(start + CYCLE * 7 / 10);
        workload.produce()?;
        sleep_until(start + CYCLE);
    }
    Ok(())
}

fn brokers_cpu(workload: &Workload) -> Result<f64> {
    workload.kafka.brokers().map(|broker| Ok(Usage::of(workload.kafka.process_id(broker)?)?.cpu_seconds)).sum()
}
