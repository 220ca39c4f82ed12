//! The analysis as the daemon drives it, with default settings, and all that it has said.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use lagwatch::analysis::Tracker;
use lagwatch::config::{ClusterSettings, Settings};
use lagwatch::model::{
    Answers, Detail, Event, Finding, GroupCondition, Loss, Piece, ProgressReport, Severity, Tail, Time,
};

use crate::log::Log;

/// On a large cluster, a piece without news waits this many polls for its turn to be stored.
const POLLS_PER_TURN: u64 = 60;

pub struct Watch {
    settings: Arc<ClusterSettings>,
    /// Absent while lagwatch is down.
    pub tracker: Option<Tracker>,
    stored: BTreeMap<Piece, Vec<u8>>,
    /// The latest telling of each episode.
    episodes: BTreeMap<String, Loss>,
    pub other_events: Vec<Event>,
    /// From the first to the last poll of each period in which a condition held.
    pub periods: BTreeMap<GroupCondition, Vec<RangeInclusive<Time>>>,
    holding: Vec<GroupCondition>,
    pub lookups: usize,
}

impl Watch {
    /// `more` is top-level YAML. lagwatch is not running yet.
    pub fn new(more: &str) -> Self {
        let mut settings = Settings::from_yaml(&format!("clusters: [{{bootstrap: 'kafka:9092'}}]\n{more}")).unwrap();
        let (stored, episodes, other_events, periods, holding) = Default::default();
        let settings = Arc::new(settings.clusters.remove(0));
        Self { settings, tracker: None, stored, episodes, other_events, periods, holding, lookups: 0 }
    }

    pub fn start(&mut self) {
        let mut tracker = Tracker::new(self.settings.clone(), None);
        assert_eq!(tracker.restore(None, self.stored.clone().into_iter().collect()), []);
        self.tracker = Some(tracker);
    }

    pub fn kill(&mut self) {
        self.tracker = None;
    }

    pub fn handle(&mut self, finding: Finding, logs: &[Log], now: Time) {
        let Some(tracker) = &mut self.tracker else { return };
        tracker.handle(finding, now);
        self.lookups += answer_questions(tracker, |_, partition| &logs[partition], now);

        if tracker.report().polls == 0 {
            return;
        }
        let events = tracker.take_events();
        let verdicts = tracker.report().groups.iter().flat_map(|group| group.all_verdicts());
        let holding: Vec<_> = verdicts.map(|verdict| verdict.condition).collect();
        if !events.is_empty() || holding != self.holding || tracker.report().polls % POLLS_PER_TURN == 1 {
            for (piece, state) in tracker.take_checkpoint() {
                self.stored.remove(&piece);
                self.stored.extend(state.map(|state| (piece, state)));
            }
        }
        self.note(events, holding, now);
    }

    /// The group on the topic, as last reported.
    pub fn progress(&self) -> &ProgressReport {
        &self.tracker.as_ref().expect("lagwatch runs").report().groups[0].topics[0]
    }

    pub fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.episodes.values()
    }

    pub fn holds(&self, condition: GroupCondition) -> bool {
        self.holding.contains(&condition)
    }

    /// Since when the condition had held, without a break, at this time.
    pub fn held_since(&self, condition: GroupCondition, time: Time) -> Option<Time> {
        self.periods.get(&condition)?.iter().find(|period| period.contains(&time)).map(|period| *period.start())
    }

    /// The conditions that have held at any time after this one.
    pub fn raised_after(&self, time: Time) -> Vec<GroupCondition> {
        let recent = self.periods.iter().filter(|(_, periods)| periods.iter().any(|period| *period.end() > time));
        recent.map(|(&condition, _)| condition).collect()
    }

    pub fn pages_after(&self, time: Time) -> Vec<GroupCondition> {
        self.raised_after(time).into_iter().filter(|condition| condition.severity() == Severity::Critical).collect()
    }

    /// How many events other than losses are like this.
    pub fn count(&self, is_like: impl Fn(&Detail) -> bool) -> usize {
        self.other_events.iter().filter(|event| is_like(&event.detail)).count()
    }

    fn note(&mut self, events: Vec<Event>, holding: Vec<GroupCondition>, now: Time) {
        for event in events {
            match (event.episode(), &event.detail) {
                (Some(episode), Detail::Loss(loss)) => drop(self.episodes.insert(episode, loss.clone())),
                _ => self.other_events.push(event),
            }
        }
        for condition in &holding {
            let periods = self.periods.entry(*condition).or_default();
            let began = periods.pop_if(|_| self.holding.contains(condition)).map_or(now, |period| *period.start());
            periods.push(began..=now);
        }
        self.holding = holding;
    }
}

/// Gives how many timestamps were looked up. `log` takes a topic's index and a partition.
pub fn answer_questions<'a>(tracker: &mut Tracker, log: impl Fn(usize, usize) -> &'a Log, now: Time) -> usize {
    let mut lookups = 0;
    while let Some(questions) = tracker.take_questions(now) {
        lookups += questions.stamps.len();
        let partitions: usize = questions.topology.topics.iter().map(|topic| topic.partitions.len()).sum();
        assert!(
            lookups <= 100 * partitions * tracker.report().groups.len(),
            "the search does not end at {now:?}: {:?}",
            questions.stamps
        );
        let stamps = questions.stamps.into_iter().map(|asked| {
            let found = log(asked.topic, asked.partition).first_at(asked.about.time);
            (asked, found)
        });
        let tails = questions.tails.into_iter().map(|asked| {
            let tail = Tail { empty_until: asked.about.start, then_a_record: true };
            (asked, tail)
        });
        let (stamps, tails) = (stamps.collect(), tails.collect());
        let answers = Answers { topology: questions.topology, stamps, tails, ..Answers::default() };
        tracker.handle(Finding::Answers(answers), now);
    }
    lookups
}
