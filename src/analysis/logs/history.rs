//! What is known of the age of a partition's records. Only a partition that some group reads has this, and only back
//! to the slowest group.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use super::arrivals::{Arrival, Arrivals};
use super::backdating::Backdating;
use super::markers::Markers;
use super::stamps::Stamps;
use crate::analysis::context::Moment;
use crate::judge::Age;
use crate::model::{Offset, StampQuery, Stamped, TailQuery, Time};
use crate::stored;

/// A backlog younger than this many polls is not worth a lookup.
const FRESH_POLLS: f64 = 2.0;
/// The lookups have had their chance after this many.
const TRUST_ARRIVAL_POLLS: f64 = 4.0;
/// The accuracy that a search aims for, as a share of the age and of the headroom. Never under a second.
const AGE_TOLERANCE: f64 = 0.01;
const HEADROOM_TOLERANCE: f64 = 0.02;
/// Into how many steps a long backlog is cut, so that the forecast sees a bulk load coming.
const GRID: f64 = 20.0;
/// A longer tail is taken for records unchecked, until its reader is late.
const SHORT_TAIL: Offset = 1_000;
/// The share of its limit after which a reader is late. One that commits on a schedule uses half of it in each cycle.
const LATE: f64 = 0.75;
/// For how long backlogs that are dated and stand still are left alone.
const REST_POLLS: u8 = 6;

#[derive(Debug, Default)]
pub struct History {
    pub arrivals: Arrivals,
    pub stamps: Stamps,
    pub markers: Markers,
    pub backdating: Backdating,
    /// As of the latest poll.
    readers: Vec<Reader>,
    /// The polls, this one included, in which there is nothing to ask. Most partitions are so, and looking costs.
    resting: u8,
    /// Changes when a reader comes, goes, moves or becomes late.
    readers_digest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed)]
pub struct Reader {
    pub commit: Offset,
    pub moving: bool,
    pub is_late: bool,
}

impl Reader {
    /// For one whose commit or log could not be read.
    pub fn unseen(commit: Offset) -> Self {
        Self { commit, moving: false, is_late: false }
    }

    /// It has stood still for `waited`, and is overdue after `limit`.
    pub fn seen(commit: Offset, moving: bool, waited: Duration, limit: Duration, moment: Moment) -> Self {
        // Two polls early, so that the first answer comes before the verdict even if the limit is short.
        let is_late = !moving && waited.as_secs_f64() + moment.polls(2.0) >= limit.as_secs_f64() * LATE;
        Self { commit, moving, is_late }
    }
}

impl Moment {
    fn age(&self, time: Time) -> f64 {
        (self.now - time).as_secs_f64()
    }

    fn polls(&self, count: f64) -> f64 {
        self.interval.as_secs_f64() * count
    }
}

impl History {
    pub fn begin_poll(&mut self) {
        self.readers.clear();
    }

    pub fn add_reader(&mut self, reader: Reader) {
        // Most partitions have a reader or two, and spare room in each adds up.
        self.readers.reserve_exact((self.readers.len() < 8).into());
        self.readers.push(reader);
    }

    /// Forgets what the readers have passed. False if there are none.
    pub fn end_poll(&mut self, start: Option<Offset>, moment: Moment) -> bool {
        self.readers.sort_unstable();
        self.readers.dedup();
        let Some(slowest) = self.readers.first() else { return false };
        let start = start.unwrap_or(0);
        self.arrivals.forget_below(slowest.commit.max(start));
        self.stamps.forget_below(slowest.commit.max(start), start);
        self.markers.end_poll(self.readers.iter().map(|reader| reader.commit));

        let places =
            self.readers.iter().map(|reader| (reader.commit.max(start) as u32) << 1 | u32::from(reader.is_late));
        let digest = places.fold(1u32, |digest, place| digest.wrapping_mul(31).wrapping_add(place));
        let stands = std::mem::replace(&mut self.readers_digest, digest) == digest;
        let has_no_tail = |reader: &Reader| reader.moving || self.arrivals.of(reader.commit).is_none();
        let has_news = self.arrivals.ends().is_some_and(|(_, end)| self.backdating.has_news(end));
        self.resting = match self.resting {
            2.. if stands && !has_news && !self.markers.is_any_growing() => self.resting - 1,
            _ => (self.is_fresh(slowest.commit, moment) && self.readers.iter().all(has_no_tail)).into(),
        };
        true
    }

