//! The parts that several pieces of format 1 have.

use std::collections::BTreeMap;

use crate::model::Time;
use crate::stored;

pub type Faults<K> = (BTreeMap<K, (Time, Time, bool)>,);
pub type Written = (u64, Option<f64>);

pub fn faults<K, New>((faults,): Faults<K>, convert: impl Fn(K) -> New) -> Vec<stored::Fault<New>> {
    let fault = |(key, (since, last_seen, holds))| stored::Fault {
        key: convert(key),
        since,
        last_seen,
        holds,
        has_lapsed: false,
    };
    faults.into_iter().map(fault).collect()
}

pub fn written((offsets, estimated_bytes): Written) -> stored::Written {
    stored::Written { offsets, estimated_bytes }
}

pub fn each<Old, New>(items: impl IntoIterator<Item = Old>, convert: impl FnMut(Old) -> New) -> Vec<New> {
    items.into_iter().map(convert).collect()
}
