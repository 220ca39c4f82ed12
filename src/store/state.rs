//! The store as the daemon uses it. What cannot be written waits in memory, is served from there, and is tried again.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prometheus::IntGauge;
use rusqlite::Connection;

use super::clock::{self, Change};
use super::pieces::{self, Owner};
use super::{Entry, Error, Filter, PieceErrors, file, ledger};
use crate::config::StorageSettings;
use crate::model::{Checkpoint, Event, Piece, Time};

const MAX_UNSAVED_EVENTS: usize = 20_000;
const PRUNE_EVERY: Duration = Duration::from_hours(1);
const PRUNE_EVERY_EVENTS: i64 = ledger::MAX_OF_EACH / 10;

pub struct Store {
    /// Its own connection, so that a slow query delays no analyzer. First, since only the writer tidies up on closing.
    reader: Option<Mutex<Connection>>,
    state: Mutex<State>,
    healthy: IntGauge,
    pub piece_errors: PieceErrors,
}

#[derive(Default)]
struct State {
    folder: PathBuf,
    /// Absent if the file could not be opened. Then nothing outlasts the process.
    database: Option<Connection>,
    /// After the database, so that it is released last.
    _lock: Option<File>,
    last_id: i64,
    unsaved_events: BTreeMap<i64, Entry>,
    /// Their ids, by cluster and episode.
    unsaved_episodes: HashMap<(String, String), i64>,
    unsaved_pieces: BTreeMap<Owner, BTreeMap<Piece, Option<Vec<u8>>>>,
    /// The time and the last id at the last pruning.
    pruned: (Time, i64),
    /// What is still to be done to put the file on this run's clock. Absent until `follow_clock`.
    clock: Option<Change>,
}

impl Store {
    /// Fails only where going on could do harm, or would ignore what the user asked for.
    pub fn open(settings: &StorageSettings, healthy: IntGauge, now: Time) -> Result<Self, Error> {
        let mut state = State { folder: settings.folder().to_owned(), ..State::default() };
        let piece_errors = PieceErrors::default();
        match state.open(&piece_errors, now) {
            Ok(()) => healthy.set(1),
            Err(error @ (Error::InUse(_) | Error::Newer(..))) => return Err(error),
            Err(error) if settings.path.is_some() && error.is_misconfiguration() => return Err(error),
            Err(error) => {
                tracing::warn!("{error}; monitoring goes on, but a restart will forget its events and counters")
            }
        }
        let reader = state.database.as_ref().map(|_| file::open_reader(&state.folder)).transpose()?.map(Mutex::new);
        Ok(Self { reader, state: Mutex::new(state), healthy, piece_errors })
    }

    /// Moves what is stored onto the process's clock, and stores how that stands to the wall clock. Call it before
    /// anything is read or written, and after each step.
    pub fn follow_clock(&self, now: Time) {
        let mut state = self.state();
        let found = state.read(|database| Change::find(database, now)).unwrap_or_default();
        state.clock.get_or_insert(found);
        self.flush(&mut state, now);
    }

    /// Everyone with a checkpoint, the most recently saved first.
    pub fn owners(&self) -> Vec<Owner> {
        let state = self.state();
        let stored = state.read(pieces::owners).unwrap_or_default();
        let unsaved = state.unsaved_pieces.keys().filter(|owner| !stored.contains(owner));
        unsaved.chain(&stored).cloned().collect()
    }

    pub fn checkpoint(&self, owner: &Owner) -> Vec<(Piece, Vec<u8>)> {
        // Under one lock, since any write can be the one that changes the file's clock.
        let state = self.state();
        let rows = state.read(|database| pieces::read(database, owner)).unwrap_or_default();
        let rows = rows.into_iter().map(|row| state.clock.unwrap_or_default().applied_to(row)).collect();
        let mut pieces = BTreeMap::from_iter(self.piece_errors.readable(rows));
        for (piece, state) in state.unsaved_pieces.get(owner).into_iter().flatten() {
            pieces.remove(piece);
            pieces.extend(state.clone().map(|state| (piece.clone(), state)));
        }
        pieces.into_iter().collect()
    }

