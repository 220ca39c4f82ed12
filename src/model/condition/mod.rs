//! The verdicts that lagwatch can reach.

mod row;
mod table;

pub use row::{About, AlertRow, ConditionRow, Hold, RuleFile, Severity};
pub use table::{ClusterCondition, GroupCondition};

impl ConditionRow {
    /// Those of groups, and then those of clusters.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let of_groups = GroupCondition::ALL.iter().map(|condition| condition.row());
        of_groups.chain(ClusterCondition::ALL.iter().map(|condition| condition.row()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_fits_its_table() {
        for row in GroupCondition::ALL.iter().map(|condition| condition.row()) {
            assert!(row.subject.is_group(), "{} is not about a group", row.name);
            assert_eq!(row.hold, Hold::None, "{}: only the cluster's judge reads a hold", row.name);
        }
        for row in ClusterCondition::ALL.iter().map(|condition| condition.row()) {
            assert!(!row.subject.is_group(), "{} is about a group", row.name);
        }
        for row in ConditionRow::all() {
            assert_eq!(row.alert.is_none(), row.severity == Severity::Note, "{}: all but notes alert", row.name);
            assert_eq!(ConditionRow::all().filter(|other| other.name == row.name).count(), 1, "{}", row.name);
        }
    }
}
