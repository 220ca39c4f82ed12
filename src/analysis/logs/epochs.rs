//! Unclean elections. No answer flags one, but a new leader whose copy of the old epoch ends below the high watermark
//! that was seen in it has provably lost records.

use super::Logs;
use crate::model::{Answers, EpochEnd, Question, Topology, UncleanElection};

impl Logs {
    /// One for each partition whose leader has changed and not yet been asked.
    pub(super) fn epoch_questions(&self, topology: &Topology) -> Vec<Question<EpochEnd>> {
        let mut questions = Vec::new();
        for (topic, listed) in topology.topics.iter().enumerate() {
            let logs = self.topics.get(&listed.name).into_iter().flat_map(|logs| &logs.partitions);
            questions.extend(
                logs.take(listed.partitions.len()).enumerate().filter_map(|(partition, log)| {
                    Some(Question { topic, partition, about: **log.unverified.as_ref()? })
                }),
            );
        }
        questions
    }

    pub fn verify_leaders(&mut self, answers: &Answers) -> Vec<UncleanElection> {
        let elections = answers.epochs.iter().filter_map(|(asked, found)| {
            let topic = &answers.topology.topics[asked.topic];
            let log = self.get_mut(&topic.name)?.partitions.get_mut(asked.partition)?;
            log.unverified.take_if(|unverified| **unverified == asked.about)?;
            let (from_offset, to_offset) = (found.filter(|&end| end < asked.about.end)?, asked.about.end);
            Some(UncleanElection {
                topic: topic.name.clone(),
                partition: asked.partition as i32,
                broker: topic.partitions[asked.partition].leader,
                from_offset,
                to_offset,
                at_least: to_offset.abs_diff(from_offset),
            })
        });
        elections.collect()
    }
}
