//! For how long a member has held a partition while its commit stood still.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Hold {
    pub seconds: f32,
    /// Before the commit last moved, if that wait was an ordinary one.
    pub last_seconds: f32,
    pub has_restarted: bool,
}

impl Hold {
    /// The clock starts at assignment, but only once in a wait: a consumer that crashes on a record is assigned again
    /// and again.
    pub fn pass(&mut self, time: Duration, was_owned: bool, is_owned: bool) {
        match (was_owned, is_owned) {
            (true, true) => self.seconds += time.as_secs_f32(),
            (false, true) if !self.has_restarted => (self.seconds, self.has_restarted) = (0.0, true),
            _ => {}
        }
    }

    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f32(self.seconds).unwrap_or_default()
    }

    pub fn last_time(&self) -> Duration {
        Duration::try_from_secs_f32(self.last_seconds).unwrap_or_default()
    }

    pub fn restart(&mut self) {
        (self.seconds, self.has_restarted) = (0.0, false);
    }
}
