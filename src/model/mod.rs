//! Plain data, shared by every other module.

mod address;
mod broker_report;
mod checkpoint;
mod collector;
mod condition;
mod event;
mod group_report;
mod histogram;
mod lookup;
mod loss;
mod observation;
mod probes;
mod readings;
mod report;
mod survey;
mod time;
mod topology;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use address::{Address, AddressError};
pub use broker_report::*;
pub use checkpoint::*;
pub use collector::*;
pub use condition::*;
pub use event::*;
pub use group_report::*;
pub use histogram::Histogram;
pub use lookup::*;
pub use loss::*;
pub use observation::*;
pub use probes::*;
pub use readings::*;
pub use report::*;
pub use survey::*;
pub use time::Time;
pub use topology::*;

/// The name of a cluster, topic or group. Cloning shares the text.
pub type Name = Arc<str>;
pub type BrokerId = i32;
pub type Offset = i64;
/// Labels that the user attaches to a cluster or a group, such as its owner.
pub type Labels = BTreeMap<String, String>;

/// Any client can name a group, and a terminal obeys the control characters in a name.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
