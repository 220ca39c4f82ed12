//! One group as a whole.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::progress::Progress;
use super::view::TopicView;
use crate::analysis::logs::Logs;
use crate::analysis::tracker::Context;
use crate::model::{GroupReport, GroupState, Labels, Name, Observation, ObservedGroup, Topology};

/// A coordinator that has just handed a group over answers without it before our view of the cluster catches up.
const ABSENCES_UNTIL_GONE: u8 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Group {
    group_type: Name,
    /// Sorted by topic.
    progress: Vec<Progress>,
    #[serde(skip)]
    absences: u8,
    #[serde(skip)]
    labels: Option<Arc<Labels>>,
}

impl Group {
    /// A group is gone only when the broker that would know it answers without it.
    pub fn still_exists(&mut self, name: &str, observed: Option<&ObservedGroup>, seen: &Observation) -> bool {
        let topology = &seen.topology;
        let answered = |broker| seen.listed_by.contains(&broker);
        if observed.is_some() {
            self.absences = 0;
        } else if topology.coordinators.is_empty() {
            let mut everyone =
                topology.brokers.iter().map(|broker| broker.id).chain(topology.replica_holders.iter().copied());
            self.absences += u8::from(!seen.listed_by.is_empty() && everyone.all(answered));
        } else {
            self.absences += u8::from(topology.coordinator_of(name).is_some_and(answered));
        }
        self.absences < ABSENCES_UNTIL_GONE
    }

    pub fn update(
        &mut self,
        name: &Name,
        observed: Option<&ObservedGroup>,
        topology: &Topology,
        logs: &mut Logs,
        context: &mut Context<'_>,
    ) -> GroupReport {
        if let Some(observed) = observed.filter(|observed| *observed.group_type != *self.group_type) {
            self.group_type = observed.group_type.as_str().into();
        }
        let mut views = observed.map(|observed| TopicView::all(observed, topology)).unwrap_or_default();
        for &topic in views.keys() {
            if let Err(index) = self.progress.binary_search_by(|progress| progress.topic.cmp(topic)) {
                self.progress.insert(index, Progress::new(topic.clone()));
            }
        }

        let state = observed.and_then(|observed| observed.state.clone());
        let saw_every_topic = observed.is_some_and(|observed| observed.commits.is_some())
            && !state.as_ref().is_some_and(GroupState::is_rebalancing);
        let mut topics = Vec::with_capacity(self.progress.len());
        self.progress.retain_mut(|progress| {
            let view =
                views.remove(&progress.topic).or_else(|| (!saw_every_topic).then(|| TopicView::bare(name, observed)));
            let report =
                view.zip(logs.get_mut(&progress.topic)).map(|(view, logs)| progress.update(&view, logs, context));
            report.map(|report| topics.push(report)).is_some()
        });

        let labels = self.labels.get_or_insert_with(|| Arc::new(context.settings.policies.resolve(name, None).labels));
        GroupReport {
            name: name.clone(),
            group_type: self.group_type.clone(),
            labels: labels.clone(),
            state,
            members: observed.and_then(|observed| observed.members.as_ref()).map(|members| members.len() as u32),
            topics,
        }
    }
}
