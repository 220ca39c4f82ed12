//! How fast a partition is read and written, measured from one move of the commit to another so that a sawtooth
//! cancels out.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::judge::Pace;
use crate::model::{Offset, Time};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position {
    pub time: Time,
    pub commit: Offset,
    pub end: Offset,
}

/// The older and the newer of two positions. Each half window the newer takes the place of the older, from which the
/// pace is measured.
#[derive(Debug, Serialize, Deserialize)]
pub struct PaceWindow(pub [Position; 2]);

impl PaceWindow {
    pub fn new(position: Position) -> Self {
        Self([position; 2])
    }

    pub fn record(&mut self, position: Position, window: Duration) {
        let [_, newer] = self.0;
        if position.time - newer.time >= window / 2 {
            self.0 = [newer, position];
        }
    }

    /// Leaves out offsets that the commit passed without reading them.
    pub fn discount(&mut self, offsets: Offset) {
        self.0.iter_mut().for_each(|position| position.commit = position.commit.saturating_add(offsets));
    }

    pub fn pace_until(&self, to: Position) -> Option<Pace> {
        let [from, _] = self.0;
        let measured_over = Some(to.time - from.time).filter(|span| !span.is_zero())?;
        let rate = |from: Offset, to: Offset| (to.saturating_sub(from).max(0)) as f64 / measured_over.as_secs_f64();
        Some(Pace { read: rate(from.commit, to.commit), written: rate(from.end, to.end), measured_over })
    }
}
