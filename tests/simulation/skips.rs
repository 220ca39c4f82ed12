//! Ranges that a reset to the end jumped over, and how much of each can still be read.

use lagwatch::model::{Cause, Loss};

use crate::for_each_seed;
use crate::truth::audit;
use crate::world::{HOUR, MINUTE, World, seconds};

fn skipped(world: &World) -> Vec<Loss> {
    let mut losses = Vec::from_iter(world.watch.losses().filter(|loss| loss.cause == Cause::Skipped).cloned());
    losses.sort_by_key(|loss| (loss.partition, loss.from_offset));
    losses
}

/// Deletes a little more than the group has read, on every partition.
fn overtake(world: &mut World) {
    for (log, reader) in world.logs.iter_mut().zip(&world.readers) {
        log.delete_before(reader.frontier + 100);
    }
}

/// A consumer at 5/s, on three partitions that get 45/s, resets to the end on all. `before` treats the last of them.
fn assert_three_ranges(before: impl Fn(&mut World)) {
    for (late_by, restarts) in [(14, false), (45, false), (200, false), (200, true)] {
        for_each_seed("orders", |world| {
            world.set_partitions(3);
            (world.write_rate, world.conduct.rate) = (15.0, 5.0 / 3.0);
            before(world);
            world.pass(3 * MINUTE);
            overtake(world);
            world.readers[2].withholds_commits = true;
            world.pass(late_by);
            if restarts {
                world.watch.kill();
                world.watch.start();
            }
            world.readers[2].withholds_commits = false;
            world.pass(MINUTE);
            let lost = audit(world);
            assert_eq!(Vec::from_iter(skipped(world).iter().map(|loss| loss.partition)), [0, 1, 2]);
            let counted: u64 = world.watch.progress().totals.lost.iter().sum();
            assert!(counted <= lost + lost / 10, "{counted} for {lost}");
        });
    }
}

#[test]
fn a_reset_on_three_partitions_gives_three_ranges_although_one_commit_comes_late() {
    assert_three_ranges(|_| {});
}

#[test]
fn so_it_does_if_that_commit_was_never_seen_to_move() {
    assert_three_ranges(|world| {
        (world.readers[2].commit, world.readers[2].withholds_commits) = (Some(world.logs[2].range.start), true);
    });
}

#[test]
fn and_if_it_is_the_first_on_its_partition() {
    assert_three_ranges(|world| {
        (world.write_rate, world.readers[2].withholds_commits) = (0.0, true);
        world.pass(20);
        world.write_rate = 15.0;
    });
}

/// The group is stopped for an hour, loses its place, and starts at the end.
fn skip_an_hour(world: &mut World) {
    world.conduct.running = false;
    world.pass(HOUR);
    overtake(world);
    world.pass(MINUTE);
    world.conduct.running = true;
    world.pass(5 * MINUTE);
}

#[test]
fn a_second_skip_leaves_the_first_to_be_followed_until_it_has_gone() {
    for_each_seed("orders", |world| {
        world.set_partitions(1);
        world.pass(10 * MINUTE);
        skip_an_hour(world);
        // Only without its commit can it skip again while the first range is on disk.
        world.conduct.running = false;
        world.pass(MINUTE);
        world.readers[0].commit = None;
        world.pass(30 * MINUTE);
        world.conduct.running = true;
        world.pass(MINUTE);
        audit(world);
        let on_disk = |world: &World| Vec::from_iter(skipped(world).iter().map(|loss| loss.still_on_disk));
        let [first, second] = &skipped(world)[..] else { panic!("{:?}", skipped(world)) };
        assert_eq!(on_disk(world), [first.at_most, second.at_most]);

        world.watch.kill();
        world.watch.start();
        for (start, left) in [(first.to_offset - 700, [700, second.at_most]), (second.to_offset - 9, [0, 9])] {
            world.logs[0].delete_before(start);
            world.pass(20);
            assert_eq!(on_disk(world), left);
        }
    });
}

#[test]
fn the_time_left_to_read_a_range_follows_the_retention() {
    for_each_seed("orders", |world| {
        world.pass(10 * MINUTE);
        skip_an_hour(world);
        let before = skipped(world)[0].on_disk_until.unwrap();
        world.retention.time = world.retention.time.map(|time| time + seconds(48 * HOUR));
        world.pass(2 * MINUTE);
        assert_eq!(skipped(world)[0].on_disk_until, Some(before + seconds(48 * HOUR)));
    });
}