    /// Asks for the memory that judging a reader will need. Done for a whole topic at once, the waits for it overlap.
    pub fn prefetch(&self) {
        black_box((
            self.arrivals.ends(),
            self.stamps.ends(),
            self.markers.first_offset(),
            self.readers.first().copied(),
        ));
    }

    pub fn is_resting(&self) -> bool {
        self.resting > 0
    }

    /// For when there was nothing to ask. A fresh backlog can need a lookup at the very next poll.
    pub fn rest(&mut self, moment: Moment) {
        if self.readers.last().is_some_and(|foremost| !self.is_fresh(self.markers.skip(foremost.commit).0, moment)) {
            self.resting = REST_POLLS;
        }
    }

    /// Whether the offset has only just arrived, or not yet.
    fn is_fresh(&self, offset: Offset, moment: Moment) -> bool {
        self.arrivals.of(offset).is_none_or(|arrival| {
            closely(arrival, AGE_TOLERANCE, moment).is_some_and(|time| moment.age(time) < moment.polls(FRESH_POLLS))
        })
    }

    /// How long the record at this offset has been in the log: by its arrival if that was seen well enough, or else by
    /// its timestamp, unless that may be backdated.
    pub fn age(&self, offset: Offset, end: Offset, moving: bool, moment: Moment) -> Age {
        let Some(arrival) = self.arrivals.of(offset) else { return Age::Known(0.0) };
        if let Some(time) = closely(arrival, AGE_TOLERANCE, moment) {
            return Age::Known(moment.age(time));
        }
        // A reader that moves has left the close bracket by the next poll, and is dated from the grid.
        let share = if moving { 2.0 / GRID } else { 2.0 * AGE_TOLERANCE };
        let bracket = self.stamps.bracket(offset, end, moment.now);
        let close = bracket
            .filter(|bracket| bracket.width() <= (moment.age(bracket.earliest) * share).max(2.0 + moment.polls(1.0)))
            .filter(|bracket| self.backdating.trusts(offset, end, bracket.gap, &self.arrivals, moment));
        match (close, arrival) {
            (Some(bracket), Arrival::Before(latest)) => Age::Known(moment.age(bracket.likely.min(latest))),
            (Some(bracket), Arrival::Between { earliest, latest, .. }) => {
                Age::Known(moment.age(bracket.likely.max(earliest).min(latest)))
            }
            (None, _) => match closely(arrival, 2.0 / GRID, moment) {
                Some(time) => Age::Known(moment.age(time)),
                None => Age::AtLeast(moment.age(arrival.latest())),
            },
        }
    }

    /// A time no later than the one from which `retention.ms` runs for this offset. Absent unless it is close enough to
    /// forecast from.
    pub fn stamped(&self, offset: Offset, end: Offset, retention: Duration, moment: Moment) -> Option<Time> {
        match self.arrivals.of(offset) {
            None => Some(moment.now),
            Some(Arrival::Between { earliest, .. }) if moment.age(earliest) <= moment.polls(TRUST_ARRIVAL_POLLS) => {
                Some(earliest)
            }
            Some(_) => {
                let bracket = self.stamps.bracket(offset, end, moment.now)?;
                let scale = retention.as_secs_f64().max(moment.age(bracket.earliest));
                (bracket.width() <= (scale / 8.0).max(2.0 + moment.polls(2.0))).then_some(bracket.earliest)
            }
        }
    }

