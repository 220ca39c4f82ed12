//! The company's days: its time zone, a change of the clocks and a holiday, and the traffic that follows them.

use fastrand::Rng;

use crate::world::{DAY, HOUR};

pub const WEEK: i64 = 7 * DAY;
/// Seconds from a Monday at midnight in UTC. lagwatch starts within the week after this.
pub const WARM_UP: i64 = WEEK;

#[derive(Clone, Copy, Debug)]
pub struct Calendar {
    pub watched_from: i64,
    zone: i64,
    /// When the clocks change, and by how much.
    change: (i64, i64),
    /// A local day.
    holiday: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    /// Records a second on each partition, at the busiest hour.
    pub peak: f64,
    /// As shares of that.
    pub night: f64,
    pub weekend: f64,
    /// Whether it falls at once in the evening, rather than over hours.
    pub is_abrupt: bool,
    pub load: Option<Load>,
}

/// A bulk load.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub every: i64,
    /// Absent for a different time each day.
    pub at: Option<i64>,
    pub lasts: i64,
    pub rate: f64,
}

impl Calendar {
    pub fn new(random: &mut Rng) -> Self {
        let watched_from = WARM_UP + random.i64(0..WEEK / 10) * 10;
        let zone = [0, 0, 1, 2, -5, -8, 8, 10][random.usize(..8)] * HOUR;
        let sunday_night = random.i64(2..5) * WEEK - DAY + 2 * HOUR - zone;
        let holiday = random.i64(2..4) * 7 + random.i64(0..5);
        Self {
            watched_from,
            zone,
            change: (sunday_night, random.i64(-1..=1) * HOUR),
            holiday: random.bool().then_some(holiday),
        }
    }

    pub fn local(&self, second: i64) -> i64 {
        second + self.zone + if second >= self.change.0 { self.change.1 } else { 0 }
    }

    pub fn is_working_day(&self, local: i64) -> bool {
        is_weekday(local) && self.holiday != Some(local.div_euclid(DAY))
    }
}

pub fn is_weekday(local: i64) -> bool {
    local.rem_euclid(WEEK) < 5 * DAY
}

/// From 0 to 1, and the same whenever it is asked, so that a twin lives the same days as its healthy self.
pub fn chance(seed: u64, occasion: i64) -> f64 {
    Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(occasion as u64)).f64()
}

impl Traffic {
    pub fn rate(&self, calendar: &Calendar, second: i64, seed: u64) -> f64 {
        let local = calendar.local(second);
        let hour = local.rem_euclid(DAY) as f64 / HOUR as f64;
        let daylight = match self.is_abrupt {
            true => f64::from((7.0..20.0).contains(&hour)),
            false => (1.0 - ((hour - 2.0) / 24.0 * std::f64::consts::TAU).cos()) / 2.0,
        };
        let day = if calendar.is_working_day(local) { 1.0 } else { self.weekend };
        let mood = 0.85 + 0.3 * chance(seed, local.div_euclid(DAY));
        self.peak * (self.night + (1.0 - self.night) * daylight) * day * mood
            + self.load.map_or(0.0, |load| load.rate_at(local, seed))
    }
}

impl Load {
    fn rate_at(&self, local: i64, seed: u64) -> f64 {
        let occasion = local.div_euclid(self.every);
        let (late, size) = (chance(seed + 1, occasion), 0.6 + 0.8 * chance(seed + 2, occasion));
        let begins =
            self.at.map_or(late * 0.8 * self.every as f64, |at| at as f64 + late * self.every as f64 / 48.0) as i64;
        if (begins..begins + self.lasts).contains(&local.rem_euclid(self.every)) { self.rate * size } else { 0.0 }
    }
}
