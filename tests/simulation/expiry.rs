//! Commits that expire or are deleted, and the group that comes back without them.

use lagwatch::model::GroupCondition::{Lost, OffsetsExpiring};
use lagwatch::model::{Detail, Time};

use crate::for_each_seed;
use crate::truth::audit;
use crate::world::{HOUR, MINUTE, World, seconds};

/// The broker keeps commits for four hours, so the warning is due after three.
fn with_short_lived_commits(world: &mut World) {
    world.offsets_retention = Some(seconds(4 * HOUR));
    world.set_partitions(2);
    world.pass(10 * MINUTE);
}

fn stop_at_the_end(world: &mut World) {
    world.write_rate = 0.0;
    world.pass(MINUTE);
    world.conduct.running = false;
}

/// The commits go, 5,000 records arrive on the first partition, and the group runs again.
fn come_back_without_commits(world: &mut World) {
    world.readers.iter_mut().for_each(|reader| reader.commit = None);
    world.pass(5 * MINUTE);
    world.write(0, 5_000);
    world.pass(5 * MINUTE);
    world.watch.kill();
    world.watch.start();
    world.conduct.running = true;
    world.pass(MINUTE);
}

#[test]
fn a_quiet_partitions_commit_is_announced_to_expire_and_what_is_then_skipped_counts() {
    for_each_seed("orders", |world| {
        world.conduct.joins = false;
        with_short_lived_commits(world);
        world.silent = vec![1];
        let fell_silent = world.now();
        world.pass(3 * HOUR - 5 * MINUTE);
        assert_eq!(world.watch.raised_after(fell_silent), []);
        world.pass(10 * MINUTE);
        assert!(world.watch.holds(OffsetsExpiring));
        world.pass(HOUR);
        (world.readers[1].commit, world.readers[1].withholds_commits) = (None, true);
        world.pass(10 * MINUTE);

        world.conduct.running = false;
        world.pass(MINUTE);
        world.write(1, 5_000);
        world.pass(20 * MINUTE);
        (world.conduct.running, world.readers[1].withholds_commits) = (true, false);
        world.pass(MINUTE);
        assert_eq!((audit(world), world.watch.progress().totals.lost), (5_000, [0, 5_000]));
        assert!(world.watch.holds(Lost) && !world.watch.holds(OffsetsExpiring));
    });
}

#[test]
fn a_group_whose_commits_expire_and_that_returns_at_the_end_has_skipped_what_came_between() {
    for_each_seed("orders", |world| {
        with_short_lived_commits(world);
        stop_at_the_end(world);
        world.pass(4 * HOUR);
        assert!(world.watch.holds(OffsetsExpiring));
        come_back_without_commits(world);
        assert_eq!(world.watch.count(|event| matches!(event, Detail::OffsetsExpired { unread: 0, .. })), 1);
        assert_eq!(world.watch.count(|event| matches!(event, Detail::GroupDeleted { .. })), 0);
        assert_eq!((audit(world), world.watch.progress().totals.lost), (5_000, [0, 5_000]));
        assert_eq!(Vec::from_iter(world.watch.losses().map(|loss| loss.still_on_disk)), [5_000]);
        assert!(world.watch.holds(Lost));
    });
}

#[test]
fn so_has_one_that_was_deleted() {
    for_each_seed("orders", |world| {
        with_short_lived_commits(world);
        stop_at_the_end(world);
        world.pass(MINUTE);
        come_back_without_commits(world);
        assert_eq!(world.watch.count(|event| matches!(event, Detail::GroupDeleted { unread: 0, .. })), 1);
        assert_eq!((audit(world), world.watch.progress().totals.lost), (5_000, [0, 5_000]));
        assert!(world.watch.holds(Lost));
    });
}

#[test]
fn one_that_returns_at_the_start_has_rewound_and_lost_nothing() {
    for_each_seed("orders", |world| {
        world.conduct.resets_to_latest = false;
        with_short_lived_commits(world);
        stop_at_the_end(world);
        world.pass(MINUTE);
        come_back_without_commits(world);
        world.pass(30 * MINUTE);
        assert_eq!(world.watch.count(|event| matches!(event, Detail::Rewind(_))), 2);
        assert_eq!((audit(world), world.watch.progress().totals.lost), (0, [0, 0]));
        assert_eq!(world.watch.pages_after(Time(0)), []);
    });
}
