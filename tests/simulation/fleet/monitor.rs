//! lagwatch at default settings beside one application, and the alerts that it has raised.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use lagwatch::analysis::Tracker;
use lagwatch::config::{ClusterSettings, Settings};
use lagwatch::model::{Detail, GroupCondition, HeldAgainst, Loss, Name, Piece, Severity};

use super::application::Application;
use super::consumer::TICK;
use crate::watch::answer_questions;
use crate::world::MINUTE;

/// The rules keep an alert firing for this long after its condition.
const WINDOW: i64 = 5 * MINUTE;

static DEFAULTS: LazyLock<Arc<ClusterSettings>> = LazyLock::new(|| {
    Arc::new(Settings::from_yaml("clusters: [{bootstrap: 'kafka:9092'}]").unwrap().clusters.remove(0))
});

#[derive(Default)]
pub struct Monitor {
    /// Absent while lagwatch is down.
    tracker: Option<Tracker>,
    pub stored: BTreeMap<Piece, Vec<u8>>,
    pub alerts: Vec<Alert>,
    pub losses: BTreeMap<String, Loss>,
}

#[derive(Clone, Debug)]
pub struct Alert {
    pub group: Name,
    pub topic: Option<Name>,
    pub condition: GroupCondition,
    pub against: Option<HeldAgainst>,
    pub began: i64,
    pub last_seen: i64,
}

impl Monitor {
    pub fn is_up(&self) -> bool {
        self.tracker.is_some()
    }

    pub fn start(&mut self, application: &Application) {
        let mut tracker = Tracker::new(DEFAULTS.clone(), None);
        assert_eq!(tracker.restore(None, self.stored.clone().into_iter().collect()), []);
        for finding in [application.topology(), application.survey()] {
            tracker.handle(finding, application.now());
        }
        self.tracker = Some(tracker);
    }

    pub fn stop(&mut self) {
        self.save();
        self.tracker = None;
    }

    /// One that goes on from this one's state, and has raised nothing yet.
    pub fn twin(&mut self, application: &Application) -> Self {
        self.save();
        let mut twin = Self { stored: self.stored.clone(), ..Self::default() };
        twin.start(application);
        twin
    }

    pub fn poll(&mut self, application: &Application) {
        let (Some(tracker), now) = (&mut self.tracker, application.now()) else { return };
        // Its settings never change, so a survey is needed only for a new partition.
        if application.second % (10 * MINUTE) < TICK {
            tracker.handle(application.survey(), now);
        }
        tracker.handle(application.offsets(), now);
        answer_questions(tracker, |topic, partition| &application.logs[topic][partition], now);
        for event in tracker.take_events() {
            if let (Some(episode), Detail::Loss(loss)) = (event.episode(), event.detail) {
                self.losses.insert(episode, loss);
            }
        }
        for group in tracker.report().groups.iter() {
            let of_topics =
                group.topics.iter().flat_map(|own| own.verdicts.iter().map(|verdict| (Some(&own.topic), verdict)));
            let verdicts = group.verdicts.iter().map(|verdict| (None, verdict)).chain(of_topics);
            for (topic, verdict) in verdicts.filter(|(_, verdict)| verdict.condition.severity() != Severity::Note) {
                let (condition, second) = (verdict.condition, application.second);
                let is_same = |alert: &&mut Alert| {
                    alert.condition == condition && alert.group == group.name && alert.topic.as_ref() == topic
                };
                // A restart does not make a verdict new.
                let held_since = second - (now - verdict.since).as_secs() as i64;
                match self.alerts.iter_mut().rfind(is_same).filter(|alert| held_since - alert.last_seen <= WINDOW) {
                    Some(alert) => alert.last_seen = second,
                    None => self.alerts.push(Alert {
                        group: group.name.clone(),
                        topic: topic.cloned(),
                        condition,
                        against: verdict.against,
                        began: second,
                        last_seen: second,
                    }),
                }
            }
        }
    }

    fn save(&mut self) {
        let Some(tracker) = &mut self.tracker else { return };
        tracker.save_all();
        while let checkpoint = tracker.take_checkpoint()
            && !checkpoint.is_empty()
        {
            for (piece, state) in checkpoint {
                self.stored.remove(&piece);
                self.stored.extend(state.map(|state| (piece, state)));
            }
        }
    }
}

impl Alert {
    pub fn is_page(&self) -> bool {
        self.condition.severity() == Severity::Critical
    }
}
