//! Waiting for a condition rather than for the clock.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;

/// Generous, since it only runs out when something is wrong.
pub const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(200);

/// Tries until `attempt` succeeds. A timeout carries its last error.
pub fn until<T>(what: &str, attempt: impl FnMut() -> Result<T>) -> Result<T> {
    within(PATIENCE, what, attempt)
}

pub fn within<T>(patience: Duration, what: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt() {
            Ok(value) => return Ok(value),
            Err(error) if Instant::now() >= deadline => {
                return Err(error.context(format!("gave up waiting for {what}")));
            }
            Err(_) => sleep(PAUSE),
        }
    }
}
