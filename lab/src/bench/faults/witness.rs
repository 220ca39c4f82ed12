//! The truth, as a client with no memory reads it four times a second. It also keeps every figure moving.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lagwatch_lab::Metrics;
use lagwatch_lab::wire::{Wire, text};

pub const TOPIC: &str = "orders";
/// Of partitions, and of groups, each of which reads one.
pub const COUNT: i32 = 6;
const PAUSE: Duration = Duration::from_millis(250);
const TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub enum Series {
    End(i32),
    Commit(i32),
}

/// When each attempt to read began, and what it gave.
pub type Readings = Vec<(Instant, Option<i64>)>;

/// Its threads end when it is dropped.
pub struct Witness {
    addresses: Arc<Mutex<Vec<String>>>,
    readings: Vec<(Series, Arc<Mutex<Readings>>)>,
}

pub fn group(number: i32) -> String {
    format!("group-{number}")
}

impl Witness {
    pub fn start(bootstrap: &str) -> Self {
        let all = (0..COUNT).flat_map(|number| [Series::End(number), Series::Commit(number)]);
        let witness =
            Self { addresses: Arc::default(), readings: all.map(|series| (series, Arc::default())).collect() };
        witness.look_at(bootstrap);
        for (series, readings) in &witness.readings {
            let (series, readings, addresses) = (*series, readings.clone(), Arc::downgrade(&witness.addresses));
            thread::spawn(move || series.follow(&addresses, &readings));
        }
        witness
    }

    pub fn look_at(&self, bootstrap: &str) {
        *self.addresses.lock().unwrap_or_else(PoisonError::into_inner) =
            bootstrap.split(',').map(String::from).collect();
    }

    pub fn readings(&self) -> Vec<(Series, Readings)> {
        let copy = |readings: &Mutex<Readings>| readings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.readings.iter().map(|(series, readings)| (*series, copy(readings))).collect()
    }
}

impl Series {
    pub fn served_in(self, metrics: &Metrics) -> Option<i64> {
        let value = match self {
            Self::End(number) => {
                metrics.value("partition_end_offset", &[("topic", TOPIC), ("partition", &number.to_string())])
            }
            Self::Commit(number) => {
                metrics.value("group_partition_committed_offset", &[("consumergroup", &group(number))])
            }
        };
        value.ok().map(|value| value as i64)
    }

    fn follow(self, addresses: &Weak<Mutex<Vec<String>>>, readings: &Mutex<Readings>) {
        let (mut owner, mut highest) = (None, 0);
        while let Some(addresses) = addresses.upgrade() {
            let (began, anyone) =
                (Instant::now(), fastrand::choice(addresses.lock().unwrap_or_else(PoisonError::into_inner).clone()));
            owner = owner.or_else(|| self.find_owner(&anyone?).ok());
            // Nothing here goes back, so a lower figure is a broker's stale answer.
            let value = owner.as_ref().and_then(|owner| self.read(owner).ok()).filter(|&value| value >= highest);
            highest = value.unwrap_or(highest);
            readings.lock().unwrap_or_else(PoisonError::into_inner).push((began, value));
            if let Some((owner, value)) = owner.as_ref().zip(value) {
                let _ = self.advance(owner, value);
            }
            owner.take_if(|_| value.is_none());
            thread::sleep(PAUSE);
        }
    }

    fn find_owner(self, anyone: &str) -> Result<String> {
        let mut wire = Wire::connect(anyone, TIMEOUT)?;
        let number = match self {
            Self::Commit(number) => return wire.coordinator(&group(number)),
            Self::End(number) => number,
        };
        let metadata = wire.metadata()?;
        let topic = metadata.topics.iter().find(|topic| topic.name == Some(text(TOPIC))).context("no topic")?;
        let partition =
            topic.partitions.iter().find(|partition| partition.partition_index == number).context("no partition")?;
        let leader =
            metadata.brokers.iter().find(|broker| broker.node_id == partition.leader_id).context("no leader")?;
        Ok(format!("{}:{}", leader.host, leader.port))
    }

    fn read(self, owner: &str) -> Result<i64> {
        let mut wire = Wire::connect(owner, TIMEOUT)?;
        match self {
            Self::End(number) => wire.end(TOPIC, number),
            Self::Commit(number) => wire.committed(&group(number)),
        }
    }

    /// A commit that is applied late is the same as the one that was tried next, and so never a rewind.
    fn advance(self, owner: &str, value: i64) -> Result<()> {
        let mut wire = Wire::connect(owner, PAUSE)?;
        match self {
            Self::End(number) => wire.produce(&[(text(TOPIC), vec![number])]),
            Self::Commit(number) => wire.commit(&group(number), TOPIC, [(number, value + 1)]),
        }
    }
}
