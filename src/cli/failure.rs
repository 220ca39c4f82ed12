//! How a command fails: its exit code and its message.

use std::fmt::Display;
use std::io;

pub struct Failure {
    pub code: u8,
    /// Absent if the cause has been shown already.
    pub message: Option<String>,
}

impl Failure {
    pub const REPORTED: Self = Self { code: 1, message: None };

    pub fn at_run_time(cause: impl Display) -> Self {
        Self { code: 1, message: Some(cause.to_string()) }
    }

    /// The same code that clap gives a bad flag.
    pub fn of_configuration(cause: impl Display) -> Self {
        Self { code: 2, message: Some(cause.to_string()) }
    }

    /// A reader that closes the pipe early, such as `head`, is no failure.
    pub fn unless_printed(result: io::Result<()>) -> Result<(), Self> {
        match result {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Self::at_run_time(cause)),
            _ => Ok(()),
        }
    }
}
