//! The ledger of events.

mod entry;
mod ledger;

pub use entry::{Entry, Filter};
pub use ledger::Ledger;
