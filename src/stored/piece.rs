//! A whole piece, moved onto another clock.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cluster::Cluster;
use super::codec::{PieceError, decode, encode};
use super::group::Group;
use super::shift::{Shift, timeless};
use super::topic::Topic;
use crate::model::Piece;

timeless!(
    super::cluster::Basis,
    super::cluster::Onset,
    super::group::Commitment,
    super::group::Trigger,
    super::judge::Departure,
    super::group::ResetKind
);

/// The same state, with this added to every `Time`.
pub fn shifted(piece: &Piece, bytes: &[u8], millis: i64) -> Result<Vec<u8>, PieceError> {
    fn of<T: Shift + Serialize + DeserializeOwned>(
        piece: &Piece,
        bytes: &[u8],
        millis: i64,
    ) -> Result<Vec<u8>, PieceError> {
        let mut state: T = decode(piece, bytes)?;
        state.shift(millis);
        encode(piece, &state)
    }
    match piece {
        Piece::Cluster => of::<Cluster>(piece, bytes, millis),
        Piece::Topic(_) => of::<Topic>(piece, bytes, millis),
        Piece::Group(_) => of::<Group>(piece, bytes, millis),
    }
}
