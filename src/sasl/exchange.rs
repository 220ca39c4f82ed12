//! What every mechanism has in common.

use std::time::Duration;

/// A failing issuer or KDC is not asked again for this long, however many connections want to log in.
pub const RETRY_AFTER: Duration = Duration::from_secs(2);

pub enum Step {
    Send(Vec<u8>),
    /// The broker has nothing to say to it, and an old one does not answer at all.
    SendLast(Vec<u8>),
    Done,
}

pub trait Exchange: Send {
    /// The challenge is absent at the first step.
    fn step(&mut self, challenge: Option<&[u8]>) -> Result<Step, String>;
}
