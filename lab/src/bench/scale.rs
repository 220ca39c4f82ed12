//! lagwatch at default settings on a simulated cluster of 40 brokers, and on ones ten times as large or far away.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use lagwatch_lab::Watcher;
use lagwatch_lab::browser::Browser;
use lagwatch_lab::process::output_of;
use lagwatch_lab::simulated::{Group, Reading, Simulated, Topic, World};

use super::scrape::Scrape;
use super::usage::Usage;
use super::{median, print_heading, sleep_until};

const BROKERS: i32 = 40;
const TOPICS: usize = 2_000;
const PARTITIONS_EACH: i32 = 50;
const GROUPS: usize = 10_000;
const CYCLE: Duration = Duration::from_secs(10);
const CYCLES: u32 = 6;
const HOUR: i64 = 3_600_000;

#[derive(Args)]
pub struct Options {
    /// Measure nothing, but serve a cluster of this many times 100,000 partitions until Ctrl-C, for a profiler
    #[arg(long, value_name = "TIMES")]
    hold: Option<usize>,
    /// Cycles of 10 s before the six that are measured. Memory is at its steady size after 100
    #[arg(long, default_value_t = CYCLES)]
    warm_up: u32,
}

pub fn run(lagwatch: &Path, options: &Options) -> Result<()> {
    if let Some(times) = options.hold {
        println!("The cluster is at {}", Simulated::start(world(times))?.bootstrap());
        loop {
            thread::park();
        }
    }
    print_heading(&[
        "Partitions",
        "Groups",
        "Commits",
        "Added to a round trip",
        "CPU per poll and scrape",
        "Peak memory",
        "Poll",
        "Slowest health check",
        "Status page",
    ]);
    for (times, delay) in [(1, 0), (1, 70), (10, 0)] {
        let world = World { delay: Duration::from_millis(delay), ..world(times) };
        let (partitions, groups) = (TOPICS * times * PARTITIONS_EACH as usize, GROUPS * times);
        let figures = measure(lagwatch, world, options.warm_up)?;
        println!("| {partitions} | {groups} | {} | {delay} ms | {figures} |", groups * PARTITIONS_EACH as usize);
    }
    Ok(())
}

/// Ten records a second to each partition. Of a hundred groups, four are an hour behind and one has stopped.
fn world(times: usize) -> World {
    let mut world = World::new(BROKERS, 50);
    let topic_name = |number: usize| format!("topic-{:05}", number % (TOPICS * times));
    for number in 0..TOPICS * times {
        let (id, first_leader, born) = (number as u128 + 2, number as i32 * 7 % BROKERS + 1, world.now() - 24 * HOUR);
        let topic = Topic {
            id,
            partitions: PARTITIONS_EACH,
            replicas: 3,
            first_leader,
            born,
            spacing: 100,
            last_end: i64::MAX,
        };
        world.topics.insert(topic_name(number), topic);
    }
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..GROUPS * times {
        let (members, reading) = match random.u8(..100) {
            0 => (0, Reading::StoppedAt(500_000)),
            1..=4 => (5, Reading::Behind(HOUR)),
            _ => (5, Reading::Behind(random.i64(0..5_000))),
        };
        world.groups.insert(format!("group-{number:06}"), Group { topic: topic_name(number), members, reading });
    }
    world
}

fn measure(lagwatch: &Path, world: World, warm_up: u32) -> Result<String> {
    let groups = world.groups.len();
    let cluster = start_yielding(world)?;
    let watcher = Watcher::start(lagwatch, None, &["--kafka.server", &cluster.bootstrap()])?;
    let (began, is_done, id) = (Instant::now(), AtomicBool::new(false), watcher.process().id());
    let scrape = |cycle: u32| {
        sleep_until(began + CYCLE * cycle + CYCLE * 8 / 10);
        Scrape::of(watcher.address())
    };
    let cycles = || {
        let last = (0..warm_up).try_fold(None, |_, cycle| scrape(cycle).map(Some))?.context("no warm-up")?;
        let before = Usage::of(id)?;
        let scrapes = (warm_up..warm_up + CYCLES).map(scrape).collect::<Result<Vec<_>>>()?;
        anyhow::Ok((last, before, scrapes, Usage::of(id)?))
    };
    let (cycles, slowest_check) = thread::scope(|scope| {
        let checks = scope.spawn(|| check_health(&watcher, &is_done));
        let cycles = cycles();
        is_done.store(true, Relaxed);
        (cycles, checks.join())
    });
    let (first, before, scrapes, after) = cycles?;

    let read = |scrape: &Scrape| scrape.metrics(&["poll", "group_lag_offsets", "scrape_collector_success"]);
    let (first, all) = (read(&first)?, scrapes.iter().map(read).collect::<Result<Vec<_>>>()?);
    for metrics in &all {
        let failed: Vec<_> =
            metrics.select("scrape_collector_success", &[]).into_iter().filter(|series| series.value == 0.0).collect();
        ensure!(
            failed.is_empty() && metrics.select("group_lag_offsets", &[]).len() == groups,
            "a poll fell short: {failed:?}"
        );
    }
    let polls = all[all.len() - 1].sum("polls_total", &[]) - first.sum("polls_total", &[]);
    Ok(format!(
        "{:.2} s | {:.0} MB | {:.2} s | {:.0} ms | {:.2} s",
        (after.cpu_seconds - before.cpu_seconds) / polls,
        after.peak_memory,
        median(all.iter().map(|metrics| metrics.sum("poll_duration_seconds", &[])).collect()),
        slowest_check.ok().context("it panicked")??.as_secs_f64() * 1e3,
        open_page(&watcher)?,
    ))
}

/// At a low priority, since real brokers have cores of their own.
fn start_yielding(world: World) -> Result<Simulated> {
    let start = || {
        // On Linux it holds for this thread and those that it starts.
        rustix::process::nice(15)?;
        Simulated::start(world)
    };
    thread::spawn(start).join().ok().context("it panicked")?
}

/// Timed in a process of its own: this one stalls for half a second while it serves a million partitions.
fn check_health(watcher: &Watcher, is_done: &AtomicBool) -> Result<Duration> {
    let mut slowest = Duration::ZERO;
    while !is_done.load(Relaxed) {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*", "--output", "/dev/null", "--write-out", "%{time_total}"]);
        let seconds = output_of(curl.arg(format!("http://{}/-/healthy", watcher.address())))?;
        slowest = slowest.max(Duration::from_secs_f64(seconds.trim().parse()?));
        thread::sleep(Duration::from_millis(100));
    }
    Ok(slowest)
}

/// Seconds until Chromium has loaded it.
fn open_page(watcher: &Watcher) -> Result<f64> {
    let browser = Browser::start()?;
    let load = |_| {
        browser.open(&format!("http://{}/", watcher.address()))?;
        browser.evaluate("performance.getEntriesByType('navigation')[0].duration / 1000")?.as_f64().context("no time")
    };
    (0..3).map(load).collect::<Result<_>>().map(median)
}
