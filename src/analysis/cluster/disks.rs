//! Each broker's log directories, and when they will be full.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::model::{BrokerId, DiskReport, LogDir, Space, Survey, Time};
use crate::stored;

/// Growth is measured over this part of `disk_filling`: by default an hour, which spans many passes of retention.
const WINDOWS: u32 = 24;
const SAMPLES: u32 = 12;
/// A disk with more than this share free is left alone, and one with less than the other is filling whatever its trend.
const ROOMY: f64 = 0.4;
const NEARLY_FULL: f64 = 0.05;

#[derive(Debug, Default)]
pub struct Disks {
    /// Times and free bytes, oldest first.
    history: BTreeMap<(BrokerId, String), VecDeque<(Time, u64)>>,
    /// Of the brokers that answered the latest survey.
    latest: BTreeMap<BrokerId, Vec<DiskReport>>,
}

impl Disks {
    pub fn learn(&mut self, survey: &Survey, horizon: Duration, now: Time) {
        let window = horizon / WINDOWS;
        self.history.retain(|_, samples| samples.back().is_some_and(|&(time, _)| now - time < horizon));
        let disks = survey.disks.iter();
        self.latest = disks
            .map(|(broker, dirs)| (*broker, dirs.iter().map(|dir| self.follow(*broker, dir, window, now)).collect()))
            .collect();
    }

    pub fn of(&self, broker: BrokerId) -> Option<&[DiskReport]> {
        self.latest.get(&broker).map(Vec::as_slice)
    }

    pub fn has_offline(&self, broker: BrokerId) -> Option<bool> {
        Some(self.of(broker)?.iter().any(|disk| disk.offline))
    }

    pub fn is_filling(&self, broker: BrokerId, horizon: Duration) -> Option<bool> {
        let is_filling = |disk: &DiskReport| {
            let free = disk.space.map_or(1.0, |Space { capacity, free }| free as f64 / capacity as f64);
            free < NEARLY_FULL || (free < ROOMY && disk.time_to_full.is_some_and(|time| time < horizon.as_secs_f64()))
        };
        Some(self.of(broker)?.iter().any(is_filling))
    }

    fn follow(&mut self, broker: BrokerId, dir: &LogDir, window: Duration, now: Time) -> DiskReport {
        let time_to_full = dir.space.and_then(|Space { free, .. }| {
            let samples = self.history.entry((broker, dir.path.clone())).or_default();
            if samples.back().is_none_or(|&(time, _)| now - time >= window / SAMPLES) {
                samples.push_back((now, free));
            }
            while samples.get(1).is_some_and(|&(time, _)| now - time >= window) {
                samples.pop_front();
            }
            let &(time, before) = samples.front().filter(|&&(time, _)| now - time > window / 4)?;
            let seconds_per_byte = now.seconds_after(time) / before.saturating_sub(free) as f64;
            Some(if before > free { free as f64 * seconds_per_byte } else { f64::INFINITY })
        });
        let (path, offline, space) = (dir.path.clone(), dir.offline, dir.space);
        DiskReport { path, offline, bytes: (!offline).then_some(dir.bytes), space, time_to_full }
    }

    pub fn save(&self) -> Vec<stored::Disk> {
        let disks = self.history.iter().map(|((broker, path), samples)| {
            let samples = samples.iter().map(|&(time, free)| stored::DiskSample { time, free }).collect();
            stored::Disk { broker: *broker, path: path.clone(), samples }
        });
        disks.collect()
    }

    pub fn restore(stored: Vec<stored::Disk>) -> Self {
        let disks = stored.into_iter().map(|stored::Disk { broker, path, samples }| {
            ((broker, path), samples.iter().map(|sample| (sample.time, sample.free)).collect())
        });
        Self { history: disks.collect(), latest: BTreeMap::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_hours(24);

    /// Surveys a disk of 1,000,000 bytes each minute. Gives the last time to full, and whether it was ever filling.
    fn watch(minutes: u64, free: impl Fn(u64) -> u64) -> (Option<f64>, bool) {
        let (mut disks, mut was_filling) = (Disks::default(), false);
        for minute in 0..=minutes {
            let dir = LogDir { space: Some(Space { capacity: 1_000_000, free: free(minute) }), ..LogDir::default() };
            disks.learn(
                &Survey { disks: vec![(1, vec![dir])], ..Survey::default() },
                DAY,
                Time(minute as i64 * 60_000),
            );
            was_filling |= disks.is_filling(1, DAY).unwrap();
        }
        (disks.of(1).unwrap()[0].time_to_full.map(f64::round), was_filling)
    }

    #[test]
    fn steady_growth_gives_the_time_left_and_counts_once_the_disk_is_well_used() {
        assert_eq!(watch(10, |minute| 300_000 - minute * 1_000), (None, false));
        assert_eq!(watch(100, |minute| 900_000 - minute * 1_000), (Some(800.0 * 60.0), false));
        assert_eq!(watch(600, |minute| 900_000 - minute * 1_000), (Some(300.0 * 60.0), true));
    }

    #[test]
    fn the_sawtooth_of_retention_is_no_growth_but_a_full_disk_needs_none() {
        assert_eq!(watch(600, |minute| 300_000 - minute % 5 * 500), (Some(f64::INFINITY), false));
        assert_eq!(watch(0, |_| 40_000), (None, true));
    }
}