    /// The next timestamp to look up for the readers' sake, the slowest's first.
    pub fn next_lookup(&mut self, log: &Range<Offset>, retention: Option<Duration>, moment: Moment) -> Option<Time> {
        let retention = retention.map_or(f64::INFINITY, |retention| retention.as_secs_f64());
        let (mut backlogs, mut grid, mut check) = (Vec::new(), None::<(Offset, f64)>, None);
        for reader in &self.readers {
            let offset = self.markers.skip(reader.commit).0.max(log.start);
            let Some(arrival) = self.arrivals.of(offset) else { continue };
            let arrived = closely(arrival, AGE_TOLERANCE, moment);
            if arrived.is_some_and(|time| moment.age(time) < moment.polls(FRESH_POLLS) || retention.is_infinite()) {
                continue;
            }
            let for_age = |age: f64| if arrived.is_some() { f64::INFINITY } else { age };
            let tolerance = |age: f64| {
                let headroom = (retention - age).max(retention / GRID).max(age - retention);
                (for_age(age) * AGE_TOLERANCE).min(headroom * HEADROOM_TOLERANCE).max(1.0)
            };
            if let Some(guess) = self.stamps.next_guess(offset, log.end, arrived, tolerance, moment.now) {
                return Some(guess);
            }
            backlogs.push(offset);
            if arrived.is_none() && self.stamps.bracket(offset, log.end, moment.now).is_some() {
                check = check.or(self.backdating.next_lookup(offset, log.end, &self.arrivals, moment.interval));
            }
            let age = self.stamps.bracket(offset, log.end, moment.now).map_or(0.0, |known| moment.age(known.likely));
            let for_forecast = if age > retention / 10.0 { retention.max(age) } else { f64::INFINITY };
            let span = if reader.moving { for_age(age).min(for_forecast) } else { for_forecast };
            if span.is_finite() && grid.is_none() {
                grid = Some((offset, (span / GRID).max(1.0)));
            }
        }
        let lookup =
            grid.and_then(|(offset, step)| self.stamps.next_on_grid(offset..log.end, step, moment.now)).or(check);
        if lookup.is_none() {
            self.stamps.tidy(&backlogs, grid.map_or(f64::INFINITY, |(_, step)| step));
        }
        lookup
    }

    pub fn learn_stamp(&mut self, query: &StampQuery, found: Option<Stamped>, interval: Duration) {
        self.stamps.learn(query, found);
        self.backdating.learn(query, found, &self.arrivals, interval);
    }

    /// The next backlog that stands still and may be only markers and aborted records.
    pub fn next_tail(&self, log: &Range<Offset>) -> Option<TailQuery> {
        self.readers.iter().filter(|reader| !reader.moving).find_map(|reader| {
            let (offset, is_record) = self.markers.skip(reader.commit);
            let is_due = log.end.saturating_sub(offset) <= SHORT_TAIL
                || reader.is_late
                || self.markers.is_growing(reader.commit);
            (!is_record && log.contains(&offset) && is_due).then(|| TailQuery {
                start: offset,
                end: log.end,
                empty_fetches: self.markers.empty_fetches(offset),
            })
        })
    }

    pub fn save(&self) -> stored::History {
        stored::History {
            arrivals: self.arrivals.save(),
            stamps: self.stamps.save(),
            markers: self.markers.save(),
            backdated_until: self.backdating.until,
        }
    }

    pub fn restore(stored: &stored::History) -> Self {
        let (arrivals, stamps) = (Arrivals::restore(&stored.arrivals), Stamps::restore(&stored.stamps));
        let (markers, backdating) = (Markers::restore(&stored.markers), Backdating::restore(stored.backdated_until));
        Self { arrivals, stamps, markers, backdating, ..Self::default() }
    }
}

/// The likely time of an arrival that is known within this share of its age, or about a poll.
fn closely(arrival: Arrival, share: f64, moment: Moment) -> Option<Time> {
    let Arrival::Between { earliest, likely, latest } = arrival else { return None };
    let error = (likely - earliest).max(latest - likely).as_secs_f64();
    (error <= (moment.age(likely) * share).max(moment.polls(2.0))).then_some(likely)
}
