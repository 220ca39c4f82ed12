//! Notices when the machine's clock steps.

use crate::model::Time;
use crate::store::Store;

pub fn notice_step(store: &Store) {
    let Some(millis) = Time::notice_step() else { return };
    // At once, since after a crash a step forward would pass for time in which lagwatch was down.
    store.follow_clock(Time::now());
    tracing::warn!(
        seconds = millis / 1000,
        own_time = %Time::now(),
        "the machine's clock has stepped, and lagwatch keeps its own time; restart it if the new time is the right one"
    );
}
