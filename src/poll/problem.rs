//! Why a broker's share of a question went unanswered.

use kafka_protocol::ResponseError;

use crate::kafka;
use crate::model::{BrokerId, Outcome};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Wire(#[from] kafka::Error),
    #[error("{api} was answered with {error:?}")]
    Refused { api: &'static str, error: ResponseError },
    #[error("no answer in time")]
    Late,
}

impl Problem {
    pub fn check(api: &'static str, error_code: i16) -> Result<(), Self> {
        ResponseError::try_from_code(error_code).map_or(Ok(()), |error| Err(Self::Refused { api, error }))
    }

    pub fn outcome(&self, broker: BrokerId) -> Outcome {
        Outcome::Failed(format!("broker {broker}: {self}"))
    }
}

/// An answer that may have holes, with the cause of the first.
#[derive(Debug, Default)]
pub struct Partial<T> {
    pub value: T,
    pub problem: Option<Problem>,
}

impl<T> Partial<T> {
    /// Passes a success through and remembers a failure.
    pub fn note<V>(&mut self, result: Result<V, Problem>) -> Option<V> {
        result.map_err(|problem| self.problem.get_or_insert(problem)).ok()
    }
}
