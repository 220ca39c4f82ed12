//! The geometry of the pages' charts, in a box of 100 by 100.

use std::fmt::Write;

use crate::model::Point;
use crate::view::{Figure, PartitionView};

type Pick = fn(&Point) -> f32;

pub struct Chart {
    pub title: &'static str,
    /// The figure at the top of the box.
    pub top: String,
    /// How long ago its left edge was.
    pub span: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub name: &'static str,
    pub path: String,
}

impl Chart {
    /// None until there are two points.
    pub fn all(points: &[Point]) -> Vec<Self> {
        let rates: [(_, Pick); 2] =
            [("written", |point| point.written_offsets_per_second), ("read", |point| point.read_offsets_per_second)];
        let charts = [
            Self::new("Time behind", points, &[("lag", |point| point.lag_seconds)], f32::as_time),
            Self::new("Offsets behind", points, &[("lag", |point| point.lag_offsets)], f32::as_count),
            Self::new("Offsets per second", points, &rates, f32::as_rate),
        ];
        charts.into_iter().flatten().collect()
    }

    fn new(
        title: &'static str,
        points: &[Point],
        lines: &[(&'static str, Pick)],
        words: fn(&f32) -> String,
    ) -> Option<Self> {
        let [first, .., last] = points else { return None };
        let span = last.time - first.time;
        let top = lines
            .iter()
            .flat_map(|(_, pick)| points.iter().map(pick))
            .filter(|value| value.is_finite())
            .fold(1.0, f32::max);
        let line = |&(name, pick): &(_, Pick)| {
            let mut path = String::new();
            // What was unknown stays a gap.
            for run in points.split(|point| !pick(point).is_finite()) {
                for (index, point) in run.iter().enumerate() {
                    let x = (point.time - first.time).div_duration_f32(span) * 100.0;
                    let _ = write!(
                        path,
                        "{}{x:.1} {:.1}",
                        if index == 0 { 'M' } else { 'L' },
                        99.0 - pick(point) / top * 96.0
                    );
                }
            }
            Line { name, path }
        };
        Some(Self { title, top: words(&top), span: span.as_time(), lines: lines.iter().map(line).collect() })
    }
}

/// Where a commit sits in the retained log. From the left: what expired unread, what was read, and what waits.
pub struct LogBar {
    pub start: f64,
    pub commit: f64,
}

impl LogBar {
    pub fn of(partition: &PartitionView) -> Option<Self> {
        let (start, commit, end) = (partition.start_offset?, partition.committed_offset?, partition.end_offset?);
        let left = start.min(commit);
        let place = |offset: i64| {
            if end > left { ((offset - left) as f64 / (end - left) as f64 * 100.0).min(100.0) } else { 100.0 }
        };
        Some(Self { start: if commit < start { place(start) } else { 0.0 }, commit: place(commit) })
    }
}
