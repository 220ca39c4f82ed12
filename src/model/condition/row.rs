//! What is declared about a condition.

/// `reason`, and an alert's `summary` and `text`, are written in the notation of `view/sentence.rs`.
#[derive(Debug)]
pub struct ConditionRow {
    /// In metrics, the API and stored state.
    pub name: &'static str,
    pub subject: About,
    pub severity: Severity,
    pub hold: Hold,
    /// When it is present, for the manual.
    pub when: &'static str,
    /// For the page, the API and `status`.
    pub reason: &'static str,
    pub alert: Option<AlertRow>,
}

#[derive(Debug)]
pub struct AlertRow {
    /// Without the prefix, which the subject gives.
    pub name: &'static str,
    pub file: RuleFile,
    /// Names the subject and has no other figure, so that every ruler can show it.
    pub summary: &'static str,
    /// Follows the summary in the description: the figures that decide what to do, and what to do.
    pub text: &'static str,
}

impl ConditionRow {
    /// Also the name of its runbook.
    pub fn alert_name(&self) -> Option<String> {
        let prefix = if self.subject.is_group() { "KafkaConsumerGroup" } else { "Kafka" };
        self.alert.as_ref().map(|alert| format!("{prefix}{}", alert.name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Explains, and raises no alert.
    Note,
    Warning,
    Critical,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Critical => "critical",
        }
    }
}

/// The kind of thing that a condition or a figure is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum About {
    Cluster,
    Broker,
    Topic,
    Group,
    GroupOnTopic,
}

impl About {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Broker => "broker",
            Self::Topic => "topic",
            Self::Group => "group",
            Self::GroupOnTopic => "group_on_topic",
        }
    }

    pub fn is_group(self) -> bool {
        matches!(self, Self::Group | Self::GroupOnTopic)
    }

    /// Those that identify one in a series.
    pub fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Cluster => &["kafka_cluster"],
            Self::Broker => &["kafka_cluster", "broker"],
            Self::Topic => &["kafka_cluster", "topic"],
            Self::Group => &["kafka_cluster", "consumergroup"],
            Self::GroupOnTopic => &["kafka_cluster", "consumergroup", "topic"],
        }
    }
}

/// How long a fault must last to become a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// Its test has done the waiting already, or it is a fact that waiting cannot change.
    None,
    Ordinary,
    Short,
    Canary,
}

impl Hold {
    /// Its key in `cluster_policy`.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Ordinary => Some("hold"),
            Self::Short => Some("hold_critical"),
            Self::Canary => Some("canary_failing"),
        }
    }
}

/// `alerts/NAME.rules.yml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleFile(pub &'static str);

/// Makes an enum whose variants each have a row.
macro_rules! conditions {
    ($type:ident { $($variant:ident = $name:literal { $($field:ident: $value:expr,)* })* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn row(self) -> &'static ConditionRow {
                match self {
                    $(Self::$variant => &ConditionRow { name: $name, $($field: $value,)* },)*
                }
            }

            pub fn name(self) -> &'static str {
                self.row().name
            }

            pub fn severity(self) -> Severity {
                self.row().severity
            }
        }
    };
}
pub(super) use conditions;
