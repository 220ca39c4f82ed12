//! The count of unclean elections, and of what they lost.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{Name, Time, UncleanElection, UncleanReport};
use crate::stored;

const RECENT: Duration = Duration::from_hours(1);

#[derive(Debug, Default)]
pub struct Unclean {
    elections: u64,
    lost: u64,
    /// By topic: when the latest was, and the offsets lost since the last quiet hour.
    pub recent: BTreeMap<Name, (Time, u64)>,
}

impl Unclean {
    pub fn count(&mut self, election: &UncleanElection, now: Time) {
        self.elections += 1;
        self.lost = self.lost.saturating_add(election.at_least);
        let (latest, lost) = self.recent.entry(election.topic.clone()).or_default();
        (*latest, *lost) = (now, lost.saturating_add(election.at_least));
    }

    pub fn age(&mut self, now: Time) {
        self.recent.retain(|_, (latest, _)| now - *latest < RECENT);
    }

    pub fn report(&self) -> UncleanReport {
        let recently_lost = self.recent.iter().map(|(topic, &(_, lost))| (topic.clone(), lost)).collect();
        UncleanReport { elections: self.elections, lost: self.lost, recently_lost }
    }

    pub fn save(&self) -> stored::Unclean {
        let recent = self.recent.iter().map(|(topic, &(latest, lost))| stored::UncleanTopic {
            topic: topic.clone(),
            latest,
            lost,
        });
        stored::Unclean { elections: self.elections, lost: self.lost, recent: recent.collect() }
    }

    pub fn restore(stored::Unclean { elections, lost, recent }: stored::Unclean) -> Self {
        Self { elections, lost, recent: recent.into_iter().map(|own| (own.topic, (own.latest, own.lost))).collect() }
    }
}
