//! Whether the survey still sees a topic's open transaction. Its age is kept with the log, and outlasts that.

use std::collections::BTreeSet;

use crate::model::{Name, Offset, Stability, Survey};

#[derive(Debug, Default)]
pub struct Transactions {
    /// By topic and partition, as of the latest survey.
    open: BTreeSet<(Name, usize, Offset)>,
    in_sight: BTreeSet<Name>,
}

impl Transactions {
    pub fn learn(&mut self, survey: &Survey) {
        let before = std::mem::take(self).open;
        for (topic, partitions) in survey.topology.topics.iter().zip(&survey.partitions) {
            let mut is_in_sight = partitions.iter().all(|surveyed| surveyed.stability != Stability::Unknown);
            for (partition, surveyed) in partitions.iter().enumerate() {
                if let Stability::OpenAt(offset) = surveyed.stability {
                    let open = (topic.name.clone(), partition, offset);
                    // One that stays open is evidence, whatever the other partitions hide.
                    is_in_sight |= before.contains(&open);
                    self.open.insert(open);
                }
            }
            self.in_sight.extend(is_in_sight.then(|| topic.name.clone()));
        }
    }

    pub fn is_in_sight(&self, topic: &str) -> bool {
        self.in_sight.contains(topic)
    }
}
