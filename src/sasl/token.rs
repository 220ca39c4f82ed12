//! A bearer token, wherever it came from.

use std::time::Duration;

pub struct Token {
    pub text: String,
    pub lifetime: Duration,
}
