//! The partitions of one group are evidence for one another. When one has skipped to the end, a step on another that
//! was too large for reading was a skip too, although alone it would have had the benefit of the doubt.

use std::ops::Range;
use std::time::Duration;

use crate::model::{Offset, Time};

/// A consumer commits on each partition only once it has read something there, so one reset can take minutes to show.
const ONE_RESET: Duration = Duration::from_mins(10);

/// Of one group on one topic.
#[derive(Debug, Default)]
pub struct Skips {
    pub latest: Option<Time>,
    suspects: Vec<Suspect>,
}

#[derive(Debug)]
pub struct Suspect {
    pub partition: usize,
    pub range: Range<Offset>,
    /// What was deleted before that, and has the same benefit of the doubt.
    pub deleted: Range<Offset>,
    /// How much of it the group can have read.
    pub reach: Option<Offset>,
    pub time: Time,
}

impl Skips {
    pub fn new(latest: Option<Time>) -> Self {
        Self { latest, suspects: Vec::new() }
    }

    pub fn suspect(&mut self, suspect: Suspect) {
        self.suspects.retain(|earlier| earlier.partition != suspect.partition);
        self.suspects.push(suspect);
    }

    /// Those that a skip has now confirmed, on this topic or at `elsewhere` on another.
    pub fn take_confirmed(&mut self, elsewhere: Option<Time>, now: Time) -> Vec<Suspect> {
        self.suspects.retain(|suspect| now - suspect.time < ONE_RESET);
        let has_skipped = self.latest.max(elsewhere).is_some_and(|time| now - time < ONE_RESET);
        if has_skipped || self.suspects.is_empty() { std::mem::take(&mut self.suspects) } else { Vec::new() }
    }
}
