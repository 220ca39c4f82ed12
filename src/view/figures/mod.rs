//! The figures that the texts of conditions can name, each declared once.

mod brokers;
mod clusters;
mod definition;
mod groups;
mod topics;

pub use definition::{Definition, Facts, Show, Source};

use crate::model::About;

const ALL: [(About, &[Definition]); 5] = [
    (About::Cluster, clusters::FIGURES),
    (About::Broker, brokers::FIGURES),
    (About::Topic, topics::FIGURES),
    (About::Group, groups::OF_GROUP),
    (About::GroupOnTopic, groups::ON_TOPIC),
];

fn all() -> impl Iterator<Item = (About, &'static Definition)> {
    ALL.into_iter().flat_map(|(subject, figures)| figures.iter().map(move |figure| (subject, figure)))
}

pub fn find(name: &str) -> Option<(About, &'static Definition)> {
    all().find(|(_, figure)| figure.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ConditionRow;
    use crate::view::sentence::Sentence;

    fn parse(row: &ConditionRow, text: &'static str) -> Sentence<'static> {
        Sentence::parse(text).unwrap_or_else(|| panic!("{}: a bracket or a brace is unmatched in {text:?}", row.name))
    }

    fn defined(row: &ConditionRow, name: &str) -> &'static Definition {
        let (subject, figure) = find(name).unwrap_or_else(|| panic!("{} names the unknown figure {name}", row.name));
        let fits = subject.labels().iter().all(|label| row.subject.labels().contains(label));
        assert!(fits, "{} names {name}, which is about a {}", row.name, subject.name());
        figure
    }

    #[test]
    fn a_reason_names_only_figures_that_a_report_gives() {
        for row in ConditionRow::all() {
            for name in parse(row, row.reason).figures() {
                assert!(defined(row, name).in_report.is_some(), "{}: {name} has no `read`", row.name);
            }
        }
    }

    #[test]
    fn an_alert_names_its_subject_and_can_do_without_any_query() {
        for (row, alert) in ConditionRow::all().filter_map(|row| Some((row, row.alert.as_ref()?))) {
            let label = |name| match defined(row, name).in_alert {
                Some(Source::Label(label)) => Some(label),
                Some(Source::Query(..)) => None,
                None => panic!("{}: {name} has no `query`", row.name),
            };
            let named: Vec<_> = parse(row, alert.summary).figures().into_iter().map(label).collect();
            assert!(!named.contains(&None), "{}: the summary needs a query", row.name);
            assert!(row.subject.labels().iter().all(|own| named.contains(&Some(own))), "{}: no subject", row.name);
            let text = parse(row, alert.text);
            assert!(text.needs().all(|name| label(name).is_some()), "{}: a query is outside brackets", row.name);
            let queries = text.figures().into_iter().filter(|name| label(name).is_none()).count();
            assert!(queries <= 6, "{}: leave some of its {queries} figures to the page", row.name);
        }
    }

    #[test]
    fn each_figure_is_declared_once_and_asks_for_metrics_that_exist() {
        let metric = regex::Regex::new(r"(lagwatch_\w+?)(_bucket|_sum|_count)?\{").unwrap();
        let reference = include_str!("../../../docs/metrics.md");
        for (_, figure) in all() {
            assert_eq!(all().filter(|(_, other)| other.name == figure.name).count(), 1, "{}", figure.name);
            let Some(Source::Query(promql, _)) = figure.in_alert else { continue };
            assert!(metric.is_match(promql), "{} asks for no metric", figure.name);
            for found in metric.captures_iter(promql) {
                assert!(reference.contains(&format!("| `{}` |", &found[1])), "there is no {}", &found[1]);
            }
        }
    }
}
