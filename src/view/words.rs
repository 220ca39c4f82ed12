//! Figures in the few digits that a tired reader needs.

use std::time::Duration;

use serde::{Serialize, Serializer};

const UNKNOWN: &str = "unknown";

/// Can be infinite, which JSON shows as `"+Inf"`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Seconds(pub f64);

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() {
            serializer.serialize_f64((self.0 * 1e3).round() / 1e3)
        } else {
            serializer.serialize_str("+Inf")
        }
    }
}

pub trait Figure {
    fn figure(&self) -> Option<f64>;

    /// `1,234,567`.
    fn as_count(&self) -> String {
        let Some(digits) = self.figure().map(|count| format!("{count:.0}")) else { return UNKNOWN.into() };
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        groups.join(",")
    }

    /// `14m`, `2h 5m`. It rounds down, so a time that is left is never overstated.
    fn as_time(&self) -> String {
        let Some(seconds) = self.figure() else { return UNKNOWN.into() };
        let two = |large: u64, large_unit, small: u64, small_unit| match (
            seconds as u64 / large,
            seconds as u64 % large / small,
        ) {
            (count, rest) if rest == 0 || count >= 10 => format!("{count}{large_unit}"),
            (count, rest) => format!("{count}{large_unit} {rest}{small_unit}"),
        };
        match seconds as u64 {
            u64::MAX => "never".into(),
            86_400.. => two(86_400, "d", 3_600, "h"),
            3_600.. => two(3_600, "h", 60, "m"),
            60.. => two(60, "m", 1, "s"),
            whole => format!("{whole}s"),
        }
    }

    /// `4 ms`, `2.0 s`.
    fn as_delay(&self) -> String {
        match self.figure() {
            Some(seconds) if seconds.abs() < 1.0 => format!("{:.0} ms", seconds * 1000.0),
            Some(seconds) if seconds < 60.0 => format!("{seconds:.1} s"),
            _ => self.as_time(),
        }
    }

    fn as_rate(&self) -> String {
        match self.figure() {
            None => UNKNOWN.into(),
            Some(rate) if rate > 0.0 && rate < 9.95 => format!("{rate:.1}/s"),
            Some(_) => format!("{}/s", self.as_count()),
        }
    }

    fn as_size(&self) -> String {
        let Some(bytes) = self.figure() else { return UNKNOWN.into() };
        let power = (bytes.max(1.0).log10() as usize / 3).min(5);
        format!(
            "{:.*} {}",
            power.min(1),
            bytes / 1000f64.powi(power as i32),
            ["B", "kB", "MB", "GB", "TB", "PB"][power]
        )
    }

    fn as_percent(&self) -> String {
        self.figure().map_or(UNKNOWN.into(), |share| format!("{:+.0}%", share * 100.0))
    }
}

impl<T: Figure> Figure for Option<T> {
    fn figure(&self) -> Option<f64> {
        self.as_ref()?.figure()
    }
}

impl Figure for Seconds {
    fn figure(&self) -> Option<f64> {
        Some(self.0)
    }
}

impl Figure for Duration {
    fn figure(&self) -> Option<f64> {
        Some(self.as_secs_f64())
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Figure for $number {
            fn figure(&self) -> Option<f64> {
                Some(*self as f64).filter(|number| !number.is_nan())
            }
        }
    )*};
}
numbers!(f32, f64, i64, u32, u64, usize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_and_unknown_is_not_zero() {
        assert_eq!(
            [0.9, 61.0, 899.0, 7_500.0, 259_200.0, f64::INFINITY].map(|time| time.as_time()),
            ["0s", "1m 1s", "14m", "2h 5m", "3d", "never"]
        );
        assert_eq!(
            [Some(999u64), Some(11_082_073_049), None].map(|count| count.as_count()),
            ["999", "11,082,073,049", "unknown"]
        );
        assert_eq!([0.0, 0.26, 1234.5].map(|rate| rate.as_rate()), ["0/s", "0.3/s", "1,234/s"]);
        assert_eq!([0u64, 1_500, 2_000_000_000].map(|size| size.as_size()), ["0 B", "1.5 kB", "2.0 GB"]);
    }
}
