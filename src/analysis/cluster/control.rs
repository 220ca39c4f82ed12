//! The control plane. An active KRaft controller writes to its log twice a second even when idle, and each probe shows
//! how much of that log a broker has applied.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{BrokerId, ControlReport, Offset, QuorumAnswer, Time, Topology};

/// Ten of the controller's beats.
const TOO_LONG: Duration = Duration::from_secs(5);
/// After this many advances in a row, the log is known to be one that beats.
const BEATS: u8 = 3;

#[derive(Debug, Default)]
pub struct Control {
    applied: BTreeMap<BrokerId, Applied>,
    /// The furthest that a live broker has got.
    front: Option<Front>,
    /// The latest, and when it came.
    quorum: (QuorumAnswer, Time),
    pub fenced: Option<Vec<BrokerId>>,
}

#[derive(Clone, Copy, Debug)]
struct Applied {
    offset: Offset,
    /// The first of an unbroken run of probes.
    first_probed_at: Time,
    probed_at: Time,
    /// A front that it has not reached yet, and since when.
    trailing: Option<(Offset, Time)>,
}

#[derive(Clone, Copy, Debug)]
struct Front {
    offset: Offset,
    advanced_at: Time,
    probed_at: Time,
    streak: u8,
    /// No live broker answers probes any more.
    is_old: bool,
}

impl Control {
    /// A probe without an offset went unanswered, or came from an old broker.
    pub fn record_offset(&mut self, broker: BrokerId, offset: Option<Offset>, view: &Topology, now: Time) {
        let last = self.applied.remove(&broker);
        let Some(offset) = offset else { return };
        // The old address of a broker that has left may lead to another cluster.
        if view.broker(broker).is_some() {
            let front =
                self.front.get_or_insert(Front { offset, advanced_at: now, probed_at: now, streak: 0, is_old: false });
            if offset > front.offset && last.is_some_and(|last| offset > last.offset) {
                let was_beating = front.streak >= BEATS || front.probed_at - front.advanced_at < TOO_LONG;
                (front.advanced_at, front.streak) = (now, if was_beating { front.streak.saturating_add(1) } else { 1 });
            }
            (front.offset, front.probed_at, front.is_old) = (front.offset.max(offset), now, false);
        }
        let is_ahead = |&(goal, _): &(Offset, Time)| goal > offset;
        let trailing = last.and_then(|last| last.trailing).filter(is_ahead);
        let trailing = trailing.or(self.front.map(|front| (front.offset, now)).filter(is_ahead));
        let first_probed_at = last.map_or(now, |last| last.first_probed_at);
        self.applied.insert(broker, Applied { offset, first_probed_at, probed_at: now, trailing });
    }

    pub fn record_quorum(&mut self, answer: QuorumAnswer, now: Time) {
        self.quorum = (answer, now);
    }

    /// Forgets the brokers whose probes have stopped coming back.
    pub fn forget_silent(&mut self, probe_period: Duration, now: Time) {
        let is_old = |probed_at: Time| now - probed_at > TOO_LONG + probe_period * 3;
        self.applied.retain(|_, applied| !is_old(applied.probed_at));
        self.front.iter_mut().for_each(|front| front.is_old = is_old(front.probed_at));
    }

    pub fn forget_old_quorum(&mut self, silence: Duration, now: Time) {
        if now - self.quorum.1 > silence {
            self.quorum.0 = QuorumAnswer::Unknown;
        }
    }

    /// Probes are not simultaneous, so a broker trails only if it lacks what another had at an earlier round.
    pub fn metadata_lag(&self, broker: BrokerId) -> Option<u64> {
        let (applied, front) = (self.applied.get(&broker)?, self.front.filter(|front| front.streak > 0)?);
        let trails = applied.trailing.is_some_and(|(_, since)| since < applied.probed_at);
        Some(if trails { front.offset.abs_diff(applied.offset) } else { 0 })
    }

    pub fn is_stale(&self, broker: BrokerId) -> bool {
        let has_trailed =
            |applied: &Applied| applied.trailing.is_some_and(|(_, since)| applied.probed_at - since >= TOO_LONG);
        self.applied.get(&broker).is_some_and(has_trailed)
    }

    /// Unknown until it has been probed for long enough to be found stale.
    pub fn is_stuck(&self, broker: BrokerId) -> Option<bool> {
        let (applied, is_stale) = (self.applied.get(&broker)?, self.is_stale(broker));
        let is_open_to_doubt = applied.probed_at - applied.first_probed_at < TOO_LONG * 4;
        (is_stale || !is_open_to_doubt).then_some(is_stale)
    }

    pub fn is_leaderless(&self) -> Option<bool> {
        let front = self.front.filter(|front| front.streak > 0 && !front.is_old);
        if front.is_some_and(|front| front.probed_at - front.advanced_at < TOO_LONG) {
            return Some(false);
        }
        let has_stopped_beating = front.filter(|front| front.streak >= BEATS);
        match &self.quorum {
            (QuorumAnswer::Silence, _) => Some(true),
            (QuorumAnswer::Leader(_), at) => {
                Some(has_stopped_beating.is_some_and(|front| *at - front.advanced_at < TOO_LONG))
            }
            (QuorumAnswer::Unknown, _) => has_stopped_beating.map(|_| true),
        }
    }

    pub fn report(&self, view: &Topology) -> ControlReport {
        let quorum = match &self.quorum.0 {
            QuorumAnswer::Leader(quorum) if self.is_leaderless() != Some(true) => Some(quorum.clone()),
            _ => None,
        };
        let still_fenced =
            |fenced: &Vec<BrokerId>| fenced.iter().copied().filter(|&id| view.broker(id).is_none()).collect();
        ControlReport { quorum, fenced: self.fenced.as_ref().map(still_fenced) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Broker, Quorum};

    /// Probes brokers 1 and 2 every two seconds, for a minute.
    fn probed(offsets: impl Fn(i64) -> [Offset; 2]) -> Control {
        let broker = |id| Broker { id, address: "kafka:9092".parse().unwrap(), rack: None };
        let (view, mut control) =
            (Topology { brokers: vec![broker(1), broker(2)], ..Topology::default() }, Control::default());
        for second in (0..=60).step_by(2) {
            for (broker, offset) in (1..).zip(offsets(second)) {
                control.record_offset(broker, Some(offset), &view, Time(second * 1000));
            }
        }
        control
    }

    #[test]
    fn a_broker_that_trails_by_a_moment_is_not_stale_and_one_that_stopped_is() {
        let jitter = probed(|second| [second * 2 + 1, second * 2]);
        assert_eq!((jitter.metadata_lag(2), jitter.is_stale(2)), (Some(0), false));
        let stuck = probed(|second| [second * 2, second.min(30) * 2]);
        assert_eq!((stuck.metadata_lag(2), stuck.is_stale(2), stuck.is_leaderless()), (Some(60), true, Some(false)));
    }

    #[test]
    fn a_log_that_stops_beating_is_leaderless_until_the_quorum_says_otherwise() {
        let mut control = probed(|second| [second.min(30) * 2; 2]);
        assert_eq!(control.is_leaderless(), Some(true));
        control.record_quorum(QuorumAnswer::Leader(Quorum { leader: 0, epoch: 1, voters: Vec::new() }), Time(60_000));
        assert_eq!(control.is_leaderless(), Some(false));
    }

    #[test]
    fn the_rare_changes_of_a_zookeeper_cluster_are_no_beat() {
        assert_eq!(probed(|second| [second / 13; 2]).is_leaderless(), None);
    }
}
