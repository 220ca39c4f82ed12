//! Wall-clock time, on the scale that Kafka uses for record timestamps.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize, Serializer};

/// Milliseconds since the Unix epoch. Arithmetic saturates: producers choose timestamps, and clocks step back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Time(pub i64);

/// The last moment that RFC 3339 can express.
const END_OF_YEAR_9999: i64 = 253_402_300_799_999;

impl Time {
    /// The analysis never calls this: it is given the time.
    pub fn now() -> Self {
        SystemTime::now().into()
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
