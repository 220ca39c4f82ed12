//! The broker to look at: the smallest explanation of who is out of sync with whom. It is a follower that many leaders
//! dropped, or a leader that dropped many followers.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::model::{BrokerId, Role, Time};
use crate::stored;

/// Every pair of 100 brokers. Beyond it, the oldest outages are forgotten early.
const MAX_OUTAGES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub leader: Option<BrokerId>,
    pub follower: BrokerId,
}

/// How a follower came to be outside an ISR of a leader. Only the first can be the leader's fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Onset {
    #[default]
    Dropped,
    /// It left while the leader changed.
    Election,
    /// It was out before this broker led, so this is no new dip.
    Inherited,
}

/// What has changed in the ISRs since the last view.
#[derive(Debug, Default)]
pub struct Shifts {
    pub shrinks: BTreeMap<Pair, Onset>,
    pub expands: BTreeSet<Pair>,
    /// For a new pair that was not seen to shrink.
    pub otherwise: Onset,
}

type Suspect = (BrokerId, Role);

#[derive(Debug, Default)]
pub struct Suspects {
    /// In the order in which they began.
    outages: Vec<Outage>,
}

/// A time for which a follower was outside at least one ISR of a leader. Another begins if it relapses.
#[derive(Debug)]
struct Outage {
    pair: Pair,
    began: Time,
    ended: Option<Time>,
    suspect: Suspect,
    basis: Basis,
    onset: Onset,
    /// The follower has rejoined some of the ISRs.
    is_mending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Basis {
    /// One pair alone could be the fault of either, so later outages may change its suspect.
    Guess,
    Pattern,
    FollowerWasDown,
}

/// Why one broker is the one to look at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspicion {
    /// In its latest outage.
    pub role: Role,
    pub is_current: bool,
    pub dips: usize,
}

impl Pair {
    fn candidates(self) -> impl Iterator<Item = Suspect> {
        self.leader.map(|leader| (leader, Role::Leader)).into_iter().chain([(self.follower, Role::Follower)])
    }
}

impl Suspects {
    pub fn update(
        &mut self,
        pairs: &BTreeSet<Pair>,
        shifts: &Shifts,
        is_up: impl Fn(BrokerId) -> bool,
        memory: Duration,
        now: Time,
    ) {
        // A broker that has come back is still catching up, whoever leads by then.
        let returning =
            self.outages.iter().filter(|outage| outage.ended.is_none() && outage.basis == Basis::FollowerWasDown);
        let returning: BTreeSet<_> = returning.map(|outage| outage.pair.follower).collect();
        let mut new = pairs.clone();
        for outage in self.outages.iter_mut().filter(|outage| outage.ended.is_none()) {
            outage.is_mending |= shifts.expands.contains(&outage.pair);
            let has_relapsed = outage.is_mending && shifts.shrinks.get(&outage.pair) == Some(&Onset::Dropped);
            outage.ended = (has_relapsed || !new.remove(&outage.pair)).then_some(now);
        }
        let mut has_news = !new.is_empty();
        self.outages.extend(new.into_iter().map(|pair| Outage {
            pair,
            began: now,
            ended: None,
            suspect: (pair.follower, Role::Follower),
            basis: Basis::Guess,
            onset: shifts.shrinks.get(&pair).copied().unwrap_or(shifts.otherwise),
            is_mending: false,
        }));
        for outage in
            self.outages.iter_mut().filter(|outage| outage.ended.is_none() && outage.basis != Basis::FollowerWasDown)
        {
            let follower = outage.pair.follower;
            if !is_up(follower) || returning.contains(&follower) {
                (outage.suspect, outage.basis, has_news) = ((follower, Role::Follower), Basis::FollowerWasDown, true);
            }
        }
        let mut surplus = self.outages.len().saturating_sub(MAX_OUTAGES);
        self.outages.retain(|outage| {
            let is_forgotten = outage.ended.is_some_and(|ended| surplus > 0 || now - ended > memory);
            surplus = surplus.saturating_sub(is_forgotten.into());
            !is_forgotten
        });
        // A follower that rejoins first must not shift the blame to the one that is left.
        if has_news {
            self.explain();
        }
    }

