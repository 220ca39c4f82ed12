//! A threshold that the user set alerts on time, in a group that has no record at all.

use lagwatch::model::GroupCondition::{self, *};
use lagwatch::model::Time;

use crate::for_each_seed;
use crate::world::{HOUR, MINUTE, World, seconds};

/// The group falls sick half a minute after lagwatch has started. The condition must come within these seconds of that.
fn assert_raised(yaml: &str, condition: GroupCondition, (from, until): (i64, i64), sickness: impl Fn(&mut World)) {
    for_each_seed("orders", |world| {
        world.configure(yaml);
        world.pass(30);
        let began = world.now();
        world.run(until, &sickness);
        let after = world.watch.periods.get(&condition).map(|periods| periods[0].start().seconds_after(began) as i64);
        assert!(after >= Some(from) && world.watch.holds(condition), "{yaml}: {condition:?} after {after:?} s");
    });
}

fn hangs(world: &mut World) {
    world.conduct.rate = 0.0;
}

fn dies(world: &mut World) {
    world.conduct.running = false;
}

fn reads_half(world: &mut World) {
    world.conduct.rate = world.write_rate / 2.0;
}

#[test]
fn stall_after() {
    assert_raised("policies: [{stall_after: 1m}]", Stalled, (45, 80), hangs);
    assert_raised("policies: [{stall_after: 1m}]", Stopped, (45, 80), dies);
    assert_raised("policies: [{stall_after: 30m}]", Stalled, (29 * MINUTE, 31 * MINUTE), hangs);
}

#[test]
fn max_lag() {
    assert_raised("policies: [{max_lag: 1m}]", Behind, (45, 100), hangs);
    assert_raised("policies: [{max_lag: 1m}]", Behind, (45, 100), dies);
    assert_raised("policies: [{max_lag: 1m}]", Behind, (100, 180), reads_half);
    assert_raised("policies: [{max_lag: 1m}]", FarBehind, (59 * MINUTE, 61 * MINUTE), dies);
}

#[test]
fn max_lag_critical() {
    let yaml = "policies: [{max_lag: 1m, max_lag_critical: 2m}]";
    assert_raised(yaml, FarBehind, (105, 160), hangs);
    assert_raised(yaml, FarBehind, (105, 160), dies);
    assert_raised(yaml, FarBehind, (220, 300), reads_half);
}

#[test]
fn trend_window() {
    assert_raised("policies: [{trend_window: 2m}]", Growing, (60, 150), reads_half);
}

#[test]
fn rebalance_after() {
    let churns = |world: &mut World| world.member_id += 1;
    assert_raised("policies: [{rebalance_after: 1m}]", Rebalancing, (60, 80), churns);
}

#[test]
fn loss_warning_and_loss_critical() {
    let yaml = "policies: [{loss_warning: 30m, loss_critical: 10m}]";
    for sickness in [hangs, dies] {
        let on_a_short_retention = |world: &mut World| {
            world.retention.time = Some(seconds(HOUR));
            sickness(world);
        };
        assert_raised(yaml, LossAhead, (29 * MINUTE, 31 * MINUTE), on_a_short_retention);
        assert_raised(yaml, LossImminent, (48 * MINUTE, 50 * MINUTE), on_a_short_retention);
    }
}

#[test]
fn expected_groups() {
    let yaml = "expected_groups: [{group: billing}]";
    assert_raised(yaml, Stalled, (9 * MINUTE, 11 * MINUTE), hangs);
    assert_raised(yaml, FarBehind, (59 * MINUTE, 61 * MINUTE), dies);
    assert_raised(yaml, Missing, (10, MINUTE), |world| {
        world.conduct.running = false;
        world.readers.iter_mut().for_each(|reader| reader.commit = None);
    });
}

#[test]
fn without_a_promise_the_same_faults_only_warn_on_the_first_day() {
    for (sickness, warning) in [(hangs as fn(&mut World), PossiblyStalled), (dies, Stopped), (reads_half, Behind)] {
        for_each_seed("orders", |world| {
            world.pass(30);
            world.run(3 * HOUR, sickness);
            assert!(world.watch.holds(warning), "{warning:?}");
            assert_eq!(world.watch.pages_after(Time(0)), []);
        });
    }
}
