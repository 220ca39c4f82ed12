//! A sentence as a template for Prometheus: a line for each figure that needs a query, and then the words.

use crate::model::About;
use crate::view::figures::{self, Show, Source};
use crate::view::sentence::{Part, Sentence};

/// Cuts 3d 0h 5m 2s to 3d.
const TIME: &str = r#"value . | printf "%.0f" | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2""#;

fn source(figure: &str) -> Option<(About, Source)> {
    figures::find(figure).and_then(|(subject, definition)| Some((subject, definition.in_alert?)))
}

/// Each sets a variable, and leaves it empty if the query gives nothing.
pub fn lookups(sentence: &Sentence<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for name in sentence.figures() {
        let Some((subject, Source::Query(promql, show))) = source(name) else { continue };
        let (of, selector) = (format!("$of_{}", subject.name()), selector(subject));
        let declaration = format!("{{{{ {of} := {selector} -}}}}");
        if !lines.contains(&declaration) {
            lines.push(declaration);
        }
        let promql = promql.replace('%', "%%").replace("$of", "%[1]s");
        let order = if let Show::Labels(label) = show { format!(" | sortByLabel {label:?}") } else { String::new() };
        let (results, shown) = (format!("printf {promql:?} {of} | query{order}"), pipeline(name, show));
        lines.push(format!(
            r#"{{{{ ${name} := "" }}}}{{{{ range {results} }}}}{{{{ ${name} = {shown} }}}}{{{{ end -}}}}"#
        ));
    }
    lines
}

/// Any client can choose a group's name, and `%+q` keeps it text inside a query.
fn selector(subject: About) -> String {
    let matchers: Vec<_> = subject.labels().iter().map(|label| format!("{label}=%+q")).collect();
    let values: String = subject.labels().iter().map(|label| format!(" $labels.{label}")).collect();
    format!(r#"printf "{}"{values}"#, matchers.join(","))
}

fn pipeline(name: &str, show: Show) -> String {
    match show {
        Show::Count => r#"value . | printf "%.0f""#.into(),
        Show::Time => TIME.into(),
        Show::When => format!(r#"or (and (lt (value .) 1.0) "at any moment") ({TIME} | print "in about ")"#),
        Show::Delay => r#"value . | printf "%.3g" | humanizeDuration"#.into(),
        Show::Rate => r#"value . | printf (or (and (lt (value .) 10.0) "%.2g/s") "%.0f/s")"#.into(),
        Show::Size => r#"value . | humanize1024 | printf "%sB""#.into(),
        Show::Labels(label) => format!(r#"print ${name} (and ${name} ", ") (label {label:?} .)"#),
        Show::Nothing => "true".into(),
        Show::Pipeline(pipeline) => pipeline.into(),
    }
}

pub fn words(sentence: &Sentence<'_>) -> String {
    let parts = sentence.0.iter().map(|part| match part {
        Part::Words(words) => (*words).to_owned(),
        Part::Figure(name) => match source(name) {
            Some((_, Source::Label(label))) => format!("{{{{ $labels.{label} }}}}"),
            Some((_, Source::Query(..))) | None => format!("{{{{ ${name} }}}}"),
        },
        Part::Guard(_) => String::new(),
        Part::Choice(choices) => choice(choices),
    });
    parts.collect()
}

fn choice(choices: &[Sentence<'_>]) -> String {
    let mut text = String::new();
    for (index, choice) in choices.iter().enumerate() {
        let asked = choice.needs().filter(|name| !matches!(source(name), Some((_, Source::Label(_)))));
        let variables: Vec<_> = asked.map(|name| format!("${name}")).collect();
        let keyword = if index == 0 { "if" } else { "else if" };
        let action = match &variables[..] {
            [] if index == 0 => return words(choice),
            [] => "else".into(),
            [only] => format!("{keyword} {only}"),
            several => format!("{keyword} and {}", several.join(" ")),
        };
        text += &format!("{{{{ {action} }}}}{}", words(choice));
    }
    text + "{{ end }}"
}
