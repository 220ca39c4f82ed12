//! What the analysis wants to know about particular partitions, and the answers. These cost the brokers disk reads.

use std::ops::Range;
use std::sync::Arc;

use super::{Collector, Offset, Outcome, Time, Topology};

/// Each list is sorted by topic and partition, and has at most one question for a partition.
#[derive(Debug, Default)]
pub struct Questions {
    /// Topic indices refer to it.
    pub topology: Arc<Topology>,
    pub stamps: Vec<Question<StampQuery>>,
    pub tails: Vec<Question<TailQuery>>,
    /// Where does this epoch end, according to the leader of a later one?
    pub epochs: Vec<Question<EpochEnd>>,
}

#[derive(Clone, Debug)]
pub struct Question<T> {
    pub topic: usize,
    pub partition: usize,
    pub about: T,
}

/// Which is the first record stamped at `time` or later?
#[derive(Clone, Debug)]
pub struct StampQuery {
    pub time: Time,
    /// The log as it was known when the question was put.
    pub log: Range<Offset>,
}

/// Is there anything but markers and aborted records among these offsets?
#[derive(Clone, Debug)]
pub struct TailQuery {
    pub start: Offset,
    pub end: Offset,
    /// How many fetches in a row have found nothing else on the way here.
    pub empty_fetches: u8,
}

/// The high watermark as it was last seen under a leader epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EpochEnd {
    pub epoch: i32,
    pub end: Offset,
}

/// A record's offset and timestamp.
pub type Stamped = (Offset, Time);

/// A question that failed has no entry.
#[derive(Debug, Default)]
pub struct Answers {
    pub topology: Arc<Topology>,
    pub stamps: Vec<(Question<StampQuery>, Option<Stamped>)>,
    pub tails: Vec<(Question<TailQuery>, Tail)>,
    /// With no offset if the leader does not know the epoch.
    pub epochs: Vec<(Question<EpochEnd>, Option<Offset>)>,
    pub collectors: Vec<(Collector, Outcome)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// No consumer would be given anything below this offset.
    pub empty_until: Offset,
    /// Whether a record was found there. If not, the search reached the end or its budget.
    pub then_a_record: bool,
}
