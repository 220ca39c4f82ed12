//! What every part of the analysis is given with a finding, and where it leaves its results.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::config::ClusterSettings;
use crate::model::{Detail, Event, Piece, Time};
use crate::stored::PieceError;

pub struct Context<'a> {
    pub now: Time,
    /// How far apart polls of offsets really are. On a large cluster that is more than the setting.
    pub interval: Duration,
    pub is_reachable: bool,
    pub settings: &'a ClusterSettings,
    pub outbox: &'a mut Outbox,
}

/// The time of a poll, and how far apart polls are.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub now: Time,
    pub interval: Duration,
}

#[derive(Debug, Default)]
pub struct Outbox {
    pub events: Vec<Event>,
    /// Pieces that must be stored together with the events, or deleted.
    pub changed: BTreeSet<Piece>,
    /// Those that no event depends on, and that can therefore be stored a few at a time.
    pub due: BTreeSet<Piece>,
    pub errors: Vec<PieceError>,
}

impl Context<'_> {
    pub fn emit(&mut self, detail: Detail) {
        self.outbox.events.push(Event { time: self.now, detail });
    }

    pub fn save(&mut self, piece: Piece) {
        self.outbox.changed.insert(piece);
    }

    pub fn moment(&self) -> Moment {
        Moment { now: self.now, interval: self.interval }
    }
}
