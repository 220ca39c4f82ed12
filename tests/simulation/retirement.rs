//! Topics that a group has left, and groups that have gone for good.

use lagwatch::model::GroupCondition::{FarBehind, LossImminent, Lost, Stopped};
use lagwatch::model::{Detail, Time};

use crate::for_each_seed;
use crate::truth::audit;
use crate::world::{DAY, HOUR, MINUTE, World, seconds};

/// Until well after retention has overtaken it.
fn leave_the_topic(world: &mut World) {
    world.retention.time = Some(seconds(3 * HOUR));
    world.logs.iter_mut().for_each(|log| log.segment = world.write_rate as i64 * 10 * MINUTE);
    world.pass(30 * MINUTE);
    world.is_subscribed = false;
    world.pass(4 * HOUR);
    assert_eq!(world.watch.count(|event| matches!(event, Detail::TopicLeft { .. })), 1);
}

#[test]
fn a_left_topic_warns_once_and_loses_nothing_unless_the_group_returns() {
    for_each_seed("orders", |world| {
        leave_the_topic(world);
        assert_eq!(world.watch.raised_after(Time(0)), [Stopped]);
        assert_eq!(world.watch.periods[&Stopped].len(), 1);
        assert_eq!(world.watch.progress().totals.lost, [0, 0]);
        world.is_subscribed = true;
        world.pass(MINUTE);
        assert!(audit(world) > 0 && world.watch.holds(Lost));
    });
}

#[test]
fn a_left_topic_that_a_policy_names_pages_and_counts_its_loss() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{match: {topic: orders}, labels: {team: pay}}]");
        leave_the_topic(world);
        assert_eq!(world.watch.pages_after(Time(0)), [Lost, LossImminent, FarBehind]);
        assert!(audit(world) > 0);
        world.is_subscribed = true;
        world.pass(MINUTE);
        audit(world);
    });
}

#[test]
fn a_retired_group_does_not_come_back_to_life_when_a_quiet_partition_gets_a_record() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{max_lag: 15m}]");
        world.sight.poll_takes = 60;
        world.set_partitions(2);
        world.pass(10 * MINUTE);
        world.silent = vec![1];
        world.pass(10 * MINUTE);
        world.conduct.running = false;
        world.pass(8 * HOUR);
        assert_eq!(world.watch.pages_after(Time(0)), [FarBehind]);
        let retired = world.now();
        world.pass(HOUR);
        world.write(1, 1);
        world.pass(DAY / 2);
        assert_eq!(world.watch.pages_after(retired), [], "{:?}", world.watch.periods);
    });
}

#[test]
fn nor_does_one_that_never_had_members_and_paged_against_its_record() {
    for_each_seed("orders", |world| {
        (world.conduct.joins, world.sight.poll_takes) = (false, 120);
        world.set_partitions(2);
        // From Friday morning to Monday's, since a stop at its first weekend only warns.
        world.pass(3 * DAY);
        world.silent = vec![1];
        world.pass(10 * MINUTE);
        world.conduct.running = false;
        world.pass(8 * HOUR);
        assert_eq!(world.watch.pages_after(Time(0)), [FarBehind]);
        let retired = world.now();
        world.write(1, 1);
        world.pass(8 * HOUR);
        assert_eq!(world.watch.pages_after(retired), [], "{:?}", world.watch.periods);
    });
}

#[test]
fn nor_one_whose_only_partition_is_emptied_and_written_again() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{max_lag: 15m}]");
        (world.retention.time, world.sight.poll_takes) = (Some(seconds(6 * HOUR)), 60);
        world.set_partitions(1);
        world.pass(10 * MINUTE);
        world.conduct.running = false;
        world.pass(10 * MINUTE);
        world.write_rate = 0.0;
        world.pass(9 * HOUR);
        assert!(world.logs[0].range.is_empty());
        let retired = world.now();
        world.write(0, 5);
        world.pass(8 * HOUR);
        assert_eq!(world.watch.pages_after(retired), [], "{:?}", world.watch.periods);
        audit(world);
    });
}
