//! Partitions on which a living group has no commit.

use lagwatch::model::GroupCondition::{LossImminent, Lost, Uncommitted};
use lagwatch::model::{Detail, Time};

use crate::for_each_seed;
use crate::truth::audit;
use crate::world::{HOUR, MINUTE, seconds};

#[test]
fn a_member_that_never_commits_is_warned_of_paged_and_charged_what_was_written_since_its_assignment() {
    for_each_seed("orders", |world| {
        world.set_partitions(1);
        (world.write_rate, world.retention.time, world.logs[0].segment) = (0.0, Some(seconds(40 * MINUTE)), 1);
        (world.conduct.running, world.conduct.rate) = (false, 0.0);
        world.write(0, 300);
        world.pass(MINUTE);
        world.conduct.running = true;
        world.pass(MINUTE);
        let first = world.logs[0].range.end;
        world.write(0, 560);
        world.pass(15 * MINUTE);
        world.write(0, 240);
        assert!(world.watch.holds(Uncommitted));
        let headroom = world.watch.progress().forecast.unwrap().headroom / 60.0;
        assert!((24.0..26.0).contains(&headroom), "{headroom}");

        world.pass(20 * MINUTE);
        assert!(world.watch.holds(LossImminent) && !world.watch.holds(Lost));
        world.pass(11 * MINUTE);
        let told = Vec::from_iter(world.watch.losses().map(|loss| (loss.from_offset, loss.at_least, loss.at_most)));
        assert_eq!(told, [(first, 0, 560)]);
        assert!(world.watch.holds(Lost));
    });
}

#[test]
fn what_goes_just_before_its_first_commit_is_counted_too() {
    for_each_seed("orders", |world| {
        world.set_partitions(1);
        world.pass(10 * MINUTE);
        world.set_partitions(2);
        (world.readers[1].withholds_commits, world.conduct.rate) = (true, world.write_rate * 0.8);
        world.pass(20 * MINUTE);
        assert!(world.watch.holds(Uncommitted));
        world.logs[1].delete_before(world.readers[1].frontier + 100);
        world.readers[1].withholds_commits = false;
        world.pass(MINUTE);
        assert!(audit(world) > 0 && world.watch.holds(Lost));
    });
}

#[test]
fn records_from_before_its_assignment_are_no_loss_when_they_go() {
    for_each_seed("orders", |world| {
        world.set_partitions(1);
        (world.write_rate, world.conduct.running, world.readers[0].withholds_commits) = (0.0, false, true);
        world.write(0, 300);
        world.pass(MINUTE);
        world.conduct.running = true;
        world.pass(30 * MINUTE);
        let end = world.logs[0].range.end;
        world.logs[0].delete_before(end);
        world.pass(MINUTE);
        world.write(0, 50);
        world.readers[0].withholds_commits = false;
        world.pass(MINUTE);
        assert_eq!(world.watch.progress().totals.lost, [0, 0]);
        assert_eq!(world.watch.pages_after(Time(0)), []);
    });
}

#[test]
fn a_first_commit_far_into_a_new_partition_is_an_event_and_no_page() {
    for_each_seed("orders", |world| {
        world.set_partitions(1);
        world.pass(HOUR);
        world.set_partitions(2);
        (world.silent, world.readers[1].withholds_commits) = (vec![1], true);
        world.write(1, 1_100);
        world.pass(5 * MINUTE);
        world.readers[1].withholds_commits = false;
        world.pass(MINUTE);
        let is_first_commit = |event: &Detail| matches!(event, Detail::FirstCommit(step) if (step.partition, step.from_offset, step.to_offset) == (1, 0, 1_100));
        assert_eq!(world.watch.count(is_first_commit), 1);
        assert_eq!(world.watch.raised_after(Time(0)), []);
        assert_eq!(world.watch.progress().totals.lost, [0, 0]);
    });
}
