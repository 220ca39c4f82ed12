//! An ordinary company's consumers for three weeks at default settings, and a sick twin of each. lagwatch starts on any
//! day and hour, and is restarted now and then. `KIND=nightly` picks one kind, and `--nocapture` shows the figures.

mod application;
mod calendar;
mod consumer;
mod kinds;
mod monitor;
mod twins;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use fastrand::Rng;

use self::calendar::{Calendar, WEEK};
use self::consumer::TICK;
use self::kinds::{Kind, kinds};
use self::monitor::{Alert, Monitor};
use crate::world::{DAY, HOUR, MINUTE};

const WEEKS: i64 = 3;
/// At how many moments twins are tried. One time in three, the last also goes on until data is lost.
const MOMENTS: usize = 6;
const LARGEST_PIECE: usize = 16_000;

#[derive(Default)]
struct Results {
    failures: Vec<String>,
    /// After the first week, by seed, leaving out one for each thing abandoned.
    warnings: BTreeMap<u64, Vec<String>>,
    /// For each promise: how often it was tried, and the worst figure.
    promises: BTreeMap<&'static str, (u32, i64)>,
}

fn when(second: i64, calendar: &Calendar) -> String {
    let (local, watched) = (calendar.local(second), (second - calendar.watched_from) as f64 / DAY as f64);
    let day = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][(local / DAY % 7) as usize];
    format!("day {watched:.2} ({day} {:02}:{:02})", local % DAY / HOUR, local % HOUR / MINUTE)
}

fn run(kind: &Kind, seed: u64, results: &Mutex<Results>) {
    let calendar = Calendar::new(&mut Rng::with_seed(seed));
    let (mut application, mut monitor) = (kind.application(seed, calendar), Monitor::default());
    let (mut random, start) = (Rng::with_seed(application.seed + 1), calendar.watched_from);
    let mut moments: Vec<_> = (0..MOMENTS).map(|_| start + random.i64(DAY + 3 * HOUR..WEEKS * WEEK)).collect();
    moments.sort_unstable_by(|a, b| b.cmp(a));
    let (mut back_at, mut outcomes, mut abandoned) = (start, Vec::new(), BTreeMap::new());

    while application.second < start + WEEKS * WEEK {
        application.tick();
        if !monitor.is_up() && application.second >= back_at {
            monitor.start(&application);
        } else if monitor.is_up() && random.i64(0..2 * DAY / TICK) == 0 {
            monitor.stop();
            back_at = application.second + [TICK, MINUTE, 10 * MINUTE, 2 * HOUR][random.usize(..4)];
        }
        monitor.poll(&application);
        if application.second % (10 * MINUTE) == 0 {
            let names =
                application.consumers.iter().filter(|group| group.is_abandoned).map(|group| (group.name.clone(), 1));
            abandoned.extend(names);
        }
        if monitor.is_up()
            && application.second > back_at + MINUTE
            && moments.pop_if(|&mut moment| application.second >= moment).is_some()
        {
            let goes_to_loss = moments.is_empty() && random.u8(..3) == 0;
            outcomes.extend(twins::try_all(kind.class, &application, &mut monitor, goes_to_loss));
        }
    }
    monitor.stop();

    let results = &mut *results.lock().unwrap();
    let describe = |alert: &Alert| {
        let (name, minutes) = (alert.condition.name(), (alert.last_seen - alert.began) / MINUTE);
        format!(
            "seed {seed}, {}: {name} on {} for {minutes}m, {:?}",
            kind.name,
            when(alert.began, &calendar),
            alert.against
        )
    };
    let known_failures = results.failures.len();
    results.failures.extend(monitor.alerts.iter().filter(|alert| alert.is_page()).map(describe));
    let mut is_forgiven = |alert: &Alert| abandoned.remove(&*alert.group).is_some();
    let late =
        monitor.alerts.iter().filter(|alert| !alert.is_page() && alert.began > start + WEEK && !is_forgiven(alert));
    results.warnings.entry(seed).or_default().extend(late.map(describe).inspect(|text| println!("Warning: {text}")));
    let sizes = monitor.stored.iter().filter(|(_, bytes)| bytes.len() > LARGEST_PIECE);
    results.failures.extend(sizes.map(|(piece, bytes)| format!("seed {seed}: {piece} takes {} bytes", bytes.len())));
    for (promise, outcome) in outcomes {
        let (tried, worst) = results.promises.entry(promise).or_insert((0, i64::MIN));
        *tried += 1;
        match outcome {
            Ok(figure) => *worst = figure.max(*worst),
            Err(cause) => results.failures.push(format!("seed {seed}, {}: {promise}: {cause}", kind.name)),
        }
    }
    results.failures[known_failures..].iter().for_each(|text| println!("Failure: {text}"));
}

#[test]
fn no_healthy_group_pages_and_each_sick_twin_is_caught() {
    let only = std::env::var("KIND").ok();
    let is_wanted = |kind: &&Kind| only.as_ref().is_none_or(|only| only.split(',').any(|name| name == kind.name));
    let of_seed = |seed| kinds(seed).filter(is_wanted).map(move |kind| (kind, seed));
    let (runs, results) = (Mutex::new(crate::seeds("FLEET_SEEDS").flat_map(of_seed)), Mutex::default());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, Into::into) {
            scope.spawn(|| {
                while let Some((kind, seed)) = { runs.lock().unwrap().next() } {
                    run(kind, seed, &results)
                }
            });
        }
    });

    let Results { mut failures, warnings, promises } = results.into_inner().unwrap();
    for (&seed, warnings) in &warnings {
        let allowed = kinds(seed).count() * (WEEKS as usize - 1) / 4;
        failures.extend((warnings.len() > allowed).then(|| format!("seed {seed}: too many warnings: {warnings:#?}")));
    }
    println!("Warnings by seed: {:?}\n{promises:#?}", Vec::from_iter(warnings.values().map(Vec::len)));
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
    assert!(only.is_some() || promises.len() >= 8, "too few promises were tried: {promises:?}");
}
