//! Spaces out attempts to reach a failing broker.

use std::time::Duration;

use tokio::time::Instant;

use super::Error;

const SHORTEST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(2);

pub struct Backoff {
    random: fastrand::Rng,
    range: (Duration, Duration),
    /// The next pause lasts from this to twice this.
    floor: Duration,
    pause: Option<(Instant, Error)>,
}

impl Backoff {
    pub fn new(random: fastrand::Rng) -> Self {
        Self { random, range: (SHORTEST, LONGEST), floor: SHORTEST, pause: None }
    }

    /// Refused logins fill audit logs, and can lock an account.
    pub fn for_logins() -> Self {
        Self { range: (LONGEST / 2, LONGEST * 15), floor: LONGEST / 2, ..Self::new(fastrand::Rng::new()) }
    }

    /// Fails with the last cause while a pause lasts.
    pub fn check(&self, now: Instant) -> Result<(), Error> {
        match &self.pause {
            Some((until, cause)) if now < *until => Err(cause.clone()),
            _ => Ok(()),
        }
    }

    pub fn failed(&mut self, cause: &Error, now: Instant) {
        self.pause = Some((now + self.floor.mul_f64(1.0 + self.random.f64()), cause.clone()));
        self.floor = (self.floor * 2).min(self.range.1 / 2);
    }

    pub fn succeeded(&mut self) {
        (self.floor, self.pause) = (self.range.0, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_the_limit_and_start_over_after_a_success() {
        let now = Instant::now();
        let mut backoff = Backoff::new(fastrand::Rng::with_seed(1));
        for _ in 0..2 {
            for floor in [100, 200, 400, 800, 1000, 1000].map(Duration::from_millis) {
                backoff.failed(&Error::TlsListener, now);
                assert!(matches!(backoff.check(now + floor), Err(Error::TlsListener)));
                assert!(backoff.check(now + floor * 2).is_ok());
            }
            backoff.succeeded();
            assert!(backoff.check(now).is_ok());
        }
    }
}
