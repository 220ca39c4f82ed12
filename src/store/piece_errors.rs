//! Logs and counts the pieces of the checkpoint that could not be stored or read.

use prometheus::{IntCounterVec, Opts};

use super::pieces::Stored;
use crate::model::Piece;
use crate::stored::PieceError;

pub struct PieceErrors(IntCounterVec);

impl Default for PieceErrors {
    fn default() -> Self {
        let help = "Pieces of the checkpoint on which an `operation` failed: `encode` or `decode`.";
        let counter = IntCounterVec::new(Opts::new("lagwatch_storage_piece_errors_total", help), &["operation"]);
        let counter = counter.expect("the name and the label are valid");
        PieceError::OPERATIONS.iter().for_each(|operation| drop(counter.with_label_values(&[operation])));
        Self(counter)
    }
}

impl PieceErrors {
    pub fn counter(&self) -> IntCounterVec {
        self.0.clone()
    }

    pub fn report(&self, cluster: Option<&str>, error: &PieceError) {
        tracing::warn!(cluster, "{error}");
        self.0.with_label_values(&[error.operation()]).inc();
    }

    /// Reports the others.
    pub(super) fn readable(&self, rows: Vec<Stored>) -> Vec<(Piece, Vec<u8>)> {
        rows.into_iter().flat_map(|row| row.inspect_err(|error| self.report(None, error))).collect()
    }
}
