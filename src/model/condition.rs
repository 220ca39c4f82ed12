//! The verdicts that lagwatch can reach. Alert rules match on their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Explains, and raises no alert.
    Note,
    Warning,
    Critical,
}

/// Declares each condition once, with its name and severity. Stored state refers to conditions by that name.
macro_rules! conditions {
    ($type:ident { $($variant:ident = $name:literal, $severity:ident;)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

conditions!(GroupCondition {
    Lost = "lost", Critical;
    LossImminent = "loss_imminent", Critical;
    Stalled = "stalled", Critical;
    FarBehind = "far_behind", Critical;
    LossAhead = "loss_ahead", Warning;
    Missing = "missing", Warning;
    Stopped = "stopped", Warning;
    Rebalancing = "rebalancing", Warning;
    Reset = "reset", Warning;
    OffsetsExpiring = "offsets_expiring", Warning;
    Behind = "behind", Warning;
    Growing = "growing", Warning;
    Dormant = "dormant", Note;
});

conditions!(ClusterCondition {
    ClusterUnreachable = "cluster_unreachable", Critical;
    PartitionsOffline = "partitions_offline", Critical;
    PartitionsUnderMinIsr = "partitions_under_min_isr", Critical;
    PartitionsOnLastReplica = "partitions_on_last_replica", Critical;
    UncleanElection = "unclean_election", Critical;
    LogDirOffline = "log_dir_offline", Critical;
    QuorumLeaderless = "quorum_leaderless", Critical;
    BrokerDown = "broker_down", Warning;
    PartitionsUnderReplicated = "partitions_under_replicated", Warning;
    IsrFlapping = "isr_flapping", Warning;
    BrokerSlow = "broker_slow", Warning;
    BrokerMetadataStuck = "broker_metadata_stuck", Warning;
    DiskFilling = "disk_filling", Warning;
    ReassignmentStuck = "reassignment_stuck", Warning;
    TransactionHanging = "transaction_hanging", Warning;
    CanaryFailing = "canary_failing", Warning;
    ProducerDelayed = "producer_delayed", Warning;
});

impl GroupCondition {
    /// The shipped rule that it raises.
    pub fn alert(self) -> Option<String> {
        let word = match self {
            Self::Dormant => return None,
            Self::Lost => "DataLost".to_owned(),
            Self::LossImminent | Self::LossAhead => format!("Data{self:?}"),
            Self::FarBehind => "Behind".to_owned(),
            Self::Reset => "OffsetReset".to_owned(),
            Self::Growing => "LagGrowing".to_owned(),
            _ => format!("{self:?}"),
        };
        Some(format!("KafkaConsumerGroup{word}"))
    }
}

impl ClusterCondition {
    pub fn alert(self) -> String {
        format!("Kafka{self:?}")
    }
}
