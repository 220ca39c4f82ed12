//! Why a broker's share of a question went unanswered.

use kafka_protocol::ResponseError;

use crate::kafka;
use crate::model::{BrokerId, Name, Outcome};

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
        match self {
            Self::Wire(kafka::Error::Unsupported { .. })
            | Self::Refused { error: ResponseError::UnsupportedVersion, .. } => Outcome::Unsupported(self.to_string()),
            _ => Outcome::Failed(format!("broker {broker}: {self}")),
        }
    }
}

/// An answer that may have holes, with the cause of the first.
#[derive(Debug, Default)]
pub struct Partial<T> {
    pub value: T,
    pub problem: Option<Problem>,
    /// What was refused for want of a right.
    pub denied: Vec<Name>,
}

impl<T> Partial<T> {
    /// Whether the part of an answer that is about this topic or group is a success. Remembers it if not.
    pub fn accepts(&mut self, api: &'static str, error_code: i16, name: &str) -> bool {
        use ResponseError::{ClusterAuthorizationFailed, GroupAuthorizationFailed, TopicAuthorizationFailed};
        let error = ResponseError::try_from_code(error_code);
        if matches!(error, Some(ClusterAuthorizationFailed | GroupAuthorizationFailed | TopicAuthorizationFailed)) {
            self.denied.push(name.into());
        }
        self.note(Problem::check(api, error_code)).is_some()
    }

    /// Passes a success through and remembers a failure.
    pub fn note<V>(&mut self, result: Result<V, Problem>) -> Option<V> {
        result.map_err(|problem| self.problem.get_or_insert(problem)).ok()
    }
}
