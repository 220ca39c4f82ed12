//! What is counted as lost, against what the consumer truly never received.

use crate::for_each_seed;
use crate::log::RECORD_BYTES;
use crate::truth::audit;
use crate::world::{HOUR, MINUTE, World, seconds};

/// Kills lagwatch about once an hour, for anything from a second to twenty minutes.
fn restart_at_random(world: &mut World) {
    match world.watch.tracker {
        Some(_) if world.random.i64(0..HOUR) == 0 => {
            world.watch.kill();
            if world.random.bool() {
                world.watch.start();
            }
        }
        None if world.random.i64(0..5 * MINUTE) == 0 => world.watch.start(),
        _ => {}
    }
}

fn with_short_retention(world: &mut World) {
    let kept = world.random.i64(2 * HOUR..4 * HOUR);
    match world.random.bool() {
        true => world.retention.time = Some(seconds(kept)),
        false => world.retention.bytes = Some((world.write_rate * kept as f64) as u64 * RECORD_BYTES),
    }
    let segment = world.write_rate as i64 * world.random.i64(10 * MINUTE..HOUR);
    world.logs.iter_mut().for_each(|log| log.segment = segment);
    world.conduct.resets_to_latest = world.random.bool();
    world.conduct.commit_every = [1, 5, 30][world.random.usize(..3)];
    world.pass(HOUR);
}

/// Lets everything that is pending come to light.
fn settle(world: &mut World) {
    if world.watch.tracker.is_none() {
        world.watch.start();
    }
    world.retention = Default::default();
    world.pass(30 * MINUTE);
}

#[test]
fn a_live_slow_consumers_losses_lie_within_the_bounds_through_restarts() {
    for_each_seed("orders", |world| {
        with_short_retention(world);
        world.conduct.rate = world.write_rate * world.between(0.1, 0.6);
        world.run(20 * HOUR, restart_at_random);
        settle(world);
        assert!(audit(world) > 0);
    });
}

#[test]
fn so_do_those_of_a_consumer_that_stops_and_comes_back() {
    for_each_seed("orders", |world| {
        with_short_retention(world);
        for is_last in [false, false, true] {
            // Either it leaves, or it hangs.
            let rate = world.conduct.rate;
            (world.conduct.running, world.conduct.rate) = (world.random.bool(), 0.0);
            let outage = world.random.i64(6 * HOUR..8 * HOUR);
            world.run(outage, restart_at_random);
            if !is_last {
                (world.conduct.running, world.conduct.rate) = (true, rate);
                let calm = world.random.i64(HOUR..6 * HOUR);
                world.run(calm, restart_at_random);
            }
        }
        settle(world);
        assert!(audit(world) > 0);
    });
}

#[test]
fn a_consumer_that_is_late_but_loses_nothing_is_charged_nothing() {
    for_each_seed("orders", |world| {
        with_short_retention(world);
        world.conduct.rate *= world.between(1.0, 30.0);
        for _ in 0..4 {
            world.conduct.running = false;
            let outage = world.random.i64(MINUTE..110 * MINUTE);
            world.run(outage, restart_at_random);
            world.conduct.running = true;
            world.run(3 * HOUR, restart_at_random);
        }
        settle(world);
        assert_eq!(audit(world), 0);
        assert_eq!(world.watch.progress().totals.lost, [0, 0]);
        assert_eq!(world.watch.progress().totals.resets, 0);
    });
}
