//! Healthy groups that look odd, and must wake nobody.

use lagwatch::model::GroupCondition::{FarBehind, LossImminent, Lost};
use lagwatch::model::Time;

use crate::for_each_seed;
use crate::world::{DAY, HOUR, MINUTE, World, seconds};

fn assert_quiet_after_a_day(world: &mut World, mut script: impl FnMut(&mut World)) {
    world.run(DAY, &mut script);
    let learned = world.now();
    world.run(DAY, script);
    assert_eq!(world.watch.raised_after(learned), [], "{:?}", world.watch.periods);
    assert_eq!(world.watch.progress().totals.lost, [0, 0]);
}

#[test]
fn an_hourly_job() {
    for_each_seed("orders", |world| {
        let (takes, mut starts) = (world.random.i64(5..20 * MINUTE), 0);
        world.conduct.rate = world.write_rate * 1.5 * HOUR as f64 / takes as f64;
        world.retention.time = Some(seconds(12 * HOUR));
        assert_quiet_after_a_day(world, |world| {
            if world.second % HOUR == 0 {
                starts = world.second + world.random.i64(0..MINUTE);
            }
            world.conduct.running = (starts..starts + takes).contains(&world.second);
        });
    });
}

#[test]
fn checkpoints_every_fifteen_minutes() {
    for_each_seed("orders", |world| {
        (world.conduct.joins, world.conduct.commit_every) = (world.random.bool(), 15 * MINUTE);
        world.retention.time = Some(seconds(6 * HOUR));
        assert_quiet_after_a_day(world, |world| {
            if world.second % HOUR == 0 {
                world.conduct.commit_every = 15 * MINUTE + world.random.i64(0..20);
            }
        });
    });
}

#[test]
fn a_silent_topic() {
    for_each_seed("orders", |world| {
        world.retention.time = Some(seconds(6 * HOUR));
        world.pass(HOUR);
        world.write_rate = [0.0, 1.0 / HOUR as f64, 1.0 / DAY as f64][world.random.usize(..3)];
        assert_quiet_after_a_day(world, |_| {});
    });
}

#[test]
fn a_burst_that_is_absorbed() {
    for_each_seed("orders", |world| {
        let (usual, at) = (world.write_rate, DAY + world.random.i64(0..20 * HOUR));
        // It leaves the group up to twelve minutes behind.
        let length = world.random.i64(5..4 * MINUTE);
        let rate = world.conduct.rate * (1.0 + world.between(1.0, 12.0) * MINUTE as f64 / length as f64);
        assert_quiet_after_a_day(world, |world| {
            world.write_rate = if (at..at + length).contains(&world.second) { rate } else { usual };
        });
    });
}

#[test]
fn a_purged_repartition_topic() {
    for topic in ["billing-totals-repartition", "purged-under-another-name"] {
        for_each_seed(topic, |world| {
            (world.conduct.purges, world.conduct.commit_every) = (true, [1, 30][world.random.usize(..2)]);
            world.retention = Default::default();
            let usual = world.write_rate;
            assert_quiet_after_a_day(world, |world| {
                world.write_rate = if world.second % (3 * HOUR) < 20 { usual * 20.0 } else { usual };
            });
        });
    }
}

#[test]
fn a_new_group_that_catches_up_from_the_start_never_pages() {
    for_each_seed("orders", |world| {
        world.conduct.running = false;
        world.watch.kill();
        let age = 3 * DAY + world.random.i64(0..DAY);
        world.pass(age);
        world.watch.start();
        world.pass(MINUTE);
        (world.conduct.running, world.conduct.resets_to_latest) = (true, false);
        world.conduct.rate = world.write_rate * world.between(2.0, 50.0);
        while world.second < age + HOUR || world.true_lag() > 60.0 {
            world.pass(HOUR);
        }
        assert_eq!(world.watch.pages_after(Time(0)), [], "{:?}", world.watch.periods);
    });
}

#[test]
fn a_retired_group_stops_paging() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{max_lag: 15m}]");
        world.pass(HOUR);
        world.conduct.running = false;
        world.pass(7 * HOUR);
        assert_eq!(world.watch.pages_after(Time(0)), [FarBehind]);
        let retired = world.now();
        world.pass(2 * DAY);
        assert_eq!(world.watch.pages_after(retired), []);
        world.run_to_loss(|_| {});
        world.pass(2 * HOUR);
        assert_eq!(world.watch.pages_after(retired), [Lost, LossImminent]);
        let lost = world.now();
        world.pass(2 * DAY);
        assert_eq!(world.watch.pages_after(lost), [], "{:?}", world.watch.periods);
        assert!(world.watch.progress().totals.lost[0] > 0, "the count goes on");
    });
}
