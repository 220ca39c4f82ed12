//! Faults on real Kafka, while lagwatch is scraped every second and a witness reads the truth.

mod judge;
mod scene;
mod witness;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::judge::{Look, judge};
use self::scene::{FAULTS, Fault, Scene};
use super::scrape::Scrape;
use super::{print_heading, sleep_until};

/// What a fault of the cluster may rightly leave in the ledger.
const TRUE_EVENTS: [&str; 5] = ["isr_shrink", "isr_expand", "leader_change", "broker_down", "broker_up"];

#[derive(Args)]
pub struct Options {
    /// Only the faults whose names hold this
    only: Option<String>,
    /// lagwatch's poll interval. A short one makes every limit that is counted in polls harder to meet
    #[arg(long, value_name = "SECONDS", default_value_t = 4)]
    interval: u64,
}

pub fn run(lagwatch: &Path, options: &Options) -> Result<()> {
    let interval = Duration::from_secs(options.interval);
    let (mut scene, mut missed) = (Scene::set(lagwatch, interval)?, Vec::new());
    print_heading(&[
        "Fault",
        "Scrapes",
        "Failed",
        "Slowest",
        "Readable series right",
        "Misleading values",
        "Wrong verdicts",
        "False events",
        "Polls to recover",
    ]);
    for fault in FAULTS.iter().filter(|fault| options.only.as_ref().is_none_or(|only| fault.name.contains(only))) {
        if !stage(&mut scene, fault, interval)? {
            missed.push(fault.name);
        }
    }
    ensure!(
        missed.is_empty(),
        "a target was missed in {missed:?}. lagwatch logged:\n{}",
        scene.watcher.process().log()
    );
    Ok(())
}

/// Whether every target was met.
fn stage(scene: &mut Scene, fault: &Fault, interval: Duration) -> Result<bool> {
    let false_events = |scene: &Scene| {
        let events = scene.watcher.events("limit=1000")?;
        anyhow::Ok(events.iter().filter(|event| TRUE_EVENTS.iter().all(|kind| event["kind"] != *kind)).count())
    };
    let earlier_events = false_events(scene)?;
    (fault.prepare)(scene)?;
    let (address, is_done) = (scene.watcher.address().to_owned(), AtomicBool::new(false));
    let looks = thread::scope(|scope| {
        let scraper = scope.spawn(|| look_each_second(&address, &is_done));
        let played = (fault.play)(scene).and_then(|()| scene.settle());
        is_done.store(true, Relaxed);
        played.and(scraper.join().ok().context("it panicked"))
    })?;
    let (score, false_events) =
        (judge(&looks, &scene.witness.readings(), interval), false_events(scene)? - earlier_events);
    let (share, recovery) = (score.right as f64 / score.readable as f64, score.recovery.div_duration_f64(interval));
    println!(
        "| {} | {} | {} | {} ms | {:.1}% of {} | {} | {} | {false_events} | {recovery:.1} |",
        fault.name,
        looks.len(),
        score.failed,
        score.slowest.as_millis(),
        share * 100.0,
        score.readable,
        score.misleading,
        score.wrong_verdicts,
    );
    let is_truthful = score.failed + score.misleading + score.wrong_verdicts + false_events == 0;
    Ok(is_truthful && score.slowest <= Duration::from_millis(500) && share >= 0.99 && recovery <= 2.0)
}

fn look_each_second(address: &str, is_done: &AtomicBool) -> Vec<Look> {
    let mut looks = Vec::new();
    while !is_done.load(Relaxed) {
        let (began, scrape) = (Instant::now(), Scrape::of(address));
        looks.push(Look {
            began,
            took: began.elapsed(),
            metrics: scrape.and_then(|scrape| scrape.metrics(&[""])).ok(),
        });
        sleep_until(began + Duration::from_secs(1));
    }
    looks
}
