//! The questions put to a cluster, each of which can fail without harming the others.
//!
//! LagwatchBlind, the manual's table, `check`, the `skip` key and the dashboards follow from these rows. Run
//! `scripts/generate` after a change.

#[derive(Debug)]
pub struct CollectorRow {
    pub name: &'static str,
    /// A phrase for the log and `check`.
    pub gives: &'static str,
    /// What is off without it, as a sentence.
    pub without: &'static str,
    /// The ACL that it needs, if no earlier row implies it.
    pub right: Option<&'static str>,
    pub need: Need,
    pub raises_blind: bool,
    pub basis_of: Option<Basis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Without it `check` fails, and the cluster's status is unknown.
    Essential,
    Ordinary,
    /// The `skip` key takes it. Its poll must ask through `Denials`, which obeys that key.
    Skippable,
}

/// What the dashboards show as unknown while a collector fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The counts of groups in trouble, forecasts included.
    Lag,
    Forecast,
}

macro_rules! collectors {
    ($($variant:ident = $name:literal { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Collector {
            $($variant,)*
        }

        impl Collector {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn row(self) -> &'static CollectorRow {
                match self {
                    $(Self::$variant => &CollectorRow { name: $name, $($field: $value,)* },)*
                }
            }
        }
    };
}

collectors! {
    // Not marked essential: without it the cluster is unreachable, which is reported apart.
    Metadata = "metadata" {
        gives: "everything",
        without: "Nothing about the cluster is known",
        right: None,
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
    Topics = "topics" {
        gives: "all figures of the hidden topics",
        without: "A hidden topic has no figures and no alerts",
        right: Some("Describe on the topics"),
        need: Need::Essential, raises_blind: true, basis_of: None,
    }
    Groups = "groups" {
        gives: "the lag and members of groups",
        without: "The groups that cannot be read have no alerts",
        right: Some("Describe on the groups"),
        need: Need::Essential, raises_blind: true, basis_of: Some(Basis::Lag),
    }
    Offsets = "offsets" {
        gives: "log offsets and lag",
        without: "The partitions that cannot be read have no lag and no alerts on loss",
        right: None,
        need: Need::Essential, raises_blind: true, basis_of: Some(Basis::Lag),
    }
    TopicConfigs = "topic_configs" {
        gives: "the forecast of loss, and the minimum ISR",
        without: "KafkaConsumerGroupDataLossAhead, KafkaConsumerGroupDataLossImminent and KafkaPartitionsUnderMinIsr \
            cannot fire",
        right: Some("DescribeConfigs on the topics"),
        need: Need::Skippable, raises_blind: true, basis_of: Some(Basis::Forecast),
    }
    LogDirs = "log_dirs" {
        gives: "disks, sizes and the forecast against retention.bytes",
        without: "Loss to retention.bytes is not forecast, and KafkaDiskFilling, KafkaLogDirOffline and \
            KafkaReassignmentStuck cannot fire",
        right: Some("Describe on the cluster"),
        need: Need::Skippable, raises_blind: true, basis_of: Some(Basis::Forecast),
    }
    Timestamps = "timestamps" {
        gives: "the age of old backlogs",
        without: "Old backlogs are undated and have no forecast of loss, and KafkaConsumerGroupBehind may be late",
        right: None,
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
    // Read exposes the data, so a denial is normal.
    Markers = "markers" {
        gives: "telling transaction markers from records",
        without: "Transaction markers count as records",
        right: Some("Read on the topics"),
        need: Need::Skippable, raises_blind: false, basis_of: None,
    }
    Transactions = "transactions" {
        gives: "hanging transactions",
        without: "KafkaTransactionHanging cannot fire",
        right: None,
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
    LeaderEpochs = "leader_epochs" {
        gives: "unclean elections",
        without: "KafkaUncleanElection cannot fire",
        right: None,
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
    FollowerOffsets = "follower_offsets" {
        gives: "the lag of followers",
        without: "The lag of followers is unknown",
        right: None,
        need: Need::Ordinary, raises_blind: false, basis_of: None,
    }
    Quorum = "quorum" {
        gives: "the controller and its voters",
        without: "There are no quorum figures",
        right: Some("Describe on the cluster"),
        need: Need::Skippable, raises_blind: true, basis_of: None,
    }
    Reassignments = "reassignments" {
        gives: "reassignments that began before the start",
        without: "A move begun before lagwatch started passes for under-replication",
        right: Some("Describe on the cluster"),
        need: Need::Skippable, raises_blind: true, basis_of: None,
    }
    FencedBrokers = "fenced_brokers" {
        gives: "the list of fenced brokers",
        without: "Fenced brokers are not listed",
        right: None,
        need: Need::Ordinary, raises_blind: false, basis_of: None,
    }
    Canary = "canary" {
        gives: "the delay in the brokers",
        without: "Brokers may go untested, and KafkaCanaryFailing may not fire",
        right: Some("Write and Read on the canary's topic, and Create and Alter to maintain it"),
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
    ProduceDelay = "produce_delay" {
        gives: "the delay before the broker",
        without: "KafkaProducerDelayed cannot fire for the topics that cannot be sampled",
        right: Some("Read on those topics"),
        need: Need::Ordinary, raises_blind: true, basis_of: None,
    }
}

impl Collector {
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn gives(self) -> &'static str {
        self.row().gives
    }

    pub fn is_essential(self) -> bool {
        self.row().need == Need::Essential
    }

    pub fn is_skippable(self) -> bool {
        self.row().need == Need::Skippable
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Success,
    /// The cluster does not offer it, or the user has turned it off.
    Unsupported(String),
    /// Some or all of it is missing for want of a right.
    Denied(String),
    /// The same, for any other reason.
    Failed(String),
}

impl Outcome {
    /// For a question that lagwatch cannot do without.
    pub fn required(self) -> Self {
        match self {
            Self::Unsupported(cause) => Self::Failed(cause),
            other => other,
        }
    }

    pub fn cause(&self) -> Option<&str> {
        match self {
            Self::Success => None,
            Self::Unsupported(cause) | Self::Denied(cause) | Self::Failed(cause) => Some(cause),
        }
    }

    /// Keeps the first of the worst kind: later ones are usually its echoes.
    pub fn merge(&mut self, other: Outcome) {
        let rank = |outcome: &Self| match outcome {
            Self::Success => 0,
            Self::Unsupported(_) => 1,
            Self::Denied(_) => 2,
            Self::Failed(_) => 3,
        };
        if rank(&other) > rank(self) {
            *self = other;
        }
    }
}
