//! Something that is built from files, and built again when they change.

use std::sync::{Arc, Mutex, PoisonError};

use openssl::sha::Sha256;

use crate::config::Secret;

/// Gives the value, and all that it was read from.
type Build<T> = dyn Fn() -> Result<(T, Vec<Secret>), String> + Send + Sync;

pub struct Rotating<T> {
    build: Box<Build<T>>,
    state: Mutex<State<T>>,
}

struct State<T> {
    value: Arc<T>,
    sources: Vec<Secret>,
    /// Of the sources at the last attempt, so that a bad file is reported once.
    digest: [u8; 32],
}

impl<T> Rotating<T> {
    pub fn new(build: impl Fn() -> Result<(T, Vec<Secret>), String> + Send + Sync + 'static) -> Result<Self, String> {
        let (value, sources) = build()?;
        let state = State { value: Arc::new(value), digest: digest(&sources), sources };
        Ok(Self { build: Box::new(build), state: Mutex::new(state) })
    }

    pub fn get(&self) -> Arc<T> {
        self.with_state(|state| state.value.clone())
    }

    /// Blocks while it reads. Files are rotated one at a time, so a failure keeps the old value.
    pub fn refresh(&self, what: &str) {
        let current = digest(&self.with_state(|state| state.sources.clone()));
        if self.with_state(|state| std::mem::replace(&mut state.digest, current)) == current {
            return;
        }
        match (self.build)() {
            Ok((value, sources)) => {
                self.with_state(|state| (state.value, state.sources) = (Arc::new(value), sources));
                tracing::info!("{what} changed, and new connections use them");
            }
            Err(cause) => tracing::warn!(cause, "{what} changed and cannot be used; the old ones stay in force"),
        }
    }

    fn with_state<R>(&self, work: impl FnOnce(&mut State<T>) -> R) -> R {
        work(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn digest(sources: &[Secret]) -> [u8; 32] {
    let mut hasher = Sha256::new();
    sources.iter().for_each(|source| hasher.update(&source.bytes().unwrap_or_default()));
    hasher.finish()
}
