//! The search that groups and topics share.

/// Whether `name` has `search` in it, in any letter case.
pub fn contains(name: &str, search: Option<&str>) -> bool {
    search.is_none_or(|search| name.to_lowercase().contains(&search.trim().to_lowercase()))
}
