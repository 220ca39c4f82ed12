//! When the broker will drop the commits of a group that nobody runs. No request tells when a commit was made, so for a
//! group that was already idle when first seen, it can be sooner.

use std::time::Duration;

use crate::model::{ObservedGroup, Time};

const WARNING: Duration = Duration::from_hours(24);
/// Brokers look for expired commits every ten minutes. Any that outlive this were renewed without moving.
const GRACE: Duration = Duration::from_hours(1);

#[derive(Debug, Default)]
pub struct Idleness {
    /// When the broker's clock started, at the latest. Absent while the group has members.
    pub since: Option<Time>,
    pub has_been_active: bool,
    /// Whether a commit that stood still has outlived its expiry, so that the client must be renewing them.
    pub renews_commits: bool,
    /// When the oldest commit was made, while each expires by itself and others are newer.
    pub quiet_since: Option<Time>,
}

impl Idleness {
    /// `moved_at` is when any of its commits last moved, and `oldest_commit` when the one that has stood longest did.
    pub fn observe(
        &mut self,
        group: &ObservedGroup,
        moved_at: Option<Time>,
        oldest_commit: Option<Time>,
        retention: Duration,
        now: Time,
    ) {
        // The broker keeps a share group's offsets until it is deleted.
        let Some(members) = group.members.as_ref().filter(|_| group.group_type != ObservedGroup::SHARE) else { return };
        self.has_been_active |= !members.is_empty() || moved_at.is_some();
        // Only for a classic group does the clock start when the last member leaves, rather than at the last commit.
        let began =
            if group.group_type == ObservedGroup::CLASSIC { now } else { moved_at.unwrap_or(now).max(now - retention) };
        let since = self.since.unwrap_or(began).max(moved_at.unwrap_or_default());
        self.since = members.is_empty().then_some(if now - since > retention + GRACE { now } else { since });

        let expire_one_by_one = members.is_empty() && !(group.is_joined && group.group_type == ObservedGroup::CLASSIC);
        let oldest = oldest_commit.filter(|&oldest| expire_one_by_one && Some(oldest + warning(retention)) < moved_at);
        self.renews_commits |= oldest.is_some_and(|oldest| now - oldest > retention + GRACE);
        self.quiet_since = oldest.filter(|_| !self.renews_commits);
    }

    pub fn expiry(&self, retention: Duration) -> Option<Time> {
        self.quiet_since.or(self.since).map(|since| since + retention)
    }

    pub fn expires_soon(&self, retention: Duration, now: Time) -> bool {
        self.expiry(retention).is_some_and(|expiry| expiry - now <= warning(retention))
    }

    /// Otherwise commits that vanish were deleted on purpose.
    pub fn may_have_expired(&self, retention: Duration, now: Time) -> bool {
        self.since.is_some() && (!self.has_been_active || self.expires_soon(retention, now))
    }
}

fn warning(retention: Duration) -> Duration {
    WARNING.min(retention / 4)
}
