//! The thresholds behind conditions, for groups and for clusters.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::duration::Period;
use super::labels::LabelKeys;
use super::pattern::Pattern;
use super::section::{Override, section};
use super::text::deserialize_from_str;
use crate::model::Labels;

/// Kafka's console consumer leaves a group like this behind on every run.
const CONSOLE_GROUP_PREFIX: &str = "console-consumer-";

section! {
    /// How one group is judged, as a whole or on one topic.
    Policy from PolicyEntry {
        /// The lag at which it is `behind`: on top of the group's cadence if you set it, and else of what is usual for it.
        max_lag: Duration as Period = Duration::from_mins(15),
        /// The same for `far_behind`. Without it, 1h, or `max_lag` if that is longer. With neither set, it pages
        /// only against the group's [record](verdicts.md).
        max_lag_critical: Option<Duration> as Period = None,
        /// How long a commit may stand still with something unread. Without it, 10m or what the group's routine allows.
        stall_after: Option<Duration> as Period = None,
        /// How long a group may take to settle.
        rebalance_after: Duration as Period = Duration::from_mins(5),
        /// The time to loss for `loss_ahead`.
        loss_warning: Duration as Period = Duration::from_hours(24),
        /// The time to loss for `loss_imminent`.
        loss_critical: Duration as Period = Duration::from_hours(2),
        /// How long lag must have grown to count as growing.
        trend_window: Duration as Period = Duration::from_mins(15),
        /// Whether the group raises alerts. For `console-consumer-.*` the default is `false`.
        alerts: bool as bool = true,
        /// Added to the group's conditions.
        labels: Labels as LabelKeys = Labels::new(),
    }
    also {
        r#match: Selector,
    }
    derived {
        promises: Promises,
    }
}

/// What the user has set. A promise alerts from the first minute, where a default waits for the group's own record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Promises {
    pub lag: bool,
    pub trend: bool,
    /// On lag, stalling or loss.
    pub any_threshold: bool,
    /// Whether an entry selects the topic, so that leaving it is a fault.
    pub names_topic: bool,
}

impl Promises {
    fn add(&mut self, entry: &PolicyEntry) {
        self.lag |= entry.max_lag.is_some() || entry.max_lag_critical.is_some();
        self.trend |= entry.trend_window.is_some();
        self.any_threshold |=
            self.lag || entry.stall_after.is_some() || entry.loss_warning.is_some() || entry.loss_critical.is_some();
        self.names_topic |= entry.r#match.topic.is_some();
    }
}

impl Policy {
    /// Someone who raises only `max_lag` does not mean to be paged before being warned.
    pub fn critical_lag(&self) -> Duration {
        self.max_lag_critical.unwrap_or(self.max_lag.max(Duration::from_hours(1)))
    }
}

section! {
    /// How a cluster's brokers and partitions are judged.
    ClusterPolicy from ClusterPolicyKeys {
        /// How long a fault lasts before it is a warning.
        hold: Duration as Period = Duration::from_mins(5),
        /// How long a fault lasts before it is a critical condition. `partitions_on_last_replica` uses `hold`.
        hold_critical: Duration as Period = Duration::from_mins(1),
        /// When one broker is `isr_flapping`.
        flapping: Flapping as FlappingKeys = Flapping::default(),
        /// The request delay that half of a broker's last ten probes must exceed.
        broker_slow: Duration as Period = Duration::from_millis(50),
        /// The time until a disk that is 60% used will be full. Its growth is measured over a 24th of this.
        disk_filling: Duration as Period = Duration::from_hours(24),
        /// How long a reassignment may make no progress.
        reassignment_stuck: Duration as Period = Duration::from_mins(30),
        /// How long a last stable offset may stand behind the end. Keep it above `transaction.max.timeout.ms`.
        transaction_hanging: Duration as Period = Duration::from_mins(20),
        /// How long every canary record through a broker must have failed.
        canary_failing: Duration as Period = Duration::from_mins(2),
        /// The median delay before the broker, over the last ten batches.
        producer_delayed: Duration as Period = Duration::from_secs(1),
    }
}

section! {
    Flapping from FlappingKeys {
        /// How many separate dips of one broker are `isr_flapping`.
        dips: usize as Dips = 3,
        /// The time in which they are counted.
        within: Duration as Period = Duration::from_mins(15),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Dips(usize);

impl FromStr for Dips {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let dips = text.trim().parse().ok().filter(|dips| (1..=1_000).contains(dips));
        dips.map(Self).ok_or_else(|| format!("dips must be a whole number from 1 to 1000, not {text:?}"))
    }
}
deserialize_from_str!(Dips);

impl Override<usize> for Dips {
    fn apply(&self, setting: &mut usize) {
        *setting = self.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Selector {
    cluster: Option<Pattern>,
    group: Option<Pattern>,
    topic: Option<Pattern>,
}

/// An absent pattern matches anything, and an absent name matches no pattern.
fn selects(pattern: &Option<Pattern>, name: Option<&str>) -> bool {
    pattern.as_ref().is_none_or(|pattern| name.is_some_and(|name| pattern.matches(name)))
}

/// The entries of `policies` that apply to one cluster, in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policies(Arc<[PolicyEntry]>);

impl Policies {
    pub(super) fn for_cluster(entries: &[PolicyEntry], cluster: &str) -> Self {
        Self(entries.iter().filter(|entry| selects(&entry.r#match.cluster, Some(cluster))).cloned().collect())
    }

    /// For each setting and each label, the first matching entry that sets it wins.
    /// Without a topic, only entries without a topic pattern match.
    pub fn resolve(&self, group: &str, topic: Option<&str>) -> Policy {
        let mut policy = Policy { alerts: !group.starts_with(CONSOLE_GROUP_PREFIX), ..Policy::default() };
        for entry in self.0.iter().rev() {
            if selects(&entry.r#match.group, Some(group)) && selects(&entry.r#match.topic, topic) {
                entry.apply(&mut policy);
                policy.promises.add(entry);
            }
        }
        policy
    }
}
