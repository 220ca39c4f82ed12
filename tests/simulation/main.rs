//! The analysis on simulated time, against a model of a log that knows the truth. `SEEDS=0..200` picks the runs.

mod accounting;
mod conditions;
mod forecast;
mod log;
mod quiet;
mod reader;
mod watch;
mod world;

use std::panic::{AssertUnwindSafe, catch_unwind};

use world::World;

/// Plays the scenario once for each seed, and names all the seeds that fail.
fn for_each_seed(topic: &str, scenario: impl Fn(&mut World)) {
    let seeds = std::env::var("SEEDS").unwrap_or("0..2".to_owned());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range, such as 0..200");
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| scenario(&mut World::new(seed, topic)))).is_err();
    let failed: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).filter(fails).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} of {seeds} fail");
}
