//! Runs that follow each other at an even period, whatever the time of day.

use std::time::Duration;

use super::pause::{Pause, Usual};
use crate::model::Time;

/// Enough to hold two weekends of a job that runs on weeknights, and still have a majority.
const KEPT: usize = 9;
/// Periods within this factor of the median are regular, and this share of them must be.
const REGULAR: f64 = 1.6;
const MAJORITY: f64 = 0.6;
/// How late a run may be, as a share of the period. Two runs in a row can be late and early, and a missed one must show
/// within half.
const LATE: std::ops::RangeInclusive<f64> = 0.25..=0.4;

#[derive(Clone, Debug, Default)]
pub struct Rhythm {
    /// The latest pauses, oldest first. Each one's end is the start of a run.
    pub pauses: Vec<Pause>,
    pub beat: Option<Beat>,
}

#[derive(Clone, Copy, Debug)]
pub struct Beat {
    pub period: Duration,
    pub pause: Duration,
    /// How many periods show it.
    pub evidence: usize,
    lateness: Duration,
    pub keeps_members: bool,
}

impl Rhythm {
    pub fn new(pauses: Vec<Pause>) -> Self {
        Self { beat: beat(&pauses), pauses }
    }

    pub fn add(&mut self, pause: Pause) {
        self.pauses.drain(..(self.pauses.len() + 1).saturating_sub(KEPT));
        self.pauses.reserve_exact(1);
        self.pauses.push(pause);
        self.beat = beat(&self.pauses);
    }

    pub fn usual(&self, began: Time) -> Option<Usual> {
        let Beat { period, pause, lateness, keeps_members, .. } = self.beat?;
        // Where it mostly runs, as between deployments, only the length of the pause is a habit.
        if pause < period / 3 {
            return Some(Usual { ends: began + pause, due: began + pause.mul_f64(1.5), keeps_members });
        }
        let next_run =
            self.run_before(began).map_or(began + pause, |last_run| last_run + period - self.delay(last_run, period));
        // A job that sleeps after its work starts later when the work took longer.
        Some(Usual { ends: next_run, due: (next_run + lateness).max(began + pause.mul_f64(1.1)), keeps_members })
    }

    /// How much of a run's start is likely to have been time in a queue, which does not put off the next.
    fn delay(&self, run: Time, period: Duration) -> Duration {
        let since_last = self.run_before(run - period / 2).map_or(period, |last_run| run - last_run);
        if since_last < period.mul_f64(REGULAR) { since_last.saturating_sub(period) / 2 } else { Duration::ZERO }
    }

    /// When the last run before this time started.
    pub fn run_before(&self, time: Time) -> Option<Time> {
        self.pauses.iter().rev().map(|pause| pause.ended).find(|&started| started <= time)
    }
}

fn beat(pauses: &[Pause]) -> Option<Beat> {
    let mut periods: Vec<_> =
        pauses.array_windows().map(|[before, pause]| (pause.ended - before.ended, pause)).collect();
    periods.sort_by_key(|&(period, _)| period);
    let (all, median) = (periods.len(), periods.get(periods.len().saturating_sub(1) / 2)?.0);
    periods.retain(|(period, _)| (median.div_f64(REGULAR)..=median.mul_f64(REGULAR)).contains(period));
    let evidence = periods.len();
    if evidence < 2 || (evidence as f64) < all as f64 * MAJORITY {
        return None;
    }
    let period = periods.iter().map(|&(period, _)| period).sum::<Duration>() / evidence as u32;
    // One long period is an accident, such as the night on which the clocks go back.
    let latest = periods[evidence - if evidence > 3 { 2 } else { 1 }].0.saturating_sub(period);
    Some(Beat {
        period,
        pause: periods.iter().map(|(_, pause)| pause.length()).sum::<Duration>() / evidence as u32,
        evidence,
        lateness: latest.mul_f64(1.15).clamp(period.mul_f64(*LATE.start()), period.mul_f64(*LATE.end())),
        keeps_members: periods.iter().filter(|(_, pause)| pause.keeps_members()).count() * 2 > evidence,
    })
}
