//! Compares what was served with what the witness read.

use std::time::{Duration, Instant};

use lagwatch_lab::Metrics;

use super::witness::{Readings, Series};

/// Its commit never moves, and its verdict must be in every scrape.
pub const STOPPED_GROUP: &str = "stopped";

pub struct Look {
    pub began: Instant,
    pub took: Duration,
    pub metrics: Option<Metrics>,
}

#[derive(Debug, Default)]
pub struct Score {
    pub failed: usize,
    pub slowest: Duration,
    /// Series that the witness had been reading for two polls, in all scrapes, and those of them served right.
    pub readable: usize,
    pub right: usize,
    /// Values that were never true, and those older than two polls in a scrape that gave no sign of trouble.
    pub misleading: usize,
    /// Scrapes without the stopped group's verdict, or with one on a healthy group.
    pub wrong_verdicts: usize,
    /// From the witness's last failure to the last scrape with anything missing or stale.
    pub recovery: Duration,
}

pub fn judge(looks: &[Look], truth: &[(Series, Readings)], interval: Duration) -> Score {
    let mut score = Score::default();
    let failures = truth.iter().flat_map(|(_, readings)| readings).filter(|(_, value)| value.is_none());
    let healed = failures.map(|&(time, _)| time).chain(looks.first().map(|look| look.began)).max();
    for look in looks {
        score.slowest = score.slowest.max(look.took);
        let Some(metrics) = &look.metrics else {
            score.failed += 1;
            continue;
        };
        let (since, until) = (look.began - interval * 2, look.began + look.took);
        // A new witness knows nothing of what was true two polls ago, in the cluster before.
        if truth.iter().any(|(_, readings)| readings.first().is_none_or(|&(time, _)| time > since)) {
            continue;
        }
        let is_signalled = metrics.sum("up", &[]) == 0.0
            || metrics.select("scrape_collector_success", &[]).iter().any(|collector| collector.value == 0.0);
        for (series, readings) in truth {
            let (before, rest) = readings.split_at(readings.partition_point(|&(time, _)| time < since));
            let (during, after) = rest.split_at(rest.partition_point(|&(time, _)| time <= until));
            let is_readable = before.last().into_iter().chain(during).all(|(_, value)| value.is_some());
            let oldest_fresh = before.iter().rev().find_map(|&(_, value)| value).unwrap_or(0);
            let newest_true = after.iter().find_map(|&(_, value)| value).unwrap_or(i64::MAX);

            let served = series.served_in(metrics);
            let is_right = served.is_some_and(|value| (oldest_fresh..=newest_true).contains(&value));
            score.readable += usize::from(is_readable);
            score.right += usize::from(is_readable && is_right);
            score.misleading +=
                usize::from(served.is_some_and(|value| value > newest_true || (!is_right && !is_signalled)));
            if let Some(healed) = healed.filter(|_| !is_right) {
                score.recovery = look.began.saturating_duration_since(healed);
            }
        }
        let verdicts = metrics.select("group_condition", &[]);
        let is_stopped = metrics.has("group_condition", &[("consumergroup", STOPPED_GROUP), ("condition", "stopped")]);
        score.wrong_verdicts +=
            usize::from(!is_stopped || verdicts.iter().any(|held| held.labels["consumergroup"] != STOPPED_GROUP));
    }
    score
}