    pub fn suspicions(&self) -> BTreeMap<BrokerId, Suspicion> {
        let mut by_suspect = BTreeMap::<_, Vec<_>>::new();
        self.outages.iter().for_each(|outage| by_suspect.entry(outage.suspect.0).or_default().push(outage));
        let suspicion = |outages: &[&Outage]| {
            let latest = outages.iter().max_by_key(|outage| (outage.ended.is_none(), outage.began))?;
            Some(Suspicion { role: latest.suspect.1, is_current: latest.ended.is_none(), dips: dips(outages) })
        };
        by_suspect.into_iter().filter_map(|(broker, outages)| Some((broker, suspicion(&outages)?))).collect()
    }

    /// Greedily picks whoever explains the most.
    fn explain(&mut self) {
        let is_open_to_doubt = |outage: &Outage| {
            let is_unsettled =
                outage.basis == Basis::Guess || (outage.ended.is_none() && outage.basis == Basis::Pattern);
            is_unsettled && outage.onset == Onset::Dropped
        };
        let (mut doubtful, settled): (Vec<_>, Vec<_>) =
            self.outages.iter_mut().partition(|outage| is_open_to_doubt(outage));
        let offenders = settled.iter().filter(|outage| outage.basis == Basis::Pattern).map(|outage| outage.suspect);
        let offenders: BTreeSet<_> = offenders.collect();
        loop {
            let mut explained = BTreeMap::<Suspect, (usize, BTreeSet<Pair>)>::new();
            for outage in &doubtful {
                for candidate in outage.pair.candidates() {
                    let (current, pairs) = explained.entry(candidate).or_default();
                    *current += usize::from(outage.ended.is_none());
                    pairs.insert(outage.pair);
                }
            }
            let ranked = explained.iter().map(|(&suspect, (current, pairs))| {
                (*current, pairs.len(), offenders.contains(&suspect), suspect.1 == Role::Follower, suspect)
            });
            let Some((_, pairs, is_offender, _, suspect)) = ranked.max() else { return };
            let basis = if pairs > 1 || is_offender { Basis::Pattern } else { Basis::Guess };
            for outage in
                doubtful.extract_if(.., |outage| outage.pair.candidates().any(|candidate| candidate == suspect))
            {
                (outage.suspect, outage.basis) = (suspect, basis);
            }
        }
    }

    pub fn save(&self) -> Vec<stored::Outage> {
        let outage =
            |&Outage {
                 pair: Pair { leader, follower }, began, ended, suspect: (suspect, role), basis, onset, ..
             }| {
                let basis = match basis {
                    Basis::Guess => stored::Basis::Guess,
                    Basis::Pattern => stored::Basis::Pattern,
                    Basis::FollowerWasDown => stored::Basis::FollowerWasDown,
                };
                let onset = match onset {
                    Onset::Dropped => stored::Onset::Dropped,
                    Onset::Election => stored::Onset::Election,
                    Onset::Inherited => stored::Onset::Inherited,
                };
                let suspect_is_leader = role == Role::Leader;
                stored::Outage { leader, follower, began, ended, suspect, suspect_is_leader, basis, onset }
            };
        self.outages.iter().map(outage).collect()
    }

    pub fn restore(stored: Vec<stored::Outage>) -> Self {
        let outage = |stored::Outage { leader, follower, began, ended, suspect, suspect_is_leader, basis, onset }| {
            let basis = match basis {
                stored::Basis::Guess => Basis::Guess,
                stored::Basis::Pattern => Basis::Pattern,
                stored::Basis::FollowerWasDown => Basis::FollowerWasDown,
            };
            let onset = match onset {
                stored::Onset::Dropped => Onset::Dropped,
                stored::Onset::Election => Onset::Election,
                stored::Onset::Inherited => Onset::Inherited,
            };
            let role = if suspect_is_leader { Role::Leader } else { Role::Follower };
            Outage {
                pair: Pair { leader, follower },
                began,
                ended,
                suspect: (suspect, role),
                basis,
                onset,
                is_mending: false,
            }
        };
        Self { outages: stored.into_iter().map(outage).collect() }
    }
}

