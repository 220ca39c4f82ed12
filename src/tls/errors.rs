//! OpenSSL's errors, for people.

/// The reasons alone, without OpenSSL's codes and source lines.
pub fn explain(errors: openssl::error::ErrorStack) -> String {
    let mut reasons: Vec<_> = errors.errors().iter().filter_map(|error| error.reason()).collect();
    reasons.dedup();
    reasons.join(": ")
}
