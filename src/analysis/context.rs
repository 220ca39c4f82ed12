//! What every part of the analysis is given with a finding, and where it leaves its results.

use std::collections::BTreeSet;

use super::logs::Moment;
use crate::config::ClusterSettings;
use crate::model::{Detail, Event, Piece, Time};

pub struct Context<'a> {
    pub now: Time,
    pub settings: &'a ClusterSettings,
    pub outbox: &'a mut Outbox,
}

#[derive(Debug, Default)]
pub struct Outbox {
    pub events: Vec<Event>,
    /// Pieces that must be stored together with the events, or deleted.
    pub changed: BTreeSet<Piece>,
    /// Those that no event depends on, and that can therefore be stored a few at a time.
    pub due: BTreeSet<Piece>,
}

impl Context<'_> {
    pub fn emit(&mut self, detail: Detail) {
        self.outbox.events.push(Event { time: self.now, detail });
    }

    pub fn save(&mut self, piece: Piece) {
        self.outbox.changed.insert(piece);
    }

    pub fn moment(&self) -> Moment {
        Moment { now: self.now, interval: self.settings.poll.interval }
    }
}
