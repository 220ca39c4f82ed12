//! Durations as users write them.

use std::str::FromStr;
use std::time::Duration;

use super::section::Override;
use super::text::deserialize_from_str;

const SHORTEST: Duration = Duration::from_millis(1);
/// Short enough that sums and multiples of settings cannot overflow a clock.
const LONGEST: Duration = Duration::from_hours(365 * 24);
/// Enough for a year in milliseconds. With more, a sum of units can overflow and panic in humantime.
const MAX_DIGITS: usize = 11;

/// A duration from a millisecond to a year, written with units: `500ms`, `10s`, `1h30m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(Duration);

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let refuse = |cause: &str| Err(format!("bad duration {text:?}: {cause}"));
        let out_of_range = || refuse("it must be from 1ms to 365d");
        match text.parse::<f64>() {
            Ok(number) if number <= 0.0 => return out_of_range(),
            Ok(number) if number.is_finite() => return refuse(&format!("add a unit, as in {number}s or {number}ms")),
            _ => {}
        }
        if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
            return refuse("M could mean minutes or months; write m for minutes, or d for days");
        }
        if text.bytes().filter(u8::is_ascii_digit).count() > MAX_DIGITS {
            return refuse("it has too many digits, and must be from 1ms to 365d");
        }
        match humantime::parse_duration(&text.to_lowercase()) {
            Ok(duration) if (SHORTEST..=LONGEST).contains(&duration) => Ok(Self(duration)),
            Ok(_) | Err(humantime::DurationError::NumberOverflow) => out_of_range(),
            Err(_) => refuse("write numbers with the units ms, s, m, h or d, as in 500ms, 10s or 1h30m"),
        }
    }
}
deserialize_from_str!(Period);

impl Override<Duration> for Period {
    fn apply(&self, setting: &mut Duration) {
        *setting = self.0;
    }
}

impl Override<Option<Duration>> for Period {
    fn apply(&self, setting: &mut Option<Duration>) {
        *setting = Some(self.0);
    }
}
