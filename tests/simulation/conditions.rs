//! Each condition that is not about loss: when it comes, and when it goes.

use lagwatch::model::GroupCondition::{
    Behind, Dormant, FarBehind, Growing, LossAhead, Missing, OffsetsExpiring, Rebalancing, Stalled, Stopped,
};
use lagwatch::model::{Detail, Time};

use crate::for_each_seed;
use crate::reader::Reader;
use crate::world::{DAY, HOUR, MINUTE, World};

#[test]
fn a_member_that_hangs_is_stalled_and_one_that_left_is_stopped_even_across_a_restart() {
    for_each_seed("orders", |world| {
        world.pass(DAY + HOUR);
        let rate = std::mem::take(&mut world.conduct.rate);
        world.pass(9 * MINUTE);
        assert!(!world.watch.holds(Stalled));
        world.pass(2 * MINUTE);
        assert!(world.watch.holds(Stalled) && !world.watch.holds(Stopped));
        world.watch.kill();
        world.watch.start();
        world.pass(10);
        assert_eq!(world.watch.periods[&Stalled].len(), 1);
        world.conduct.running = false;
        world.pass(10);
        assert!(world.watch.holds(Stopped) && !world.watch.holds(Stalled));
        (world.conduct.running, world.conduct.rate) = (true, rate);
        world.pass(20);
        assert!(!world.watch.holds(Stopped) && !world.watch.holds(Stalled));
    });
}

#[test]
fn a_stopped_group_is_still_stopped_after_its_topic_was_hidden_for_a_poll() {
    for_each_seed("orders", |world| {
        world.pass(HOUR);
        world.conduct.running = false;
        world.pass(11 * MINUTE);
        let consumed = world.watch.progress().consumed;
        world.poll_with_the_topic_hidden();
        world.pass(10);
        assert!(world.watch.holds(Stopped) && !world.watch.holds(Dormant));
        assert_eq!(world.watch.progress().consumed, consumed);
    });
}

#[test]
fn a_slow_group_is_growing_then_behind_then_far_behind_and_each_only_once() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{max_lag: 15m, trend_window: 15m}]");
        world.pass(HOUR);
        let slowed = world.now();
        world.conduct.rate = world.write_rate / 2.0;
        world.pass(3 * HOUR);
        for (condition, minutes) in [(Growing, 10.0..16.0), (Behind, 28.0..32.0), (FarBehind, 117.0..123.0)] {
            let [period] = &world.watch.periods[&condition][..] else { panic!("{:?}", world.watch.periods) };
            assert!(minutes.contains(&(period.start().seconds_after(slowed) / 60.0)), "{condition:?} {period:?}");
        }
        world.conduct.rate = world.write_rate * 4.0;
        world.pass(20 * MINUTE);
        let minutes = world.watch.progress().catch_up_seconds.unwrap() / 60.0;
        assert!((9.0..11.0).contains(&minutes), "{minutes}");
        world.pass(15 * MINUTE);
        assert_eq!(world.watch.raised_after(world.now() - std::time::Duration::from_mins(1)), []);
    });
}

#[test]
fn an_hourly_job_that_misses_a_run_is_stopped_within_half_its_period() {
    for_each_seed("orders", |world| {
        world.conduct.rate = world.write_rate * 100.0;
        world.run(DAY, |world| world.conduct.running = world.second % HOUR < MINUTE);
        world.pass(10 * MINUTE);
        assert!(!world.watch.holds(Stopped));
        world.pass(20 * MINUTE);
        assert!(world.watch.holds(Stopped));
    });
}

#[test]
fn a_group_never_seen_alive_is_dormant_and_warns_but_never_pages() {
    for_each_seed("orders", |world| {
        world.watch.kill();
        world.pass(MINUTE);
        world.conduct.running = false;
        world.pass(2 * DAY);
        world.watch.start();
        world.pass(DAY + 6 * HOUR);
        assert_eq!(world.watch.raised_after(Time(0)), [LossAhead, Dormant]);
    });
}

#[test]
fn endless_rebalancing_is_a_condition_and_a_deployment_is_not() {
    for_each_seed("orders", |world| {
        let churn = |world: &mut World| world.member_id += u32::from(world.second % 40 == 0);
        world.run(3 * MINUTE, churn);
        world.pass(HOUR);
        assert_eq!(world.watch.raised_after(Time(0)), []);
        world.run(7 * MINUTE, churn);
        assert!(world.watch.holds(Rebalancing));
        world.pass(5 * MINUTE);
        assert!(!world.watch.holds(Rebalancing));
    });
}

#[test]
fn an_idle_groups_commits_are_announced_to_expire_and_an_expected_group_is_then_missing() {
    for_each_seed("orders", |world| {
        world.configure("expected_groups: [{group: billing}]");
        world.pass(HOUR);
        (world.write_rate, world.conduct.running) = (0.0, false);
        world.pass(6 * DAY - HOUR);
        assert!(!world.watch.holds(OffsetsExpiring));
        world.pass(DAY + HOUR);
        assert!(world.watch.holds(OffsetsExpiring) && !world.watch.holds(Missing));
        world.readers.fill_with(Reader::default);
        world.pass(MINUTE);
        assert!(world.watch.holds(Missing) && !world.watch.holds(OffsetsExpiring));
        let expired =
            world.watch.other_events.iter().filter(|event| matches!(event.detail, Detail::OffsetsExpired { .. }));
        assert_eq!(expired.count(), 1);
    });
}
