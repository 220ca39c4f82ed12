//! Decides whether a group is in trouble, from its `Progress`, its routine and its policy. It does not know which system
//! the progress came from, and has no I/O or clock.
//!
//! A promise, which is a threshold that the user set or an expected group, alerts at once. A default pages only against
//! the group's own routine, and until that can tell, it warns.

mod ages;
mod cadence;
mod faults;
mod lag;
mod life;
mod limits;
mod loss;
mod names;
mod progress;
mod routine;
mod topic;
mod trend;
mod verdicts;
mod waits;

pub use faults::Faults;
pub use limits::{Limits, Timescale};
pub use names::{Kinship, family, is_generated, kinship};
pub use progress::*;
pub use routine::Routine;
pub use topic::{Judge, Judgement};
