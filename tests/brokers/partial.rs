//! A total that leaves something out says so.

use lagwatch::model::Commit::{self, At, Missing, Unknown};
use lagwatch::view::Totals;
use serde_json::Value;

use crate::scene::Scene;

fn group(second: Commit, records: i64) -> Value {
    let mut scene = Scene::new("");
    (scene.ends, scene.commits) = ([10, records], Some([At(10), second]));
    scene.minutes(1);
    scene.views()["groups"][0].take()
}

#[test]
fn a_total_is_partial_if_it_leaves_out_records_or_the_unknown() {
    for (second, records, is_partial) in
        [(Missing, 1_843, true), (Missing, 0, false), (Unknown, 0, true), (At(5), 5, false)]
    {
        let group = group(second, records);
        assert_eq!(group["lag_offsets"], 0);
        assert_eq!([&group["is_partial"], &group["topics"][0]["is_partial"]], [is_partial; 2], "{second:?} {records}");
        assert_eq!(group["uncommitted_partitions"], u32::from(second == Missing));
    }
}

#[test]
fn a_partial_total_is_marked_and_never_says_never() {
    let words = |totals: Totals| {
        [totals.lag(&0u64), totals.wait(&0.0), totals.time_left(&120.0), totals.time_left(&f64::INFINITY)]
    };
    assert_eq!(words(Totals { is_partial: true }), ["0+?", "0s+?", "2m or less", "unknown"]);
    assert_eq!(words(Totals { is_partial: false }), ["0", "0s", "2m", "never"]);
}
