//! Whether a log's timestamps say when its records arrived. A replay or a mirror writes records with old ones.
//!
//! One lookup tells: is any record stamped about when the newest was first seen?

use std::time::Duration;

use super::arrivals::{Arrival, Arrivals};
use crate::analysis::context::Moment;
use crate::model::{Offset, StampQuery, Stamped, Time};

/// A record may be stamped this long before it arrives.
const TOLERANCE: Duration = Duration::from_mins(1);
/// An arrival that is known within this many polls was seen.
const SEEN_POLLS: u32 = 4;
/// A log has stopped once it has not grown for this many of the gaps between its timestamps. A group that is seconds
/// behind has read all by the longest wait, however slow the traffic.
const SILENT_GAPS: f64 = 4.0;
const SHORTEST_SILENCE_POLLS: f64 = 1.5;
const LONGEST_SILENCE: f64 = 60.0;

#[derive(Debug, Default)]
pub struct Backdating {
    /// The end of the log when a record was seen to arrive backdated, or 0. No timestamp below it dates an arrival.
    pub until: Offset,
    evidence: Evidence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Evidence {
    #[default]
    None,
    /// Up to this end every timestamp is old, and the newest record was not seen to arrive.
    AllOld(Offset),
    /// There was no time to see whether the log grows beyond this end.
    TakenForStopped(Offset),
    Current,
}

impl Backdating {
    pub fn restore(until: Offset) -> Self {
        Self { until, evidence: Evidence::None }
    }

    /// Whether the offset can be dated by its timestamp. Those around it are `gap` seconds apart.
    pub fn trusts(&self, offset: Offset, end: Offset, gap: f64, arrivals: &Arrivals, moment: Moment) -> bool {
        let end = match self.evidence {
            _ if offset < self.until => return false,
            Evidence::Current => return true,
            Evidence::TakenForStopped(last) if last == end => return true,
            // A silence that has just ended counts until the lookup is answered.
            Evidence::AllOld(asked) if offset < asked => asked,
            _ => end,
        };
        let until = match arrivals.of(end) {
            Some(Arrival::Between { earliest, .. }) => earliest,
            _ => moment.now,
        };
        let needed = (gap * SILENT_GAPS).max(moment.interval.as_secs_f64() * SHORTEST_SILENCE_POLLS);
        arrivals.of(end - 1).is_some_and(|newest| until.seconds_after(newest.latest()) >= needed.min(LONGEST_SILENCE))
    }

    /// The time to ask for, if this offset's sake needs a lookup.
    pub fn next_lookup(&self, offset: Offset, end: Offset, arrivals: &Arrivals, interval: Duration) -> Option<Time> {
        let is_open = match self.evidence {
            Evidence::None | Evidence::TakenForStopped(_) => true,
            Evidence::AllOld(asked) => asked != end,
            Evidence::Current => false,
        };
        Some(oldest_current(end, arrivals, interval)?.0).filter(|_| is_open && offset >= self.until)
    }

    /// Whether the log has grown since it could not tell.
    pub fn has_news(&self, end: Offset) -> bool {
        matches!(self.evidence, Evidence::AllOld(asked) if asked != end)
    }

    /// Any lookup can tell, whatever it was made for.
    pub fn learn(&mut self, query: &StampQuery, found: Option<Stamped>, arrivals: &Arrivals, interval: Duration) {
        let end = query.log.end;
        let Some((oldest, was_seen)) = oldest_current(end, arrivals, interval) else { return };
        match found {
            _ if self.evidence == Evidence::Current => {}
            Some((_, time)) if time.max(query.time) >= oldest => self.evidence = Evidence::Current,
            None if query.time <= oldest && was_seen => (self.until, self.evidence) = (end, Evidence::None),
            None if query.time <= oldest => self.evidence = Evidence::AllOld(end),
            _ => {}
        }
    }

    /// For when there is no time to wait and see.
    pub fn take_for_stopped(&mut self, arrivals: &Arrivals) {
        if let Some((_, end)) = arrivals.ends().filter(|_| self.evidence != Evidence::Current) {
            self.evidence = Evidence::TakenForStopped(end);
        }
    }
}

/// The oldest timestamp that is about when the newest record was first seen, and whether it was seen to arrive.
fn oldest_current(end: Offset, arrivals: &Arrivals, interval: Duration) -> Option<(Time, bool)> {
    Some(match arrivals.of(end.saturating_sub(1))? {
        Arrival::Between { earliest, latest, .. } if latest - earliest <= interval * SEEN_POLLS => {
            (earliest - TOLERANCE, true)
        }
        unseen => (unseen.latest() - TOLERANCE, false),
    })
}