    /// Stores the events together with the state that stops them being counted again. Gives those that are new, rather
    /// than an episode told again.
    pub fn commit<'a>(&self, owner: &Owner, events: &'a [Event], checkpoint: Checkpoint, now: Time) -> Vec<&'a Event> {
        if events.is_empty() && checkpoint.is_empty() {
            return Vec::new();
        }
        let mut state = self.state();
        let new = events.iter().filter(|event| state.add(&owner.name, event)).collect();
        let has_file = state.database.is_some();
        let unsaved = state.unsaved_pieces.entry(owner.clone()).or_default();
        for (piece, bytes) in checkpoint {
            if bytes.is_some() || has_file {
                unsaved.insert(piece, bytes);
            } else {
                unsaved.remove(&piece);
            }
        }
        self.flush(&mut state, now);
        state.bound_unsaved();
        new
    }

    /// Newest first.
    pub fn events(&self, filter: &Filter) -> Result<Vec<Entry>, rusqlite::Error> {
        // These first, so that one which is written meanwhile is seen twice rather than not at all.
        let wanted = |entry: &&Entry| filter.admits(entry);
        let unsaved: Vec<_> =
            self.state().unsaved_events.values().rev().filter(wanted).take(filter.limit).cloned().collect();
        let reader = self.reader.as_ref().map(|reader| reader.lock().unwrap_or_else(PoisonError::into_inner));
        let stored = reader.map(|database| ledger::read(&database, filter)).transpose()?;
        let by_id: BTreeMap<_, _> =
            stored.into_iter().flatten().chain(unsaved).map(|entry| (entry.id, entry)).collect();
        Ok(by_id.into_values().rev().take(filter.limit).collect())
    }

    fn flush(&self, state: &mut State, now: Time) {
        if state.database.is_some() {
            let (result, folder) = (state.flush(now), state.folder.display());
            match (&result, self.healthy.get()) {
                (Err(error), 1) => {
                    tracing::warn!(%folder, %error, "cannot write the state file; monitoring goes on from memory")
                }
                (Ok(()), 0) => tracing::info!(%folder, "the state file is written again"),
                _ => {}
            }
            self.healthy.set(result.is_ok().into());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn open(&mut self, errors: &PieceErrors, now: Time) -> Result<(), Error> {
        self._lock = Some(file::lock(&self.folder)?);
        let database = file::open(&self.folder, errors, now)?;
        self.last_id = ledger::last_id(&database).map_err(|error| Error::Database(self.folder.clone(), error))?;
        self.database = Some(database);
        Ok(())
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        query(self.database.as_ref()?).inspect_err(|error| tracing::warn!(%error, "cannot read the state file")).ok()
    }

    /// False if the event replaces an earlier telling of its episode.
    fn add(&mut self, cluster: &str, event: &Event) -> bool {
        let mut entry = Entry::new(self.last_id + 1, cluster, event);
        if let Some(episode) = &entry.episode {
            let stored = || ledger::id_of_episode(self.database.as_ref()?, cluster, episode).ok().flatten();
            let id = self.unsaved_episodes.entry((cluster.to_owned(), episode.clone()));
            entry.id = *id.or_insert_with(|| stored().unwrap_or(entry.id));
        }
        let is_new = entry.id > self.last_id;
        self.last_id = self.last_id.max(entry.id);
        self.unsaved_events.insert(entry.id, entry);
        is_new
    }

    fn flush(&mut self, now: Time) -> rusqlite::Result<()> {
        let Some(database) = &mut self.database else { return Ok(()) };
        let transaction = database.transaction()?;
        if let Some(change) = self.clock {
            change.write(&transaction)?;
            clock::record(&transaction, now)?;
        }
        self.unsaved_events.values().try_for_each(|entry| ledger::write(&transaction, entry))?;
        for (owner, unsaved) in &self.unsaved_pieces {
            pieces::write(&transaction, owner, unsaved.iter(), now)?;
        }
        let is_due = now - self.pruned.0 >= PRUNE_EVERY || self.last_id - self.pruned.1 >= PRUNE_EVERY_EVENTS;
        // Before the first commit, even a cluster that is watched would pass for unused.
        if is_due && !self.unsaved_pieces.is_empty() {
            ledger::prune(&transaction, now)?;
            pieces::prune(&transaction, now)?;
            self.pruned = (now, self.last_id);
        }
        transaction.commit()?;
        self.clock = self.clock.map(|_| Change::default());
        (self.unsaved_events, self.unsaved_episodes, self.unsaved_pieces) = Default::default();
        Ok(())
    }

    /// Only what failed to be written counts against the bound, so one large poll loses nothing.
    fn bound_unsaved(&mut self) {
        while self.unsaved_events.len() > MAX_UNSAVED_EVENTS
            && let Some((_, oldest)) = self.unsaved_events.pop_first()
        {
            if let Some(episode) = oldest.episode {
                self.unsaved_episodes.remove(&(oldest.cluster, episode));
            }
        }
    }
}
