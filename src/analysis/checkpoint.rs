//! Stores and restores a `Tracker`, piece by piece.

use super::Tracker;
use super::cluster::Cluster;
use super::groups::Group;
use super::logs::TopicLogs;
use crate::model::{Checkpoint, Piece};
use crate::stored::{PieceError, decode, encode};

/// About how many partitions and commits are stored at each poll, besides those with news. A larger cluster is stored
/// a share at a time.
const PER_POLL: usize = 2_000;
const MAX_SHARES: usize = 60;
/// All of a large cluster at once would take half as much memory again.
const BATCH_BYTES: usize = 1 << 20;

impl Tracker {
    /// Forgets what it knew, and goes on from these pieces of the cluster with this id. Gives those that it cannot read.
    pub fn restore(&mut self, cluster_id: Option<String>, pieces: Vec<(Piece, Vec<u8>)>) -> Vec<PieceError> {
        self.start_afresh(cluster_id, !pieces.is_empty());
        pieces.iter().filter_map(|(piece, bytes)| self.restore_piece(piece, bytes).err()).collect()
    }

    /// The pieces that go with the events, and a batch of the others that are due. Call it until it gives nothing.
    pub fn take_checkpoint(&mut self) -> Checkpoint {
        let (mut checkpoint, mut size) = (Checkpoint::new(), 0);
        while let Some(piece) =
            self.outbox.changed.pop_first().or_else(|| (size < BATCH_BYTES).then(|| self.outbox.due.pop_first())?)
        {
            self.outbox.due.remove(&piece);
            match self.encode(&piece).transpose() {
                Ok(bytes) => {
                    size += bytes.as_ref().map_or(0, Vec::capacity);
                    checkpoint.push((piece, bytes));
                }
                Err(error) => self.outbox.errors.push(error),
            }
        }
        checkpoint
    }

    /// The pieces that were left out of a checkpoint.
    pub fn take_piece_errors(&mut self) -> Vec<PieceError> {
        std::mem::take(&mut self.outbox.errors)
    }

    /// Makes every piece due.
    pub fn save_all(&mut self) {
        self.save_every(1, 0);
    }

    pub(super) fn save_next_share(&mut self) {
        let report = self.report();
        let commits = report.groups.iter().flat_map(|group| &group.topics).map(|progress| progress.partitions.len());
        let size: usize = commits.chain(report.logs.iter().map(|log| log.partitions.len())).sum();
        let shares = size.div_ceil(PER_POLL).clamp(1, MAX_SHARES);
        self.save_every(shares, report.polls as usize % shares);
    }

    fn save_every(&mut self, step: usize, first: usize) {
        let topics = self.logs.topics.keys().skip(first).step_by(step).cloned().map(Piece::Topic);
        let groups = self.groups.groups.keys().skip(first).step_by(step).cloned().map(Piece::Group);
        self.outbox.due.extend(topics.chain(groups).chain([Piece::Cluster]));
    }

    /// Absent for one that is gone.
    fn encode(&self, piece: &Piece) -> Option<Result<Vec<u8>, PieceError>> {
        match piece {
            Piece::Cluster => Some(encode(piece, &self.cluster.save())),
            Piece::Topic(name) => Some(encode(piece, &self.logs.topics.get(name)?.save())),
            Piece::Group(name) => Some(encode(piece, &self.groups.groups.get(name)?.save())),
        }
    }

    fn restore_piece(&mut self, piece: &Piece, bytes: &[u8]) -> Result<(), PieceError> {
        match piece {
            Piece::Cluster => self.cluster = Cluster::restore(decode(piece, bytes)?),
            Piece::Topic(name) if self.settings.watches_topic(name) => {
                self.logs.topics.insert(name.clone(), TopicLogs::restore(decode(piece, bytes)?));
            }
            Piece::Group(name) if self.settings.groups.admits(name) => {
                self.groups.restore(name.clone(), Group::restore(decode(piece, bytes)?, name));
            }
            // No longer watched, so it is deleted.
            _ => self.outbox.changed.extend([piece.clone()]),
        }
        Ok(())
    }
}
