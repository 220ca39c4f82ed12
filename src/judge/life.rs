//! Whether a group still means to read a topic. What was abandoned does not page.

use std::time::Duration;

use super::limits::Limits;
use super::progress::{Attendance, TopicProgress};
use super::routine::{HOUR, Routine};
use super::waits::WaitSigns;
use crate::model::Time;
use crate::stored;

/// A rebalance can take a topic from all members for a moment.
const POLLS_UNTIL_LEFT: u32 = 3;
/// A successor that has read for this long is no trial run, and its own end is its own matter.
const SUCCESSION: Duration = HOUR;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It has never been seen with a member or a move.
    Dormant,
    /// It has either, or had a moment ago.
    Alive,
    /// It is not running, but has on two days, or the user has promised that it will.
    Established,
    RanOnce,
    Superseded,
    /// The group lives on, and reads only other topics.
    Left,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Departure {
    #[default]
    None,
    /// Since then, its members have had only other topics.
    Leaving(Time),
    Left,
    /// Another group is reading in its place, but not for long enough to be sure.
    BeingSuperseded,
    Superseded,
}

#[derive(Clone, Debug, Default)]
pub struct Life {
    departure: Departure,
    /// Whether it last moved with no member assigned, so that the assignments do not show what it reads.
    reads_unassigned: bool,
}

impl Life {
    pub fn observe(
        &mut self,
        progress: &TopicProgress<'_>,
        routine: &Routine,
        waits: &WaitSigns,
        limits: &Limits<'_>,
        now: Time,
    ) {
        let is_elsewhere = progress.attendance == Attendance::Elsewhere;
        if progress.has_moved || progress.attendance == Attendance::Assigned {
            // The last move of a member that is leaving can be seen after it has left.
            let had_left = self.departure == Departure::Left;
            self.reads_unassigned = is_elsewhere && (self.reads_unassigned || had_left);
            self.departure = Departure::None;
            return;
        }
        let last_life = routine.record.last_life;
        // The group has run at about the time when it should have come to this topic, or since.
        let was_passed_over = waits.stopped.is_some_and(|(_, overdue)| {
            let about_due = overdue.due - (overdue.due - overdue.since) / 4;
            last_life < Some(about_due) && progress.active_elsewhere_at > Some(about_due)
        });
        let would_be_back = self.reads_unassigned || routine.has_paused();
        self.departure = match (self.departure, progress.has_successor) {
            (settled @ (Departure::Left | Departure::Superseded), _) => settled,
            (_, Some(true)) if now - last_life.unwrap_or(now) >= SUCCESSION => Departure::Superseded,
            (_, Some(true)) | (Departure::BeingSuperseded, None) => Departure::BeingSuperseded,
            _ if was_passed_over => Departure::Left,
            _ if !is_elsewhere || would_be_back => Departure::None,
            (Departure::Leaving(since), _) if now - since >= limits.interval * POLLS_UNTIL_LEFT => Departure::Left,
            (leaving @ Departure::Leaving(_), _) => leaving,
            _ => Departure::Leaving(now),
        };
    }

    pub fn has_left(&self) -> bool {
        self.departure == Departure::Left
    }

    pub fn is_superseded(&self) -> bool {
        matches!(self.departure, Departure::BeingSuperseded | Departure::Superseded)
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.departure, Departure::Left | Departure::Superseded)
    }

    pub fn standing(&self, routine: &Routine, limits: &Limits<'_>, now: Time) -> Standing {
        let idle = routine.record.last_life.map(|time| now - time);
        let is_leaving = matches!(self.departure, Departure::Leaving(_) | Departure::Left);
        match idle {
            None if limits.is_expected && !is_leaving => Standing::Established,
            None => Standing::Dormant,
            _ if is_leaving && limits.policy.promises.names_topic => Standing::Established,
            _ if is_leaving => Standing::Left,
            _ if self.is_superseded() && !limits.is_expected => Standing::Superseded,
            Some(idle) if idle < routine.patience() => Standing::Alive,
            _ if routine.record.is_established() || limits.is_promised() => Standing::Established,
            _ => Standing::RanOnce,
        }
    }

    pub fn save(&self) -> stored::Life {
        let departure = match self.departure {
            Departure::None | Departure::Leaving(_) => stored::Departure::None,
            Departure::Left => stored::Departure::Left,
            Departure::BeingSuperseded => stored::Departure::BeingSuperseded,
            Departure::Superseded => stored::Departure::Superseded,
        };
        stored::Life { departure, reads_unassigned: self.reads_unassigned }
    }

    pub fn restore(stored::Life { departure, reads_unassigned }: stored::Life) -> Self {
        let departure = match departure {
            stored::Departure::None => Departure::None,
            stored::Departure::Left => Departure::Left,
            stored::Departure::BeingSuperseded => Departure::BeingSuperseded,
            stored::Departure::Superseded => Departure::Superseded,
        };
        Self { departure, reads_unassigned }
    }
}

impl Standing {
    pub fn may_page(self) -> bool {
        matches!(self, Self::Alive | Self::Established)
    }

    pub fn may_warn(self) -> bool {
        !matches!(self, Self::Dormant | Self::Superseded)
    }
}
