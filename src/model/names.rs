//! The names and numbers by which things are known.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The name of a cluster, topic or group. Cloning shares the text.
pub type Name = Arc<str>;
pub type BrokerId = i32;
pub type Offset = i64;
/// Labels that the user attaches to a cluster or a group, such as its owner.
pub type Labels = BTreeMap<String, String>;

/// Any client can name a group, and a terminal obeys the control characters in a name.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
