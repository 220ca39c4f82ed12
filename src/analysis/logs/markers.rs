//! Offsets that hold only transaction markers or aborted records. A consumer that has read everything can stop short
//! of them for ever.

use crate::model::{Offset, Tail};
use crate::stored;

#[derive(Debug, Default)]
pub struct Markers {
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    from: Offset,
    until: Offset,
    then_a_record: bool,
}

impl Markers {
    pub fn learn(&mut self, from: Offset, tail: Tail) {
        let new = Run { from, until: tail.empty_until, then_a_record: tail.then_a_record };
        match self.runs.iter_mut().find(|run| run.until == from) {
            Some(continued) => *continued = Run { from: continued.from, ..new },
            None => {
                self.runs.reserve_exact(1);
                self.runs.push(new);
            }
        }
    }

    /// The first offset from here on that may hold a record, and whether it is known to.
    pub fn skip(&self, offset: Offset) -> (Offset, bool) {
        let runs = self.runs.iter().filter(|run| (run.from..=run.until).contains(&offset));
        runs.map(|run| (run.until, run.then_a_record)).max().unwrap_or((offset, false))
    }

    pub fn first_offset(&self) -> Option<Offset> {
        self.runs.first().map(|run| run.from)
    }

    /// Keeps the runs in which one of these commits lies.
    pub fn keep_for(&mut self, commits: impl Iterator<Item = Offset> + Clone) {
        self.runs.retain(|run| commits.clone().any(|commit| (run.from..=run.until).contains(&commit)));
    }

    pub fn save(&self) -> Vec<stored::MarkerRun> {
        self.runs
            .iter()
            .map(|&Run { from, until, then_a_record }| stored::MarkerRun { from, until, then_a_record })
            .collect()
    }

    pub fn restore(stored: &[stored::MarkerRun]) -> Self {
        let run = |&stored::MarkerRun { from, until, then_a_record }| Run { from, until, then_a_record };
        Self { runs: stored.iter().map(run).collect() }
    }
}
