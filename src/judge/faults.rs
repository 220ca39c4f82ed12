//! Turns a fault that comes and goes into a verdict.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::Time;
use crate::stored;

/// For how many polls a verdict stands without evidence: ten minutes by default.
const POLLS_WITHOUT_EVIDENCE: u32 = 60;
/// Evidence that stays away for this long was turned off on purpose.
const FORGET_LAPSED: Duration = Duration::from_hours(7 * 24);

/// The faults that are present now. An unknown value changes no verdict, until `lapse` finds that it has lasted.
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
    stage: Stage,
    unknown_since: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// It has not lasted for its hold.
    Pending,
    Holds,
    /// It held when it could last be seen, which is too long ago to alert on.
    Lapsed,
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
                let new = Fault { since: now, last_seen: now, stage: Stage::Pending, unknown_since: None };
                let fault = self.faults.entry(key).or_insert(new);
                (fault.last_seen, fault.unknown_since) = (now, None);
                if fault.stage != Stage::Holds && now - fault.since >= hold {
                    fault.stage = Stage::Holds;
                    self.changed = true;
                }
            }
            Some(false) => {
                self.changed |= self.faults.remove(&key).is_some_and(|fault| fault.stage != Stage::Pending);
                if self.faults.is_empty() {
                    // An emptied tree keeps its node, and most groups are healthy.
                    self.faults.clear();
                }
            }
            None => {
                if let Some(fault) = self.faults.get_mut(&key) {
                    fault.unknown_since.get_or_insert(now);
                }
            }
        }
    }

    /// The verdict holds at once, and until the fault has been gone for `linger`.
    pub fn observe_lingering(&mut self, key: K, present: Option<bool>, linger: Duration, now: Time) {
        let lingers = self.faults.get(&key).is_some_and(|fault| now - fault.last_seen < linger);
        if present != Some(false) || !lingers {
            self.observe(key, present, Duration::ZERO, now);
        }
    }

    /// Call it after each round of observing. A verdict whose evidence has stopped coming goes to unknown, never to ok.
    pub fn lapse(&mut self, interval: Duration, now: Time) {
        self.faults.retain(|_, fault| {
            let is_stale = fault.unknown_since.is_some_and(|since| now - since >= interval * POLLS_WITHOUT_EVIDENCE);
            if is_stale && fault.stage == Stage::Holds {
                (fault.stage, self.changed) = (Stage::Lapsed, true);
            }
            !is_stale || (fault.stage == Stage::Lapsed && now - fault.last_seen < FORGET_LAPSED)
        });
    }

    /// Call it instead while nothing at all can be seen, which has an alert of its own. Verdicts stand through that, and
    /// a hold starts again after it.
    pub fn interrupt(&mut self) {
        self.faults.retain(|_, fault| {
            fault.unknown_since = None;
            fault.stage != Stage::Pending
        });
    }

    /// For the keys whose evidence has been turned off, and so is not worth waiting for.
    pub fn lapse_at_once(&mut self, is_off: impl Fn(&K) -> bool) {
        self.faults.retain(|key, fault| {
            let is_stale = fault.unknown_since.is_some() && is_off(key);
            if is_stale && fault.stage == Stage::Holds {
                (fault.stage, self.changed) = (Stage::Lapsed, true);
            }
            !is_stale || fault.stage == Stage::Lapsed
        });
    }

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        self.faults.retain(|key, fault| {
            let kept = keep(key);
            self.changed |= fault.stage != Stage::Pending && !kept;
            kept
        });
    }

    pub fn holds(&self, key: &K) -> bool {
        self.since(key).is_some()
    }

    /// When the fault began, if its verdict holds.
    pub fn since(&self, key: &K) -> Option<Time> {
        self.faults.get(key).filter(|fault| fault.stage == Stage::Holds).map(|fault| fault.since)
    }

    /// Each verdict, with the time at which its fault began.
    pub fn verdicts(&self) -> impl Iterator<Item = (&K, Time)> {
        self.faults.iter().filter(|(_, fault)| fault.stage == Stage::Holds).map(|(key, fault)| (key, fault.since))
    }

    /// Each verdict that has lapsed, with the time at which it was last seen to hold.
    pub fn lapsed(&self) -> impl Iterator<Item = (&K, Time)> {
        self.faults.iter().filter(|(_, fault)| fault.stage == Stage::Lapsed).map(|(key, fault)| (key, fault.last_seen))
    }

    pub fn save<S>(&self, convert: impl Fn(&K) -> S) -> Vec<stored::Fault<S>> {
        let fault = |(key, &Fault { since, last_seen, stage, .. })| {
            let (holds, has_lapsed) = (stage == Stage::Holds, stage == Stage::Lapsed);
            stored::Fault { key: convert(key), since, last_seen, holds, has_lapsed }
        };
        self.faults.iter().map(fault).collect()
    }

    pub fn restore<S>(stored: Vec<stored::Fault<S>>, convert: impl Fn(S) -> K) -> Self {
        let fault = |stored::Fault { key, since, last_seen, holds, has_lapsed }| {
            let stage = if holds {
                Stage::Holds
            } else if has_lapsed {
                Stage::Lapsed
            } else {
                Stage::Pending
            };
            (convert(key), Fault { since, last_seen, stage, unknown_since: None })
        };
        Self { faults: stored.into_iter().map(fault).collect(), changed: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// One sample a second, with a hold of two.
    fn observe(faults: &mut Faults<()>, first: i64, samples: &[Option<bool>]) -> Vec<bool> {
        let observe = |(second, &present): (i64, _)| {
            faults.observe((), present, SECOND * 2, Time(second * 1000));
            faults.lapse(SECOND, Time(second * 1000));
            faults.holds(&())
        };
        (first..).zip(samples).map(observe).collect()
    }

    fn verdicts(samples: &[Option<bool>]) -> Vec<bool> {
        observe(&mut Faults::default(), 0, samples)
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

    #[test]
    fn a_verdict_without_evidence_lapses_and_returns_with_it() {
        let mut faults = Faults::default();
        observe(&mut faults, 0, &[Some(true); 3]);
        assert_eq!(observe(&mut faults, 3, &[None; 61])[59..], [true, false]);
        assert_eq!(Vec::from_iter(faults.lapsed()), [(&(), Time(2_000))]);
        assert_eq!(observe(&mut faults, 64, &[Some(true)]), [true]);
    }

    #[test]
    fn a_hold_starts_again_after_an_outage() {
        let mut faults = Faults::default();
        observe(&mut faults, 0, &[Some(true); 2]);
        faults.interrupt();
        assert_eq!(observe(&mut faults, 600, &[Some(true); 3]), [false, false, true]);
    }
}
