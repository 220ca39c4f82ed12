//! What the checkpoint holds, in types of its own, so that the working structs can change without changing the format.
//!
//! A piece is MessagePack with named fields. A field may be added, since one that is absent takes its default. Any other
//! change needs a new format and a migration. The working structs say what the fields mean.

mod cluster;
mod codec;
mod fields;
pub mod format1;
mod group;
mod judge;
mod piece;
mod shift;
mod topic;

pub use cluster::*;
pub use codec::{PieceError, decode, encode};
pub use fields::{Fault, Span};
pub use group::*;
pub use judge::*;
pub use piece::shifted;
pub use topic::*;
