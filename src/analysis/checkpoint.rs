//! Stores and restores a `Tracker`, piece by piece.
//!
//! A piece is its struct in MessagePack, with fields by position. A new field goes last and has a serde default; any
//! other change to a stored struct needs a new format version and a migration.

use super::Tracker;
use crate::model::{Checkpoint, Piece};

/// About how many partitions and commits are stored at each poll, besides those with news. A larger cluster takes turns.
const PER_POLL: usize = 2_000;
const MAX_POLLS_PER_TURN: usize = 60;
/// All of a large cluster at once would take half as much memory again.
const BATCH_BYTES: usize = 1 << 20;

impl Tracker {
    /// Forgets what it knew, and goes on from these pieces of the cluster with this id. Gives those that it cannot read.
    pub fn restore(&mut self, cluster_id: Option<String>, pieces: Vec<(Piece, Vec<u8>)>) -> Vec<Piece> {
        self.start_afresh(cluster_id, !pieces.is_empty());
        let unreadable = pieces.into_iter().filter(|(piece, bytes)| self.restore_piece(piece, bytes).is_err());
        unreadable.map(|(piece, _)| piece).collect()
    }

    /// The pieces that go with the events, and a batch of the others that are due. Call it until it gives nothing.
    pub fn take_checkpoint(&mut self) -> Checkpoint {
        let (mut checkpoint, mut size) = (Checkpoint::new(), 0);
        while let Some(piece) =
            self.outbox.changed.pop_first().or_else(|| (size < BATCH_BYTES).then(|| self.outbox.due.pop_first())?)
        {
            self.outbox.due.remove(&piece);
            let bytes = self.encode(&piece);
            size += bytes.as_ref().map_or(0, Vec::capacity);
            checkpoint.push((piece, bytes));
        }
        checkpoint
    }

    /// Makes every piece due.
    pub fn save_all(&mut self) {
        self.save_every(1, 0);
    }

    pub(super) fn save_next_share(&mut self) {
        let report = self.report();
        let commits = report.groups.iter().flat_map(|group| &group.topics).map(|progress| progress.partitions.len());
        let size: usize = commits.chain(report.logs.iter().map(|log| log.partitions.len())).sum();
        let turns = size.div_ceil(PER_POLL).clamp(1, MAX_POLLS_PER_TURN);
        self.save_every(turns, report.polls as usize % turns);
    }

    fn save_every(&mut self, step: usize, first: usize) {
        let topics = self.logs.topics.keys().skip(first).step_by(step).cloned().map(Piece::Topic);
        let groups = self.groups.groups.keys().skip(first).step_by(step).cloned().map(Piece::Group);
        self.outbox.due.extend(topics.chain(groups).chain([Piece::Cluster]));
    }

    /// Absent for one that is gone.
    fn encode(&self, piece: &Piece) -> Option<Vec<u8>> {
        match piece {
            Piece::Cluster => rmp_serde::to_vec(&self.cluster).ok(),
            Piece::Topic(name) => rmp_serde::to_vec(self.logs.topics.get(name)?).ok(),
            Piece::Group(name) => rmp_serde::to_vec(self.groups.groups.get(name)?).ok(),
        }
    }

    fn restore_piece(&mut self, piece: &Piece, bytes: &[u8]) -> Result<(), rmp_serde::decode::Error> {
        match piece {
            Piece::Cluster => self.cluster = rmp_serde::from_slice(bytes)?,
            Piece::Topic(name) if self.settings.watches_topic(name) => {
                self.logs.topics.insert(name.clone(), rmp_serde::from_slice(bytes)?);
            }
            Piece::Group(name) if self.settings.groups.admits(name) => {
                self.groups.groups.insert(name.clone(), rmp_serde::from_slice(bytes)?);
            }
            // No longer watched, so it is deleted.
            _ => self.outbox.changed.extend([piece.clone()]),
        }
        Ok(())
    }
}
