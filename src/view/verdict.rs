//! How something is doing, and why.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use crate::model::{BrokerId, Name, Severity, Time};

/// In the order of a list that is worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Critical,
    Warning,
    Unknown,
    /// A fault that has not lasted long enough to be a condition.
    Pending,
    Ok,
    Dormant,
    Muted,
}

impl Status {
    pub const NAMES: [&str; 7] = ["critical", "warning", "unknown", "pending", "ok", "dormant", "muted"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl From<Severity> for Status {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Critical => Self::Critical,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Dormant,
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub condition: &'static str,
    pub severity: Status,
    pub alert: Option<String>,
    pub topic: Option<Name>,
    pub broker: Option<BrokerId>,
    pub since: Time,
    pub reason: String,
    /// The promise, or the part of a group's routine, by which it was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_against: Option<String>,
    /// Among those of one severity, the lower comes first.
    #[serde(skip)]
    pub(super) rank: usize,
}

/// What every view starts with.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub status: Status,
    pub reason: String,
    pub since: Option<Time>,
    /// Worst first.
    pub conditions: Vec<Verdict>,
}

impl Standing {
    /// The worst verdict speaks, unless `otherwise` is worse still.
    pub(super) fn new(mut conditions: Vec<Verdict>, (status, reason): (Status, String)) -> Self {
        conditions.sort_by_key(|verdict| (verdict.severity, verdict.rank, Reverse(verdict.since)));
        match conditions.first().filter(|worst| worst.severity <= status) {
            Some(worst) => {
                Self { status: worst.severity, reason: worst.reason.clone(), since: Some(worst.since), conditions }
            }
            None => Self { status, reason, since: None, conditions },
        }
    }

    /// The worst condition's name, or else the status.
    pub fn label(&self) -> &'static str {
        self.conditions.first().filter(|_| self.since.is_some()).map_or(self.status.name(), |worst| worst.condition)
    }
}
