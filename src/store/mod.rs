//! One SQLite file with the ledger of events and the analysis's checkpoint. docs/state.md describes the format.

mod clock;
mod entry;
mod file;
mod ledger;
mod migration;
mod piece_errors;
mod pieces;
mod state;
#[cfg(test)]
mod tests;

pub use entry::{Entry, Filter};
pub use file::{Error, read_checkpoint, read_events};
pub use piece_errors::PieceErrors;
pub use pieces::Owner;
pub use state::Store;
