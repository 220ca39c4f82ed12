//! Verdicts while lagwatch sees less than it should: no log dirs, no cluster, or a poll only now and then.

use std::time::Duration;

use lagwatch::model::GroupCondition::{LossImminent, Stalled, Stopped};
use lagwatch::model::{Retention, Time};

use crate::for_each_seed;
use crate::log::RECORD_BYTES;
use crate::world::{HOUR, MINUTE, World, seconds};

/// The topic keeps about two hours by size, and a group that reads a fifth of it pages.
fn fall_behind(world: &mut World, time: Option<Duration>) {
    let bytes = (world.write_rate * 2.0 * HOUR as f64) as u64 * RECORD_BYTES;
    world.retention = Retention { time, bytes: Some(bytes) };
    world.pass(10 * MINUTE);
    world.conduct.rate = world.write_rate * 0.2;
    world.pass(90 * MINUTE);
    assert!(world.watch.holds(LossImminent));
}

fn assert_over_once_caught_up(world: &mut World) {
    world.conduct.rate = world.write_rate * 100.0;
    world.pass(30 * MINUTE);
    assert!(!world.watch.holds(LossImminent));
    assert_eq!(world.watch.progress().lapsed, []);
}

#[test]
fn without_log_dirs_a_page_for_the_time_limit_ends_although_the_size_limit_cannot_be_judged() {
    for_each_seed("orders", |world| {
        world.sight.log_dirs = false;
        fall_behind(world, Some(seconds(2 * HOUR)));
        assert_over_once_caught_up(world);
    });
}

#[test]
fn with_only_that_size_limit_left_it_lapses_to_unknown_and_returns_with_the_log_dirs() {
    for_each_seed("orders", |world| {
        world.sight.log_dirs = false;
        fall_behind(world, Some(seconds(2 * HOUR)));
        world.retention.time = None;
        world.run(15 * MINUTE, |world| {
            assert!(world.watch.holds(LossImminent) || world.watch.progress().lapsed.contains(&LossImminent));
        });
        assert!(!world.watch.holds(LossImminent));
        world.sight.log_dirs = true;
        world.pass(2 * MINUTE);
        assert!(world.watch.holds(LossImminent) && world.watch.progress().lapsed.is_empty());
    });
}

#[test]
fn a_page_for_the_size_limit_goes_by_the_last_size_that_was_seen() {
    for_each_seed("orders", |world| {
        fall_behind(world, None);
        world.sight.log_dirs = false;
        world.watch.kill();
        world.watch.start();
        world.run(20 * MINUTE, |world| assert!(world.watch.holds(LossImminent)));
        assert_over_once_caught_up(world);
    });
}

/// Nobody can write, read or commit.
fn outage(world: &mut World, length: i64) {
    let before = (world.write_rate, world.conduct.rate);
    (world.sight.is_reachable, world.write_rate, world.conduct.rate) = (false, 0.0, 0.0);
    world.pass(length);
    (world.sight.is_reachable, (world.write_rate, world.conduct.rate)) = (true, before);
}

#[test]
fn an_outage_does_not_count_towards_a_stall() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{stall_after: 10m}]");
        world.pass(10 * MINUTE);
        let rate = std::mem::take(&mut world.conduct.rate);
        world.pass(MINUTE);
        outage(world, 30 * MINUTE);
        // The consumer takes a while to find its coordinator again.
        world.pass(MINUTE);
        world.conduct.rate = rate;
        world.pass(5 * MINUTE);
        assert_eq!(world.watch.pages_after(Time(0)), []);
    });
}

#[test]
fn a_time_in_which_only_lagwatch_was_away_does() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{stall_after: 20m}]");
        world.pass(10 * MINUTE);
        world.conduct.rate = 0.0;
        world.pass(11 * MINUTE);
        world.watch.kill();
        world.pass(10 * MINUTE);
        world.watch.start();
        world.pass(10);
        assert!(world.watch.holds(Stalled));
    });
}

#[test]
fn a_stall_that_had_paged_stands_through_an_outage() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{stall_after: 10m}]");
        world.pass(10 * MINUTE);
        world.conduct.rate = 0.0;
        world.pass(11 * MINUTE);
        outage(world, 30 * MINUTE);
        world.pass(MINUTE);
        assert!(world.watch.holds(Stalled));
        assert_eq!(world.watch.periods[&Stalled].len(), 1);
    });
}

#[test]
fn a_cadence_is_learned_where_a_poll_outlasts_three_intervals() {
    for_each_seed("orders", |world| {
        world.sight.poll_takes = 50;
        (world.conduct.joins, world.conduct.commit_every) = (false, 15 * MINUTE);
        world.pass(2 * HOUR);
        let (cadence, learned) = (world.watch.progress().cadence.unwrap().as_secs() as i64, world.now());
        assert!((13 * MINUTE..=16 * MINUTE).contains(&cadence), "{cadence}");
        world.pass(2 * HOUR);
        assert_eq!(world.watch.raised_after(learned), []);
        world.conduct.running = false;
        world.pass(HOUR);
        assert!(world.watch.holds(Stopped));
    });
}
