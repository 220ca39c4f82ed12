//! Warnings before a loss, and the figures behind them.

use lagwatch::model::GroupCondition::{LossAhead, LossImminent, Lost};
use lagwatch::model::{Limit, Retention, Time};

use crate::for_each_seed;
use crate::log::RECORD_BYTES;
use crate::world::{DAY, HOUR, MINUTE, World, seconds};

fn assert_announced(world: &World, loss: Time) {
    for (condition, hours) in [(LossAhead, 12.0), (LossImminent, 1.0)] {
        let notice = world.watch.held_since(condition, loss).map(|since| loss.seconds_after(since) / 3600.0);
        assert!(notice >= Some(hours), "{condition:?} came {notice:?} hours before {loss}: {:?}", world.watch.periods);
    }
}

/// A consumer that is too slow, and stops for 48 s every few minutes.
fn slow_with_pauses(world: &mut World) -> impl FnMut(&mut World) + use<> {
    let (rate, mut next_pause) = (world.write_rate * world.between(0.2, 0.7), 0);
    move |world| {
        if world.second >= next_pause + 48 {
            next_pause = world.second + world.random.i64(MINUTE..10 * MINUTE);
        }
        world.conduct.rate = if world.second >= next_pause { 0.0 } else { rate };
    }
}

#[test]
fn overtaken_warns_twelve_hours_ahead_and_pages_an_hour_ahead() {
    for_each_seed("orders", |world| {
        world.pass(HOUR);
        let mut script = slow_with_pauses(world);
        let loss = world.run_to_loss(&mut script);
        assert_announced(world, loss);
        world.run(5 * MINUTE, script);
        assert!(world.watch.holds(Lost), "the lag looks perfect now, and the loss must still show");
    });
}

#[test]
fn so_does_a_size_limit() {
    for_each_seed("orders", |world| {
        let bytes = (world.write_rate * DAY as f64) as u64 * RECORD_BYTES;
        world.retention.bytes = Some(bytes);
        world.pass(HOUR);
        let script = slow_with_pauses(world);
        let loss = world.run_to_loss(script);
        assert_announced(world, loss);
    });
}

#[test]
fn so_does_a_slow_consumer_after_a_bulk_load_although_its_lag_falls() {
    for_each_seed("orders", |world| {
        world.pass(HOUR);
        let (usual, duration) = (world.write_rate, world.random.i64(10 * MINUTE..2 * HOUR));
        world.write_rate = world.conduct.rate * world.between(3.5, 8.0) * DAY as f64 / duration as f64;
        world.pass(duration);
        world.write_rate = usual * world.between(0.0, 1.0);
        world.pass(DAY);
        assert!(world.watch.progress().lag_growth < Some(0.0));
        let loss = world.run_to_loss(|_| {});
        assert_announced(world, loss);
    });
}

#[test]
fn the_headroom_is_a_safe_bound_whatever_the_producers_clock_says() {
    for_each_seed("orders", |world| {
        world.retention.time = Some(seconds(6 * HOUR));
        world.clock_error = [-4 * HOUR, 0, HOUR][world.random.usize(..3)];
        world.pass(HOUR);
        world.conduct.running = false;
        world.pass(10 * MINUTE);
        let (promised_at, headroom) = (world.now(), world.watch.progress().forecast.unwrap().headroom);
        let truth = (6 * HOUR + world.clock_error) as f64 - world.true_lag();
        // A timestamp from the future counts as the present.
        assert!(truth.min(6.0 * HOUR as f64) * 0.9 <= headroom && headroom <= truth + 10.0, "{headroom} for {truth}");
        assert!(world.run_to_loss(|_| {}).seconds_after(promised_at) + 30.0 >= headroom);
    });
}

#[test]
fn the_required_rate_avoids_the_loss() {
    for_each_seed("orders", |world| {
        world.retention.time = Some(seconds(6 * HOUR));
        world.conduct.rate = world.write_rate * world.between(0.1, 0.5);
        world.pass(5 * HOUR);
        let required = world.watch.progress().forecast.unwrap().required_rate.unwrap() / world.logs.len() as f64;
        assert!(required < world.write_rate * 1.2, "{required} is more than it takes");
        world.conduct.rate = required;
        world.pass(12 * HOUR);
        assert!(world.readers.iter().all(|reader| reader.missed.is_empty()));
    });
}

#[test]
fn a_retention_cut_pages_within_two_minutes_and_an_unlimited_topic_has_no_forecast() {
    for_each_seed("orders", |world| {
        world.pass(HOUR);
        world.conduct.rate = world.write_rate * 0.2;
        world.pass(5 * HOUR);
        assert!(!world.watch.holds(LossAhead));
        world.retention.time = Some(seconds(5 * HOUR));
        world.pass(2 * MINUTE);
        assert!(world.watch.holds(LossImminent));
        assert_eq!(world.watch.progress().forecast.unwrap().limit, Limit::Time);
        world.retention = Retention::default();
        world.pass(2 * MINUTE);
        assert_eq!(world.watch.progress().forecast, None);
        assert!(!world.watch.holds(LossAhead) && !world.watch.holds(LossImminent));
    });
}

#[test]
fn an_uneven_backlog_is_dated_in_the_first_minute_and_then_costs_few_lookups() {
    for_each_seed("orders", |world| {
        world.watch.kill();
        let usual = world.write_rate;
        let mut uneven = |world: &mut World| {
            if world.random.u32(..600) == 0 {
                world.write_rate = usual * [0.0, 0.01, 1.0, 20.0][world.random.usize(..4)];
            }
        };
        world.run(HOUR, &mut uneven);
        (world.conduct.running, world.write_rate) = (false, usual);
        let absence = world.random.i64(HOUR..DAY);
        world.run(absence, &mut uneven);
        world.watch.start();
        world.run(30, &mut uneven);
        let (dated, truth) = (world.watch.progress().lag_seconds.unwrap(), world.true_lag());
        assert!((dated - truth).abs() <= truth * 0.02, "{dated} for {truth}");

        let at_first = world.watch.lookups;
        world.run(HOUR, uneven);
        assert!(at_first <= 60 * world.logs.len() && world.watch.lookups - at_first <= 10, "{}", world.watch.lookups);
    });
}
