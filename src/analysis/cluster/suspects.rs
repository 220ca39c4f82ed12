//! The broker to look at: the smallest explanation of who is out of sync with whom. It is a follower that many leaders
//! dropped, or a leader that dropped many followers.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{BrokerId, Role, Time};

/// Every pair of 100 brokers. Beyond it, the oldest spells are forgotten early.
const MAX_SPELLS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pair {
    pub leader: Option<BrokerId>,
    pub follower: BrokerId,
}

type Suspect = (BrokerId, Role);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Suspects {
    /// In the order in which they began.
    spells: Vec<Spell>,
}

/// A time for which a follower was outside at least one ISR of a leader.
#[derive(Debug, Serialize, Deserialize)]
struct Spell {
    pair: Pair,
    began: Time,
    ended: Option<Time>,
    suspect: Suspect,
    basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Basis {
    /// One pair alone could be the fault of either, so later spells may change its suspect.
    Guess,
    Pattern,
    FollowerWasDown,
}

/// What is held against one broker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    /// In its latest spell.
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
    pub fn update(&mut self, pairs: &BTreeSet<Pair>, is_up: impl Fn(BrokerId) -> bool, memory: Duration, now: Time) {
        // A broker that has come back is still catching up, whoever leads by then.
        let returning =
            self.spells.iter().filter(|spell| spell.ended.is_none() && spell.basis == Basis::FollowerWasDown);
        let returning: BTreeSet<_> = returning.map(|spell| spell.pair.follower).collect();
        let mut new = pairs.clone();
        for spell in self.spells.iter_mut().filter(|spell| spell.ended.is_none()) {
            spell.ended = (!new.remove(&spell.pair)).then_some(now);
        }
        let mut has_news = !new.is_empty();
        self.spells.extend(new.into_iter().map(|pair| Spell {
            pair,
            began: now,
            ended: None,
            suspect: (pair.follower, Role::Follower),
            basis: Basis::Guess,
        }));
        for spell in
            self.spells.iter_mut().filter(|spell| spell.ended.is_none() && spell.basis != Basis::FollowerWasDown)
        {
            let follower = spell.pair.follower;
            if !is_up(follower) || returning.contains(&follower) {
                (spell.suspect, spell.basis, has_news) = ((follower, Role::Follower), Basis::FollowerWasDown, true);
            }
        }
        let mut surplus = self.spells.len().saturating_sub(MAX_SPELLS);
        self.spells.retain(|spell| {
            let is_forgotten = spell.ended.is_some_and(|ended| surplus > 0 || now - ended > memory);
            surplus = surplus.saturating_sub(is_forgotten.into());
            !is_forgotten
        });
        // A follower that rejoins first must not shift the blame to the one that is left.
        if has_news {
            self.explain();
        }
    }

    pub fn charges(&self) -> BTreeMap<BrokerId, Charge> {
        let mut by_suspect = BTreeMap::<_, Vec<_>>::new();
        self.spells.iter().for_each(|spell| by_suspect.entry(spell.suspect.0).or_default().push(spell));
        let charge = |spells: &[&Spell]| {
            let latest = spells.iter().max_by_key(|spell| (spell.ended.is_none(), spell.began))?;
            Some(Charge { role: latest.suspect.1, is_current: latest.ended.is_none(), dips: dips(spells) })
        };
        by_suspect.into_iter().filter_map(|(broker, spells)| Some((broker, charge(&spells)?))).collect()
    }

    /// Greedily picks whoever explains the most.
    fn explain(&mut self) {
        let is_open_to_doubt =
            |spell: &Spell| spell.basis == Basis::Guess || (spell.ended.is_none() && spell.basis == Basis::Pattern);
        let (mut doubtful, settled): (Vec<_>, Vec<_>) =
            self.spells.iter_mut().partition(|spell| is_open_to_doubt(spell));
        let offenders = settled.iter().filter(|spell| spell.basis == Basis::Pattern).map(|spell| spell.suspect);
        let offenders: BTreeSet<_> = offenders.collect();
        loop {
            let mut explained = BTreeMap::<Suspect, (usize, BTreeSet<Pair>)>::new();
            for spell in &doubtful {
                for candidate in spell.pair.candidates() {
                    let (current, pairs) = explained.entry(candidate).or_default();
                    *current += usize::from(spell.ended.is_none());
                    pairs.insert(spell.pair);
                }
            }
            let ranked = explained.iter().map(|(&suspect, (current, pairs))| {
                (*current, pairs.len(), offenders.contains(&suspect), suspect.1 == Role::Follower, suspect)
            });
            let Some((_, pairs, is_offender, _, suspect)) = ranked.max() else { return };
            let basis = if pairs > 1 || is_offender { Basis::Pattern } else { Basis::Guess };
            for spell in doubtful.extract_if(.., |spell| spell.pair.candidates().any(|candidate| candidate == suspect))
            {
                (spell.suspect, spell.basis) = (suspect, basis);
            }
        }
    }
}

