//! Time on the scale that Kafka uses for record timestamps, and the two clocks that give it.

use std::fmt;
use std::ops::{Add, Sub};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize, Serializer};

/// Milliseconds since the Unix epoch. Arithmetic saturates: producers choose timestamps, and clocks step back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Time(pub i64);

/// The last moment that RFC 3339 can express.
const END_OF_YEAR_9999: i64 = 253_402_300_799_999;

/// How many milliseconds the wall clock is ahead of the steady one, as `notice_step` last found.
static WALL_AHEAD: AtomicI64 = AtomicI64::new(0);

impl Time {
    /// Two clocks that differ by fewer milliseconds than this are taken to agree.
    pub const SMALLEST_STEP: u64 = 3_000;

    /// The steady clock: the wall clock at the start, plus the time that has passed since. The analysis never calls this:
    /// it is given the time.
    pub fn now() -> Self {
        static START: LazyLock<(Time, Instant)> = LazyLock::new(|| (Time::wall(), Instant::now()));
        START.0 + START.1.elapsed()
    }

    /// The machine's clock, which can step. Only for what others compare with their own clocks.
    pub fn wall() -> Self {
        SystemTime::now().into()
    }

    /// What the wall clock would now call this moment of the steady one.
    pub fn on_wall_clock(self) -> Self {
        self.plus_millis(WALL_AHEAD.load(Ordering::Relaxed))
    }

    /// By how many milliseconds the wall clock has stepped since the last call. Only one caller is told of each step.
    pub fn notice_step() -> Option<i64> {
        let known = WALL_AHEAD.load(Ordering::Relaxed);
        // Read on both sides, so that a pause of this thread does not pass for a step.
        let (before, wall, after) = (Self::now(), Self::wall().plus_millis(-known), Self::now());
        let step = wall.0 - wall.min(after).max(before).0;
        let claim = || WALL_AHEAD.compare_exchange(known, known + step, Ordering::Relaxed, Ordering::Relaxed).is_ok();
        (step.unsigned_abs() >= Self::SMALLEST_STEP && claim()).then_some(step)
    }

    pub fn plus_millis(self, millis: i64) -> Time {
        Self(self.0.saturating_add(millis))
    }

    pub fn unix_seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn plus_seconds(self, seconds: f64) -> Time {
        Self(self.0.saturating_add((seconds * 1000.0) as i64))
    }

    /// Negative when `other` is the later one.
    pub fn seconds_after(self, other: Time) -> f64 {
        self.0.saturating_sub(other.0) as f64 / 1000.0
    }
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(millis(time.duration_since(UNIX_EPOCH).unwrap_or_default()))
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Self(self.0.saturating_add(millis(duration)))
    }
}

impl Sub<Duration> for Time {
    type Output = Time;

    fn sub(self, duration: Duration) -> Time {
        Self(self.0.saturating_sub(millis(duration)))
    }
}

/// The time that has passed since `earlier`, or zero if that is in fact later.
impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Time) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

/// RFC 3339, in UTC.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since_epoch = Time(self.0.min(END_OF_YEAR_9999)) - Time(0);
        humantime::format_rfc3339_millis(UNIX_EPOCH + since_epoch).fmt(f)
    }
}

/// RFC 3339 in JSON, and a number in the checkpoint, which is the only form that is read back.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() { serializer.collect_str(self) } else { serializer.serialize_i64(self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_steps_back_gives_no_elapsed_time() {
        assert_eq!(Time(1_000) - Time(5_000), Duration::ZERO);
        assert_eq!(Time(1_000).seconds_after(Time(5_000)), -4.0);
    }

    #[test]
    fn any_timestamp_can_be_printed() {
        assert_eq!(Time(1_500).to_string(), "1970-01-01T00:00:01.500Z");
        assert_eq!(Time(i64::MIN).to_string(), "1970-01-01T00:00:00.000Z");
        assert_eq!(Time(i64::MAX).to_string(), "9999-12-31T23:59:59.999Z");
    }
}
