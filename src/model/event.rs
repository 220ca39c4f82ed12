//! Things that happened, as the ledger keeps them and the API shows them.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::{BrokerId, Loss, Name, Offset, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// For an episode, which is told again whenever it changes, when it began.
    pub time: Time,
    pub detail: Detail,
}

/// The field names are public, in the API and in the ledger. Displays as a one-sentence summary.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Detail {
    Loss(Loss),
    OutOfRangeReset(CommitMove),
    Rewind(CommitMove),
    JumpForward(CommitMove),
    Truncation {
        topic: Name,
        partition: i32,
        from_offset: Offset,
        to_offset: Offset,
    },
    TopicRecreated {
        topic: Name,
    },
    OffsetsExpired {
        group: Name,
        topics: Vec<Name>,
        unread: u64,
    },
    /// A group's commits went before they could have expired.
    GroupDeleted {
        group: Name,
        unread: u64,
    },
    /// From the start of a partition. The group may have read the range, or skipped it.
    FirstCommit(CommitMove),
    TopicLeft {
        group: Name,
        topic: Name,
    },
    IsrShrink(IsrChange),
    IsrExpand(IsrChange),
    BrokerDown {
        broker: BrokerId,
    },
    BrokerUp {
        broker: BrokerId,
    },
    LeaderChange(LeaderChange),
    UncleanElection(UncleanElection),
    ReassignmentStarted(PartitionSample),
    ReassignmentFinished {
        /// How many of them ended without their new replicas.
        cancelled: u64,
        #[serde(flatten)]
        affected: PartitionSample,
    },
}

/// Every partition that one broker took over between two views.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LeaderChange {
    /// Absent for the partitions that were left without a leader.
    pub broker: Option<BrokerId>,
    pub previous: BTreeSet<BrokerId>,
    #[serde(flatten)]
    pub affected: PartitionSample,
}

/// The offsets had been acknowledged, and the new leader does not have them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UncleanElection {
    pub topic: Name,
    pub partition: i32,
    pub broker: Option<BrokerId>,
    pub from_offset: Offset,
    pub to_offset: Offset,
    /// More may have been written after the last poll.
    pub at_least: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CommitMove {
    pub group: Name,
    pub topic: Name,
    pub partition: i32,
    pub from_offset: Offset,
    pub to_offset: Offset,
}

/// Every ISR that one broker left, or joined, between two views.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IsrChange {
    pub broker: BrokerId,
    pub leaders: Vec<BrokerId>,
    #[serde(flatten)]
    pub affected: PartitionSample,
}

/// A count of partitions and the first few of them, so that a storm stays one small event.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PartitionSample {
    pub partitions: u64,
    pub examples: Vec<TopicPartition>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct TopicPartition {
    pub topic: Name,
    pub partition: i32,
}

impl PartitionSample {
    const MAX_EXAMPLES: usize = 10;

    pub fn add(&mut self, topic: &Name, partition: i32) {
        self.partitions += 1;
        if self.examples.len() < Self::MAX_EXAMPLES {
            self.examples.push(TopicPartition { topic: topic.clone(), partition });
        }
    }
}

impl fmt::Display for PartitionSample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.partitions, self.examples.first()) {
            (1, Some(TopicPartition { topic, partition })) => write!(f, "{topic}-{partition}"),
            (count, _) => write!(f, "{count} partitions"),
        }
    }
}

impl Event {
    /// The same for each telling of one episode.
    pub fn episode(&self) -> Option<String> {
        let Detail::Loss(Loss { group, topic, partition, cause, from_offset, .. }) = &self.detail else { return None };
        Some(format!("{} {} {from_offset} {topic}-{partition} {group}", self.time.0, cause.name()))
    }
}

macro_rules! kinds {
    ($($variant:ident = $name:literal,)*) => {
        impl Detail {
            pub const KINDS: &[&str] = &[$($name,)*];

            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }
        }
    };
}

