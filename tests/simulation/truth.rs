//! Holds the losses that lagwatch told of against what the consumer truly never received.

use std::ops::Range;

use lagwatch::model::{Loss, Offset};

use crate::world::World;

fn overlap(loss: &Loss, truth: &[Range<Offset>]) -> u64 {
    let common = |range: &Range<Offset>| range.end.min(loss.to_offset) - range.start.max(loss.from_offset);
    truth.iter().map(|range| common(range).max(0) as u64).sum()
}

/// Gives how many offsets were lost.
pub fn audit(world: &World) -> u64 {
    let mut total = 0;
    for (partition, (reader, log)) in (0..).zip(world.readers.iter().zip(&world.logs)) {
        let truth = reader.losses(log);
        let mut told: Vec<_> = world.watch.losses().filter(|loss| loss.partition == partition).collect();
        told.sort_by_key(|loss| loss.from_offset);
        for [first, next] in told.array_windows() {
            assert!(first.to_offset <= next.from_offset, "counted twice: {first:?} and {next:?}");
        }
        for loss in &told {
            let lost = overlap(loss, &truth);
            assert!((loss.at_least..=loss.at_most).contains(&lost), "{lost} were lost, not {loss:?}");
        }
        for range in &truth {
            let covered: u64 = told.iter().map(|loss| overlap(loss, std::slice::from_ref(range))).sum();
            let size = range.end.abs_diff(range.start);
            assert_eq!(covered, size, "{range:?} of {partition}, missed {:?}, told {told:#?}", reader.missed);
            total += size;
        }
    }
    let counted: u64 = world.watch.progress().totals.lost.iter().sum();
    assert_eq!(counted, world.watch.losses().map(|loss| loss.at_most).sum::<u64>());
    total
}
