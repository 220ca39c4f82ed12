//! A time in which a group did not read, and what such times lead one to expect.

use std::time::Duration;

use crate::model::Time;
use crate::stored;

#[derive(Clone, Copy, Debug)]
pub struct Pause {
    pub began: Time,
    pub ended: Time,
    /// For how much of it a member held a partition without moving.
    pub held: Duration,
}

/// When a pause that is part of the routine should end.
#[derive(Clone, Copy, Debug)]
pub struct Usual {
    pub ends: Time,
    /// From then on it is overdue.
    pub due: Time,
    /// Whether its members stay through such a pause.
    pub keeps_members: bool,
}

impl Pause {
    pub fn length(&self) -> Duration {
        self.ended - self.began
    }

    pub fn keeps_members(&self) -> bool {
        self.held >= self.length() / 2
    }

    pub fn save(&self) -> stored::Pause {
        stored::Pause { began: self.began, ended: self.ended, held_seconds: self.held.as_secs() as u32 }
    }

    pub fn restore(&stored::Pause { began, ended, held_seconds }: &stored::Pause) -> Self {
        Self { began, ended, held: Duration::from_secs(held_seconds.into()) }
    }
}
