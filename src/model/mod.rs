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
mod names;
mod observation;
mod probes;
mod readings;
mod report;
mod survey;
mod time;
mod topology;

pub use address::{Address, AddressError};
pub use broker_report::*;
pub use checkpoint::*;
pub use collector::*;
pub use condition::{About, AlertRow, ClusterCondition, ConditionRow, GroupCondition, Hold, RuleFile, Severity};
pub use event::*;
pub use group_report::*;
pub use histogram::Histogram;
pub use lookup::*;
pub use loss::*;
pub use names::*;
pub use observation::*;
pub use probes::*;
pub use readings::*;
pub use report::*;
pub use survey::*;
pub use time::Time;
pub use topology::*;
