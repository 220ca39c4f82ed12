//! Offsets that hold only transaction markers or aborted records. A consumer that has read everything can stop short
//! of them for ever.

use crate::model::{Offset, Tail, TailQuery};
use crate::stored;

/// A search that gets no further for this many polls has failed, and no longer holds a verdict back.
const PATIENCE_POLLS: u8 = 5;

#[derive(Debug, Default)]
pub struct Markers {
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Run {
    from: Offset,
    until: Offset,
    then_a_record: bool,
    /// Since the search last reached the end of the log.
    empty_fetches: u8,
    /// For how many more polls it counts as growing.
    patience: u8,
}

impl Run {
    fn holds(&self, offset: Offset) -> bool {
        (self.from..=self.until).contains(&offset)
    }
}

impl Markers {
    pub fn learn(&mut self, query: &TailQuery, Tail { empty_until, then_a_record }: Tail) {
        let index = self.runs.iter().position(|run| run.until == query.start).unwrap_or_else(|| {
            self.runs.reserve_exact(1);
            self.runs.push(Run { from: query.start, ..Run::default() });
            self.runs.len() - 1
        });
        let run = &mut self.runs[index];
        (run.until, run.then_a_record) = (empty_until, then_a_record);
        if then_a_record {
            run.patience = 0;
        } else if empty_until > query.start {
            run.patience = PATIENCE_POLLS;
            run.empty_fetches = if empty_until < query.end { query.empty_fetches.saturating_add(1) } else { 0 };
        }
    }

    /// Whether the search from this commit has found no record so far, and is still getting further.
    pub fn is_growing(&self, commit: Offset) -> bool {
        self.runs.iter().any(|run| run.patience > 0 && run.holds(commit)) && !self.skip(commit).1
    }

    pub fn is_any_growing(&self) -> bool {
        self.runs.iter().any(|run| run.patience > 0)
    }

    /// How many fetches in a row have led to this offset.
    pub fn empty_fetches(&self, offset: Offset) -> u8 {
        self.runs.iter().find(|run| run.until == offset).map_or(0, |run| run.empty_fetches)
    }

    /// The first offset from here on that may hold a record, and whether it is known to.
    pub fn skip(&self, offset: Offset) -> (Offset, bool) {
        let runs = self.runs.iter().filter(|run| run.holds(offset));
        runs.map(|run| (run.until, run.then_a_record)).max().unwrap_or((offset, false))
    }

    pub fn first_offset(&self) -> Option<Offset> {
        self.runs.first().map(|run| run.from)
    }

    /// Keeps the runs in which one of these commits lies.
    pub fn end_poll(&mut self, commits: impl Iterator<Item = Offset> + Clone) {
        self.runs.retain(|run| commits.clone().any(|commit| run.holds(commit)));
        self.runs.iter_mut().for_each(|run| run.patience = run.patience.saturating_sub(1));
    }

    pub fn save(&self) -> Vec<stored::MarkerRun> {
        self.runs
            .iter()
            .map(|&Run { from, until, then_a_record, patience, .. }| stored::MarkerRun {
                from,
                until,
                then_a_record,
                is_growing: patience > 0,
            })
            .collect()
    }

    pub fn restore(stored: &[stored::MarkerRun]) -> Self {
        let run = |&stored::MarkerRun { from, until, then_a_record, is_growing }| Run {
            from,
            until,
            then_a_record,
            empty_fetches: 0,
            patience: if is_growing { PATIENCE_POLLS } else { 0 },
        };
        Self { runs: stored.iter().map(run).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_growing_until_it_finds_a_record_or_gets_no_further() {
        let answer = |markers: &mut Markers, empty_until, then_a_record| {
            let start = markers.skip(10).0;
            let query = TailQuery { start, end: 9_000, empty_fetches: markers.empty_fetches(start) };
            markers.learn(&query, Tail { empty_until, then_a_record });
            markers.end_poll([10].into_iter());
            markers.is_growing(10)
        };
        let mut markers = Markers::default();
        let growing = [10, 50, 900, 900, 900, 900, 900, 950].map(|until| answer(&mut markers, until, false));
        assert_eq!(growing, [false, true, true, true, true, true, false, true]);
        assert_eq!(markers.empty_fetches(950), 3);
        assert!(Markers::restore(&markers.save()).is_growing(10));
        assert!(!answer(&mut markers, 960, true));
    }
}
