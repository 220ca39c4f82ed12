//! What is wrong with the configuration, and where.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use serde_saphyr::{Location, MessageFormatter, UserMessageFormatter};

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
        let unplaced = Self::new(UserMessageFormatter.format_message(original));
        match original.location().or(error.location()) {
            Some(location) => unplaced.at(location),
            None => unplaced,
        }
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
        self.cause
            .chars()
            .try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) })
    }
}

impl std::error::Error for Error {}
