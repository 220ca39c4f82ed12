//! Decides whether a group is in trouble, from its `Progress`, its own habits and its policy. It does not know which
//! system the progress came from, and has no I/O or clock.

mod cadence;
mod faults;
mod limits;
mod progress;
mod signs;
mod topic;
mod trend;
mod verdicts;

pub use faults::Faults;
pub use limits::{Limits, Timescale};
pub use progress::*;
pub use topic::{Judge, Judgement};