kinds! {
    Loss = "loss",
    OutOfRangeReset = "out_of_range_reset",
    Rewind = "rewind",
    JumpForward = "jump_forward",
    Truncation = "truncation",
    TopicRecreated = "topic_recreated",
    OffsetsExpired = "offsets_expired",
    GroupDeleted = "group_deleted",
    FirstCommit = "first_commit",
    TopicLeft = "topic_left",
    IsrShrink = "isr_shrink",
    IsrExpand = "isr_expand",
    BrokerDown = "broker_down",
    BrokerUp = "broker_up",
    LeaderChange = "leader_change",
    UncleanElection = "unclean_election",
    ReassignmentStarted = "reassignment_started",
    ReassignmentFinished = "reassignment_finished",
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loss(loss) => loss.fmt(f),
            Self::OffsetsExpired { group, unread, .. } => {
                write!(
                    f,
                    "The commits of the idle group {group} expired or were deleted, with {unread} offsets unread."
                )
            }
            Self::OutOfRangeReset(CommitMove { group, topic, partition, from_offset, to_offset }) => write!(
                f,
                "Group {group} was out of range at offset {from_offset} of {topic}-{partition}, and reset to {to_offset}."
            ),
            Self::Rewind(CommitMove { group, topic, partition, from_offset, to_offset }) => {
                write!(f, "Group {group} went back from offset {from_offset} to {to_offset} of {topic}-{partition}.")
            }
            Self::JumpForward(CommitMove { group, topic, partition, from_offset, to_offset }) => write!(
                f,
                "Group {group} went from offset {from_offset} to {to_offset} of {topic}-{partition}, far faster than it \
                 usually reads."
            ),
            Self::GroupDeleted { group, unread } => {
                write!(f, "The commits of group {group} were deleted, with {unread} offsets unread.")
            }
            Self::FirstCommit(CommitMove { group, topic, partition, from_offset, to_offset }) => write!(
                f,
                "Group {group} first committed on {topic}-{partition} at offset {to_offset}. It may have read or skipped \
                 what lies between that and {from_offset}."
            ),
            Self::TopicLeft { group, topic } => {
                write!(f, "Group {group} no longer reads {topic}, where it still has commits.")
            }
            Self::Truncation { topic, partition, from_offset, to_offset } => {
                write!(f, "The end of {topic}-{partition} went back from offset {from_offset} to {to_offset}.")
            }
            Self::TopicRecreated { topic } => write!(f, "Topic {topic} was deleted and created again."),
            Self::IsrShrink(IsrChange { broker, affected, .. }) => {
                write!(f, "Broker {broker} left the ISR of {affected}.")
            }
            Self::IsrExpand(IsrChange { broker, affected, .. }) => {
                write!(f, "Broker {broker} rejoined the ISR of {affected}.")
            }
            Self::BrokerDown { broker } => write!(f, "Broker {broker} left the cluster."),
            Self::BrokerUp { broker } => write!(f, "Broker {broker} joined the cluster."),
            Self::LeaderChange(LeaderChange { broker: Some(broker), affected, .. }) => {
                write!(f, "Broker {broker} became the leader of {affected}.")
            }
            Self::LeaderChange(LeaderChange { affected, .. }) => write!(f, "No broker leads {affected} any more."),
            Self::UncleanElection(UncleanElection { topic, partition, from_offset, at_least, .. }) => write!(
                f,
                "The new leader of {topic}-{partition} lacks at least {at_least} acknowledged offsets, from \
                 {from_offset} on."
            ),
            Self::ReassignmentStarted(affected) => write!(f, "A reassignment of {affected} started."),
            Self::ReassignmentFinished { cancelled: 0, affected } => {
                write!(f, "A reassignment of {affected} finished.")
            }
            Self::ReassignmentFinished { cancelled, affected } => {
                write!(f, "A reassignment of {affected} ended, with {cancelled} cancelled.")
            }
        }
    }
}
