//! The analysis on simulated time, against a model of a log that knows the truth. `SEEDS=0..200` picks the runs of
//! the scenarios, and `FLEET_SEEDS` those of the fleet.

mod accounting;
mod conditions;
mod evidence;
mod expiry;
mod fleet;
mod forecast;
mod log;
mod promises;
mod purges;
mod quiet;
mod reader;
mod retirement;
mod skips;
mod truth;
mod uncommitted;
mod watch;
mod world;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use world::World;

fn seeds(variable: &str) -> Range<u64> {
    let seeds = std::env::var(variable).unwrap_or("0..2".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range, such as 0..200");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Plays the scenario once for each seed, and names all the seeds that fail.
fn for_each_seed(topic: &str, scenario: impl Fn(&mut World)) {
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| scenario(&mut World::new(seed, topic)))).is_err();
    let failed: Vec<_> = seeds("SEEDS").filter(fails).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} fail");
}
