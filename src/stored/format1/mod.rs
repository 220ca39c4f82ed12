//! Format 1, which held each struct as an array of its fields. These tuples spell out that layout, and never change.

mod cluster;
mod group;
mod routine;
mod shared;
mod topic;

use super::codec::{PieceError, decode, encode};
use crate::model::Piece;

/// The same state in the present format.
pub fn migrate(piece: &Piece, bytes: &[u8]) -> Result<Vec<u8>, PieceError> {
    match piece {
        Piece::Cluster => encode(piece, &cluster::cluster(decode(piece, bytes)?)),
        Piece::Topic(_) => encode(piece, &topic::topic(decode(piece, bytes)?)),
        Piece::Group(_) => encode(piece, &group::group(decode(piece, bytes)?)),
    }
}