/// Spells that overlap are one dip. A broker with many peers may never be clear of all, so one pair's outages count too.
fn dips(outages: &[&Outage]) -> usize {
    let (mut separate, mut clear_at, mut by_pair) = (0, Time(i64::MIN), BTreeMap::<_, usize>::new());
    for outage in outages {
        let is_new = outage.onset != Onset::Inherited;
        separate += usize::from(outage.began > clear_at && (is_new || separate == 0));
        clear_at = clear_at.max(outage.ended.unwrap_or(Time(i64::MAX)));
        *by_pair.entry(outage.pair).or_default() += usize::from(is_new);
    }
    by_pair.into_values().fold(separate, usize::max)
}

#[cfg(test)]
mod tests {
    use super::Role::{Follower, Leader};
    use super::*;

    /// Each view lists leaders with the followers that they have dropped. A negative follower is down.
    fn suspicions(views: &[&[(BrokerId, BrokerId)]]) -> Vec<(BrokerId, Role, usize)> {
        let mut suspects = Suspects::default();
        for (second, view) in (0..).zip(views) {
            let pairs = view.iter().map(|&(leader, follower)| Pair { leader: Some(leader), follower: follower.abs() });
            let is_up = |broker: BrokerId| view.iter().all(|&(_, follower)| follower != -broker);
            suspects.update(&pairs.collect(), &Shifts::default(), is_up, Duration::from_secs(20), Time(second * 1000));
        }
        suspects.suspicions().into_iter().map(|(broker, suspicion)| (broker, suspicion.role, suspicion.dips)).collect()
    }

    #[test]
    fn a_leader_that_drops_its_followers_one_by_one_is_the_only_suspect() {
        let dip: [&[_]; 4] = [&[(1, 2)], &[(1, 2), (1, 3)], &[(1, 3)], &[]];
        assert_eq!(suspicions(&dip[..3]), [(1, Leader, 1)]);
        assert_eq!(suspicions(&[dip, dip].concat()), [(1, Leader, 2)]);
        assert_eq!(suspicions(&[&[(1, 2)], &[], &[(1, 3)], &[], &[(1, 2)]]), [(1, Leader, 3)]);
    }

    #[test]
    fn a_follower_is_suspected_unless_more_points_at_the_leader() {
        assert_eq!(suspicions(&[&[(1, 3)]]), [(3, Follower, 1)]);
        assert_eq!(suspicions(&[&[(1, 3)], &[(1, 3), (2, 3)], &[(2, 3)], &[], &[(1, 3)]]), [(3, Follower, 2)]);
        assert_eq!(suspicions(&[&[(1, 3), (2, 3)], &[], &[(1, 2), (1, 3)]]), [(1, Leader, 1), (3, Follower, 1)]);
    }

    #[test]
    fn brokers_that_were_down_answer_for_themselves_while_they_catch_up() {
        let both = [(2, Follower, 1), (3, Follower, 1)];
        assert_eq!(suspicions(&[&[(1, 2), (1, 3)], &[(1, -2), (1, -3)], &[(1, 2), (1, 3), (4, 3)]]), both);
    }

    #[test]
    fn two_sick_leaders_among_many_brokers_are_both_named() {
        let view: Vec<_> = (3..40).flat_map(|follower| [(1, follower), (2, follower)]).collect();
        assert_eq!(suspicions(&[&view]), [(1, Leader, 1), (2, Leader, 1)]);
    }

    #[test]
    fn dips_count_under_one_that_lasts_and_are_forgotten_in_time() {
        let (lasting, both): (&[_], &[_]) = (&[(1, 3)], &[(1, 3), (2, 3)]);
        assert_eq!(suspicions(&[both, lasting, both, lasting, both]), [(3, Follower, 3)]);
        assert_eq!(suspicions(&[&[both][..], &[&[][..]; 22]].concat()), []);
    }
}
