//! The analysis's memory, in pieces that can be stored one at a time.

use std::fmt;

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Cluster,
    Topic(Name),
    Group(Name),
}

/// Pieces to write, and without contents, pieces to delete.
pub type Checkpoint = Vec<(Piece, Option<Vec<u8>>)>;

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster => write!(f, "the brokers"),
            Self::Topic(name) => write!(f, "the topic {name:?}"),
            Self::Group(name) => write!(f, "the group {name:?}"),
        }
    }
}
