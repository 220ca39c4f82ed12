//! What is wrong with the configuration, and where.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde_saphyr::{Location, MessageFormatter, UserMessageFormatter};

use crate::model::printable;

/// Displays on one line, as `FILE: line 3, column 7: CAUSE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line_and_column: Option<(u64, u64)>,
    cause: String,
}

impl Error {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line_and_column: None, cause: cause.into() }
    }

    pub(super) fn at(self, location: Location) -> Self {
        Self { line_and_column: Some((location.line(), location.column())), ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }

    pub(super) fn from_yaml(error: &serde_saphyr::Error) -> Self {
        let original = error.original_error();
        let unplaced = Self::new(cause_of(original));
        match original.location().or(error.location()) {
            Some(location) => unplaced.at(location),
            None => unplaced,
        }
    }
}

/// The YAML parser's message, reworded where it speaks of its internals.
fn cause_of(error: &serde_saphyr::Error) -> Cow<'_, str> {
    use serde_saphyr::Error::{IOError, NullIntoString, Unexpected, UnknownAnchor};
    match error {
        Unexpected { expected: "mapping start", .. } => {
            "expected `key: value` pairs; check the indentation and that a plain space follows each colon".into()
        }
        Unexpected { expected: "sequence start", .. } => "expected a list; start each entry with `- `".into(),
        Unexpected { expected: "string scalar", .. } => {
            "expected a single value; put quotes around it if it is one".into()
        }
        UnknownAnchor { .. } => "a leading * refers to an anchor, and none has this name; in a regex, write .*".into(),
        NullIntoString { .. } => "the value is missing".into(),
        // The bytes are already in memory, so only their decoding can fail.
        IOError { .. } => "the file is not UTF-8 text; save it as UTF-8".into(),
        _ => without_values(UserMessageFormatter.format_message(error)),
    }
}

/// With no space after the colon, `password:hunter2` is one unknown key.
fn without_values(message: Cow<'_, str>) -> Cow<'_, str> {
    match message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected")) {
        Some((key, _)) if key.contains([':', '=', ' ']) => {
            let key = key.split([':', '=', ' ']).next().unwrap_or_default();
            format!("write a colon and a space after the key `{key}`").into()
        }
        _ => message,
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&printable(&self.cause))
    }
}

impl std::error::Error for Error {}
