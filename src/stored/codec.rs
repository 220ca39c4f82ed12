//! Pieces to bytes and back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::Piece;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PieceError {
    #[error("the state of {0} cannot be encoded, so a restart would go on from what was stored before: {1}")]
    Encode(Piece, String),
    #[error("the stored state of {0} cannot be decoded, and starts afresh: {1}")]
    Decode(Piece, String),
    #[error("a piece of the stored state has the unknown kind {0:?}")]
    UnknownKind(String),
}

impl PieceError {
    pub const OPERATIONS: [&str; 2] = ["encode", "decode"];

    pub fn operation(&self) -> &'static str {
        let [encode, decode] = Self::OPERATIONS;
        match self {
            Self::Encode(..) => encode,
            Self::Decode(..) | Self::UnknownKind(_) => decode,
        }
    }
}

pub fn encode(piece: &Piece, state: &impl Serialize) -> Result<Vec<u8>, PieceError> {
    rmp_serde::to_vec_named(state).map_err(|cause| PieceError::Encode(piece.clone(), cause.to_string()))
}

pub fn decode<T: DeserializeOwned>(piece: &Piece, bytes: &[u8]) -> Result<T, PieceError> {
    rmp_serde::from_slice(bytes).map_err(|cause| PieceError::Decode(piece.clone(), cause.to_string()))
}
