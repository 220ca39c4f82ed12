//! The questions put to a cluster, each of which can fail without harming the others.

macro_rules! collectors {
    ($($variant:ident = $name:literal, $gives:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Collector {
            $($variant,)*
        }

        impl Collector {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What is missing without it.
            pub fn gives(self) -> &'static str {
                match self {
                    $(Self::$variant => $gives,)*
                }
            }
        }
    };
}

collectors! {
    Metadata = "metadata", "everything";
    Topics = "topics", "all figures of the hidden topics";
    Groups = "groups", "the lag and members of groups";
    Offsets = "offsets", "log offsets and lag";
    TopicConfigs = "topic_configs", "the forecast of loss, and the minimum ISR";
    LogDirs = "log_dirs", "disks, sizes and the forecast against retention.bytes";
    Timestamps = "timestamps", "the age of old backlogs";
    Markers = "markers", "telling transaction markers from records";
    Transactions = "transactions", "hanging transactions";
    LeaderEpochs = "leader_epochs", "unclean elections";
    FollowerOffsets = "follower_offsets", "the lag of followers";
    Quorum = "quorum", "the controller and its voters";
    Reassignments = "reassignments", "reassignments that began before the start";
    FencedBrokers = "fenced_brokers", "the list of fenced brokers";
    Canary = "canary", "the delay in the brokers";
    ProduceDelay = "produce_delay", "the delay before the broker";
}

impl Collector {
    /// Those that need more than Describe on topics and groups.
    pub const OPTIONAL: [Self; 5] =
        [Self::TopicConfigs, Self::LogDirs, Self::Markers, Self::Quorum, Self::Reassignments];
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
