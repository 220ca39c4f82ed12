//! A request's query parameters, and refusals that name the cause.

use std::collections::BTreeMap;
use std::str::FromStr;

use hyper::{StatusCode, Uri};

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub cause: String,
}

impl Refusal {
    pub fn bad_request(cause: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, cause }
    }

    pub fn not_found(cause: String) -> Self {
        Self { status: StatusCode::NOT_FOUND, cause }
    }
}

pub struct Query(BTreeMap<String, String>);

impl Query {
    const DEFAULT_LIMIT: usize = 1_000;
    const MAX_LIMIT: usize = 10_000;

    /// Refuses a parameter outside `known`: a misspelt filter must not pass for no filter.
    pub fn parse(uri: &Uri, known: &[&str]) -> Result<Self, Refusal> {
        let mut values = BTreeMap::new();
        for (name, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
            if !known.contains(&name.as_ref()) {
                return Err(Refusal::bad_request(format!("unknown parameter {name:?}; use {}", known.join(", "))));
            }
            // A form sends its empty fields too. Only a group can have an empty name.
            if value.is_empty() && (name != "group" || uri.path().ends_with("events")) {
                continue;
            }
            if values.insert(name.to_string(), value.into_owned()).is_some() {
                return Err(Refusal::bad_request(format!("the parameter {name} is given twice")));
            }
        }
        Ok(Self(values))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.0.get(name).is_some_and(|own| own == value)
    }

    pub fn required(&self, name: &str) -> Result<String, Refusal> {
        self.text(name).ok_or_else(|| Refusal::bad_request(format!("the parameter {name} is needed")))
    }

    /// The query string with one parameter changed.
    pub fn with(&self, name: &str, value: impl ToString) -> String {
        let others = self.0.iter().filter(|(other, _)| *other != name);
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(others)
            .append_pair(name, &value.to_string())
            .finish()
    }

    pub fn one_of(&self, name: &str, choices: &[&str]) -> Result<Option<String>, Refusal> {
        match self.text(name) {
            Some(text) if !choices.contains(&text.as_str()) => {
                Err(Refusal::bad_request(format!("{name} must be one of {}, not {text:?}", choices.join(", "))))
            }
            text => Ok(text),
        }
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let refuse = |text| Refusal::bad_request(format!("{name} must be a whole number, not {text:?}"));
        self.0.get(name).map(|text| text.parse().map_err(|_| refuse(text))).transpose()
    }

    pub fn limit(&self) -> Result<usize, Refusal> {
        match self.number("limit")?.unwrap_or(Self::DEFAULT_LIMIT) {
            limit @ 1..=Self::MAX_LIMIT => Ok(limit),
            _ => Err(Refusal::bad_request(format!("limit must be from 1 to {}", Self::MAX_LIMIT))),
        }
    }
}
