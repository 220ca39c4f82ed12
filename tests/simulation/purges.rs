//! Deletions that can be mistaken for a group's own doing, or for its fault.

use lagwatch::model::GroupCondition::{Lost, PossiblyStalled, Stalled};

use crate::for_each_seed;
use crate::truth::audit;
use crate::world::{HOUR, MINUTE};

#[test]
fn with_the_retention_unknown_a_start_that_once_lands_on_the_commit_excuses_no_later_overtaking() {
    for resets_to_latest in [true, false] {
        for_each_seed("orders", |world| {
            (world.sight.settings, world.conduct.resets_to_latest) = (false, resets_to_latest);
            (world.conduct.rate, world.conduct.commit_every) = (world.write_rate / 2.0, 30);
            world.pass(20 * MINUTE + 5);
            world.logs[0].delete_before(world.readers[0].commit.unwrap());
            world.pass(HOUR);
            assert_eq!(world.watch.progress().totals.lost, [0, 0]);

            // The consumer resets and commits between two polls.
            world.conduct.commit_every = 1;
            world.pass(MINUTE + 5);
            let start = world.readers[0].commit.unwrap().midpoint(world.logs[0].range.end);
            world.logs[0].delete_before(start);
            world.pass(MINUTE);
            assert!(audit(world) > 0 && world.watch.holds(Lost));
        });
    }
}

#[test]
fn a_member_whose_log_was_emptied_is_not_stalled_until_there_is_something_to_read() {
    for_each_seed("orders", |world| {
        world.configure("policies: [{stall_after: 10m}]");
        world.pass(10 * MINUTE);
        world.conduct.rate = 0.0;
        world.pass(2 * MINUTE);
        world.write_rate = 0.0;
        world.logs.iter_mut().for_each(|log| log.delete_before(log.range.end));
        world.pass(HOUR);
        let has_stalled = |condition| world.watch.periods.contains_key(&condition);
        assert!(!has_stalled(Stalled) && !has_stalled(PossiblyStalled), "{:?}", world.watch.periods);
        assert!(audit(world) > 0);

        world.write(0, 5);
        world.pass(9 * MINUTE);
        assert!(!world.watch.holds(Stalled));
        world.pass(2 * MINUTE);
        assert!(world.watch.holds(Stalled));
    });
}