/// Spells that overlap are one dip. A broker with many peers may never be clear of all, so one pair's spells count too.
fn dips(spells: &[&Spell]) -> usize {
    let (mut separate, mut clear_at, mut by_pair) = (0, Time(i64::MIN), BTreeMap::<_, usize>::new());
    for spell in spells {
        separate += usize::from(spell.began > clear_at);
        clear_at = clear_at.max(spell.ended.unwrap_or(Time(i64::MAX)));
        *by_pair.entry(spell.pair).or_default() += 1;
    }
    by_pair.into_values().fold(separate, usize::max)
}

#[cfg(test)]
mod tests {
    use super::Role::{Follower, Leader};
    use super::*;

    /// Each view lists leaders with the followers that they have dropped. A negative follower is down.
    fn charges(views: &[&[(BrokerId, BrokerId)]]) -> Vec<(BrokerId, Role, usize)> {
        let mut suspects = Suspects::default();
        for (second, view) in (0..).zip(views) {
            let pairs = view.iter().map(|&(leader, follower)| Pair { leader: Some(leader), follower: follower.abs() });
            let is_up = |broker: BrokerId| view.iter().all(|&(_, follower)| follower != -broker);
            suspects.update(&pairs.collect(), is_up, Duration::from_secs(20), Time(second * 1000));
        }
        suspects.charges().into_iter().map(|(broker, charge)| (broker, charge.role, charge.dips)).collect()
    }

    #[test]
    fn a_leader_that_drops_its_followers_one_by_one_is_the_only_suspect() {
        let dip: [&[_]; 4] = [&[(1, 2)], &[(1, 2), (1, 3)], &[(1, 3)], &[]];
        assert_eq!(charges(&dip[..3]), [(1, Leader, 1)]);
        assert_eq!(charges(&[dip, dip].concat()), [(1, Leader, 2)]);
        assert_eq!(charges(&[&[(1, 2)], &[], &[(1, 3)], &[], &[(1, 2)]]), [(1, Leader, 3)]);
    }

    #[test]
    fn a_follower_is_suspected_unless_more_points_at_the_leader() {
        assert_eq!(charges(&[&[(1, 3)]]), [(3, Follower, 1)]);
        assert_eq!(charges(&[&[(1, 3)], &[(1, 3), (2, 3)], &[(2, 3)], &[], &[(1, 3)]]), [(3, Follower, 2)]);
        assert_eq!(charges(&[&[(1, 3), (2, 3)], &[], &[(1, 2), (1, 3)]]), [(1, Leader, 1), (3, Follower, 1)]);
    }

    #[test]
    fn brokers_that_were_down_answer_for_themselves_while_they_catch_up() {
        let both = [(2, Follower, 1), (3, Follower, 1)];
        assert_eq!(charges(&[&[(1, 2), (1, 3)], &[(1, -2), (1, -3)], &[(1, 2), (1, 3), (4, 3)]]), both);
    }

    #[test]
    fn two_sick_leaders_among_many_brokers_are_both_named() {
        let view: Vec<_> = (3..40).flat_map(|follower| [(1, follower), (2, follower)]).collect();
        assert_eq!(charges(&[&view]), [(1, Leader, 1), (2, Leader, 1)]);
    }

    #[test]
    fn dips_count_under_one_that_lasts_and_are_forgotten_in_time() {
        let (lasting, both): (&[_], &[_]) = (&[(1, 3)], &[(1, 3), (2, 3)]);
        assert_eq!(charges(&[both, lasting, both, lasting, both]), [(3, Follower, 3)]);
        assert_eq!(charges(&[&[both][..], &[&[][..]; 22]].concat()), []);
    }
}
