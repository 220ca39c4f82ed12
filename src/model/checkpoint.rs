//! The analysis's memory, in pieces that can be stored one at a time.

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Cluster,
    Topic(Name),
    Group(Name),
}

/// Pieces to write, and without contents, pieces to delete.
pub type Checkpoint = Vec<(Piece, Option<Vec<u8>>)>;
