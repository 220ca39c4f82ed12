//! The verdicts that lagwatch can reach. Alert rules match on their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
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
    Growing = "growing", Warning;
    Reset = "reset", Warning;
});

conditions!(ClusterCondition {
    ClusterUnreachable = "cluster_unreachable", Critical;
    PartitionsOffline = "partitions_offline", Critical;
    BrokerDown = "broker_down", Warning;
    PartitionsUnderReplicated = "partitions_under_replicated", Warning;
});
