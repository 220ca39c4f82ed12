//! Which partitions to ask about next. One round of questions is out at a time, and each answer can lead to another.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::{Log, Logs};
use crate::analysis::context::Moment;
use crate::model::{Answers, BrokerId, EpochEnd, Question, Questions, StampQuery, Topology};

/// A broker's handler thread does the lookups of one request in turn, and each can read from a cold disk.
const PER_BROKER: usize = 100;

#[derive(Debug, Default)]
pub struct LookupQueue {
    /// The view of the latest poll.
    topology: Arc<Topology>,
    /// Topic indices and partitions, by leader.
    waiting: BTreeMap<BrokerId, VecDeque<(usize, usize)>>,
    epochs: Vec<Question<EpochEnd>>,
    outstanding: bool,
    asked: bool,
}

impl LookupQueue {
    /// Lists every partition that may have a question. Those that the last poll's rounds did not reach stay at the front.
    pub fn refill(&mut self, topology: &Arc<Topology>, logs: &Logs) {
        let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
        for (index, topic) in topology.topics.iter().enumerate() {
            let Some(logs) = logs.topics.get(&topic.name) else { continue };
            for (number, (partition, log)) in topic.partitions.iter().zip(&logs.partitions).enumerate() {
                if let Some(leader) =
                    partition.leader.filter(|_| log.history.as_ref().is_some_and(|history| !history.is_resting()))
                {
                    waiting.entry(leader).or_default().push_back((index, number));
                }
            }
        }
        for (leader, queue) in &mut waiting {
            if let Some(resume) = self.waiting.get(leader).and_then(VecDeque::front) {
                queue.rotate_left(queue.partition_point(|place| place < resume));
            }
        }
        (self.topology, self.waiting) = (topology.clone(), waiting);
        self.epochs = logs.epoch_questions(topology);
        self.asked = self.outstanding;
    }

    pub fn has_leaders_to_verify(&self) -> bool {
        !self.epochs.is_empty()
    }

    pub fn asked_since_refill(&self) -> bool {
        self.asked
    }

    pub fn next_round(&mut self, logs: &mut Logs, moment: Moment) -> Option<Questions> {
        if self.outstanding {
            return None;
        }
        let epochs = std::mem::take(&mut self.epochs);
        let mut questions = Questions { topology: self.topology.clone(), epochs, ..Questions::default() };
        for queue in self.waiting.values_mut() {
            let full = questions.stamps.len() + questions.tails.len() + PER_BROKER;
            while questions.stamps.len() + questions.tails.len() < full
                && let Some((topic, partition)) = queue.pop_front()
            {
                let Some(logs) = logs.get_mut(&self.topology.topics[topic].name) else { continue };
                let retention = logs.retention().and_then(|retention| retention.time);
                let Some(log) = logs.partitions.get_mut(partition) else { continue };
                let (Some(range), Some(history)) = (log.range(), &mut log.history) else { continue };
                let (tail, lookup) = (history.next_tail(&range), history.next_lookup(&range, retention, moment));
                if tail.is_none() && lookup.is_none() {
                    history.rest(moment);
                }
                questions.tails.extend(tail.map(|about| Question { topic, partition, about }));
                if let Some(time) = lookup {
                    questions.stamps.push(Question { topic, partition, about: StampQuery { time, log: range } });
                }
            }
        }
        // A poll that ends while a round is out lists its partitions a second time.
        one_each(&mut questions.stamps);
        one_each(&mut questions.tails);
        self.outstanding = !questions.stamps.is_empty() || !questions.tails.is_empty() || !questions.epochs.is_empty();
        self.asked |= !questions.stamps.is_empty();
        self.outstanding.then_some(questions)
    }

    /// A partition whose question failed waits for the next poll.
    pub fn learn(&mut self, answers: &Answers, logs: &mut Logs, interval: Duration) {
        self.outstanding = false;
        let mut answered = Vec::new();
        for (question, found) in &answers.stamps {
            let log = logs.asked_about(&answers.topology, question, question.about.log.end);
            if let Some(history) = log.and_then(|log| log.history.as_mut()) {
                history.learn_stamp(&question.about, *found, interval);
                answered.push((question.topic, question.partition));
            }
        }
        for (question, tail) in &answers.tails {
            let log = logs.asked_about(&answers.topology, question, question.about.end);
            if let Some(history) = log.and_then(|log| log.history.as_mut()) {
                history.markers.learn(&question.about, *tail);
                let progressed = tail.then_a_record || tail.empty_until > question.about.start;
                answered.extend(progressed.then_some((question.topic, question.partition)));
            }
        }
        answered.sort_unstable();
        answered.dedup();
        for (topic, partition) in answered.into_iter().rev() {
            self.requeue(&answers.topology.topics[topic].name, partition);
        }
    }

    fn requeue(&mut self, topic: &str, partition: usize) {
        let Some(topic) = self.topology.topic_index(topic) else { return };
        let leader = self.topology.topics[topic].partitions.get(partition).and_then(|partition| partition.leader);
        if let Some(queue) = leader.and_then(|leader| self.waiting.get_mut(&leader)) {
            queue.push_front((topic, partition));
        }
    }
}

fn one_each<T>(questions: &mut Vec<Question<T>>) {
    questions.sort_by_key(|question| (question.topic, question.partition));
    questions.dedup_by_key(|question| (question.topic, question.partition));
}

impl Logs {
    /// Absent if the log has been cut or replaced since the question was put, when it ended at `end`.
    fn asked_about<T>(&mut self, topology: &Topology, question: &Question<T>, end: i64) -> Option<&mut Log> {
        let topic = &topology.topics[question.topic];
        let logs = self.get_mut(&topic.name).filter(|logs| topic.id.is_none() || logs.id == topic.id)?;
        logs.partitions.get_mut(question.partition).filter(|log| log.is_past(end - 1))
    }
}
