//! The requests that fill in a listing. One that fails costs only the groups that it was about.

use std::time::Duration;

use tokio::time::sleep;

use super::listing::Listing;
use super::problem::Partial;
use crate::kafka::{Api, Error, Link};

/// After this many in a row, the fault is the broker's and not a group's.
const MAX_FAILURES: u32 = 3;
/// The longest that a link backs off after its first failure. It doubles with each.
const FIRST_PAUSE: Duration = Duration::from_millis(200);

impl Partial<Listing> {
    /// Absent if it failed, which is remembered.
    pub async fn ask<R: Api>(&mut self, link: &mut Link, build: impl Fn(i16) -> R) -> Option<R::Answer> {
        self.wait_for_link().await?;
        let result = link.send(build).await;
        self.count(result).inspect(|_| self.value.failures = 0)
    }

    pub async fn version<R: Api>(&mut self, link: &mut Link) -> Option<i16> {
        self.wait_for_link().await?;
        let result = link.version::<R>().await;
        self.count(result)
    }

    async fn wait_for_link(&self) -> Option<()> {
        match self.value.failures {
            0 => {}
            failures @ 1..MAX_FAILURES => sleep(FIRST_PAUSE * (1 << (failures - 1))).await,
            _ => return None,
        }
        Some(())
    }

    fn count<V>(&mut self, result: Result<V, Error>) -> Option<V> {
        match &result {
            Ok(_) | Err(Error::Unsupported { .. } | Error::Encode { .. }) => {}
            // Each further request could take as long.
            Err(Error::Timeout { .. } | Error::ConnectTimeout { .. }) => self.value.failures = MAX_FAILURES,
            Err(_) => self.value.failures += 1,
        }
        self.note(result.map_err(Into::into))
    }
}
