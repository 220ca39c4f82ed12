//! Why a broker's part of a question went unanswered.

use std::fmt::Display;

use kafka_protocol::ResponseError;

use crate::kafka::{self, Dialer};
use crate::model::{Name, Outcome};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Wire(#[from] kafka::Error),
    #[error("{api} was answered with {error:?}")]
    Refused { api: &'static str, error: ResponseError },
    #[error("{api} was denied: it needs the ACL {right}")]
    Denied { api: &'static str, right: String },
    #[error("{0}")]
    Other(String),
    #[error("no answer in time")]
    Late,
}

impl Problem {
    pub fn check(api: &'static str, error_code: i16) -> Result<(), Self> {
        ResponseError::try_from_code(error_code).map_or(Ok(()), |error| Err(Self::Refused { api, error }))
    }

    /// The same for an answer about one topic, whose denial names the right that is missing.
    pub fn check_topic(api: &'static str, error_code: i16, topic: &str) -> Result<(), Self> {
        let mut answer = Partial::<()>::default();
        answer.accepts(api, error_code, topic);
        answer.problem.map_or(Ok(()), Err)
    }

    /// `place` names the broker.
    pub fn outcome(&self, place: impl Display, dialer: &Dialer, is_advertised: bool) -> Outcome {
        match self {
            Self::Wire(kafka::Error::Unsupported { .. })
            | Self::Refused { error: ResponseError::UnsupportedVersion, .. } => Outcome::Unsupported(self.to_string()),
            Self::Denied { .. } => Outcome::Denied(self.to_string()),
            _ => Outcome::Failed(self.explain(place, dialer, is_advertised)),
        }
    }

    /// With the step that failed and the likely fix, if it failed while connecting.
    pub fn explain(&self, place: impl Display, dialer: &Dialer, is_advertised: bool) -> String {
        let Self::Wire(error) = self else { return format!("{place}: {self}") };
        let diagnosis = dialer.diagnose(error, is_advertised);
        let stage = diagnosis.stage.map(|stage| format!("{} failed: ", stage.name()));
        format!("{place}: {}{diagnosis}", stage.unwrap_or_default())
    }

    fn denial(api: &'static str, error: ResponseError, name: &str) -> Option<Self> {
        let right = match (error, api) {
            (ResponseError::ClusterAuthorizationFailed, _) => "Describe on the cluster".to_owned(),
            (ResponseError::GroupAuthorizationFailed, _) => format!("Describe on the group {name}"),
            (ResponseError::TopicAuthorizationFailed, "DescribeConfigs") => {
                format!("DescribeConfigs on the topic {name}")
            }
            (ResponseError::TopicAuthorizationFailed, "Produce") => format!("Write on the topic {name}"),
            (ResponseError::TopicAuthorizationFailed, "CreateTopics") => format!("Create on the topic {name}"),
            (ResponseError::TopicAuthorizationFailed, "CreatePartitions") => format!("Alter on the topic {name}"),
            (ResponseError::TopicAuthorizationFailed, "Fetch") => format!("Read on the topic {name}"),
            (ResponseError::TopicAuthorizationFailed, _) if api.contains("Group") => {
                format!("Describe on every topic of the group {name}")
            }
            (ResponseError::TopicAuthorizationFailed, _) => format!("Describe on the topic {name}"),
            _ => return None,
        };
        Some(Self::Denied { api, right })
    }
}

/// An answer that may lack parts, with the reason for the first that is missing.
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
        let Some(error) = ResponseError::try_from_code(error_code) else { return true };
        let denial = Problem::denial(api, error, name);
        self.denied.extend(denial.is_some().then(|| name.into()));
        self.problem.get_or_insert(denial.unwrap_or(Problem::Refused { api, error }));
        false
    }

    /// Passes a success through and remembers a failure.
    pub fn note<V>(&mut self, result: Result<V, Problem>) -> Option<V> {
        result.map_err(|problem| self.problem.get_or_insert(problem)).ok()
    }
}
