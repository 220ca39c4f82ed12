//! Turns a fault that comes and goes into a verdict.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::Time;
use crate::stored;

/// The faults that are present now. One that is not mentioned again keeps its state, so an unknown value changes
/// no verdict.
#[derive(Clone, Debug)]
pub struct Faults<K: Ord> {
    faults: BTreeMap<K, Fault>,
    /// Whether a verdict has been reached or lifted since this was last cleared.
    pub changed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Fault {
    since: Time,
    last_seen: Time,
    holds: bool,
}

impl<K: Ord> Default for Faults<K> {
    fn default() -> Self {
        Self { faults: BTreeMap::new(), changed: false }
    }
}

impl<K: Ord> Faults<K> {
    /// The verdict holds once the fault has been present, without a break, for `hold`.
    pub fn observe(&mut self, key: K, present: Option<bool>, hold: Duration, now: Time) {
        match present {
            Some(true) => {
                let fault = self.faults.entry(key).or_insert(Fault { since: now, last_seen: now, holds: false });
                fault.last_seen = now;
                if !fault.holds && now - fault.since >= hold {
                    fault.holds = true;
                    self.changed = true;
                }
            }
            Some(false) => {
                self.changed |= self.faults.remove(&key).is_some_and(|fault| fault.holds);
                if self.faults.is_empty() {
                    // An emptied tree keeps its node, and most groups are healthy.
                    self.faults.clear();
                }
            }
            None => {}
        }
    }

    /// The verdict holds at once, and until the fault has been gone for `linger`.
    pub fn observe_lingering(&mut self, key: K, present: Option<bool>, linger: Duration, now: Time) {
        let lingers = self.faults.get(&key).is_some_and(|fault| now - fault.last_seen < linger);
        self.observe(key, present.filter(|&present| present || !lingers), Duration::ZERO, now);
    }

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        self.faults.retain(|key, fault| {
            let kept = keep(key);
            self.changed |= fault.holds && !kept;
            kept
        });
    }

    pub fn holds(&self, key: &K) -> bool {
        self.faults.get(key).is_some_and(|fault| fault.holds)
    }

    /// Each verdict, with the time at which its fault began.
    pub fn verdicts(&self) -> impl Iterator<Item = (&K, Time)> {
        self.faults.iter().filter(|(_, fault)| fault.holds).map(|(key, fault)| (key, fault.since))
    }

    pub fn save<S>(&self, convert: impl Fn(&K) -> S) -> Vec<stored::Fault<S>> {
        let fault =
            |(key, &Fault { since, last_seen, holds })| stored::Fault { key: convert(key), since, last_seen, holds };
        self.faults.iter().map(fault).collect()
    }

    pub fn restore<S>(stored: Vec<stored::Fault<S>>, convert: impl Fn(S) -> K) -> Self {
        let fault = |stored::Fault { key, since, last_seen, holds }| (convert(key), Fault { since, last_seen, holds });
        Self { faults: stored.into_iter().map(fault).collect(), changed: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(samples: &[Option<bool>]) -> Vec<bool> {
        let mut faults = Faults::default();
        let observe = |(second, &present): (i64, _)| {
            faults.observe((), present, Duration::from_secs(2), Time(second * 1000));
            faults.holds(&())
        };
        (0..).zip(samples).map(observe).collect()
    }

    #[test]
    fn a_break_starts_the_wait_again() {
        let [yes, no] = [Some(true), Some(false)];
        assert_eq!(verdicts(&[yes, yes, no, yes, yes, yes, no]), [false, false, false, false, false, true, false]);
    }

    #[test]
    fn an_unknown_value_neither_reaches_nor_lifts_a_verdict() {
        assert_eq!(verdicts(&[Some(true), None, None, Some(true), None]), [false, false, false, true, true]);
    }
}
