//! Writes the cases that promtool runs for every row. Their texts come from `Sentence::say`, not from the templates.

use serde_json::{Value, json};

use super::links::BaseUrl;
use super::rules;
use crate::manual::assert_file_current;
use crate::model::{About, AlertRow, Collector, ConditionRow};
use crate::view::figures::{self, Source};
use crate::view::sentence::Sentence;

const LOCALHOST: &str = "http://localhost:9308";
const ELSEWHERE: &str = "https://ops.example/lagwatch";
/// Each has a meaning in PromQL, a template or a URL.
const ODD_MARKS: &str = "\"} or vector(9) #\\ {{ .x }} %s `&a=+?/é\n";

/// The value of each label is its name and `suffix`.
fn expected(row: &ConditionRow, alert: &AlertRow, suffix: &str, base: &str) -> Value {
    let value = |label: &str| format!("{label}{suffix}");
    let say = |text| {
        Sentence::new(text).say(&|name| match figures::find(name)?.1.in_alert? {
            Source::Label(label) => Some(value(label)),
            Source::Query(..) => None,
        })
    };
    let encoded = |label| String::from_iter(form_urlencoded::byte_serialize(value(label).as_bytes()));
    let cluster = encoded("kafka_cluster");
    let page = match row.subject {
        About::Cluster | About::Topic => format!("/?cluster={cluster}"),
        About::Broker => format!("/broker?cluster={cluster}&broker={}", encoded("broker")),
        About::Group | About::GroupOnTopic => format!("/group?cluster={cluster}&group={}", encoded("consumergroup")),
    };
    let mut labels = json!({"condition": row.name, "severity": row.severity.name(), "team": "money"});
    row.subject.labels().iter().for_each(|label| labels[label] = value(label).into());
    json!([{"exp_labels": labels, "exp_annotations": {
        "summary": say(alert.summary),
        "description": format!("{} {}", say(alert.summary), say(alert.text)),
        "runbook_url": format!("{base}/docs/runbooks/{}.md", row.alert_name().unwrap()),
        "page_url": format!("{base}{page}"),
    }}])
}

fn series(row: &ConditionRow, suffix: &str, instance: &str, values: &str) -> Value {
    let own = row.subject.labels().iter().map(|label| format!("{label}={},", json!(format!("{label}{suffix}"))));
    let rest = format!("condition='{}',team='money',instance='{instance}',pod='{instance}'", row.name);
    json!({"series": format!("{}{{{}{rest}}}", rules::metric(row), String::from_iter(own)), "values": values})
}

fn of_condition(row: &ConditionRow, alert: &AlertRow) -> [Value; 2] {
    let at = |time, alerts: &Value| json!({"eval_time": time, "alertname": row.alert_name(), "exp_alerts": alerts});
    let (firing, silent) = (expected(row, alert, "1", LOCALHOST), json!([]));
    [
        json!({
            "name": format!("{} fires once and clears, with no figure or external label", row.name),
            "interval": "1m",
            "input_series": (["a", "b"].map(|instance| series(row, "1", instance, "_ 1 stale 1 stale"))),
            "alert_rule_test": [at("0m", &silent), at("2m", &firing), at("7m", &firing), at("9m", &silent)],
        }),
        json!({
            "name": format!("{} keeps odd names as text, and links to lagwatch_url", row.name),
            "interval": "1m",
            "external_labels": {"lagwatch_url": ELSEWHERE},
            "input_series": [series(row, ODD_MARKS, "a", "1")],
            "alert_rule_test": [at("0m", &expected(row, alert, ODD_MARKS, ELSEWHERE))],
        }),
    ]
}

fn of_collector(collector: Collector) -> Value {
    let name = collector.name();
    let summary = format!("lagwatch's {name} collector fails in cluster prod.");
    let alert = json!({
        "exp_labels": {"kafka_cluster": "prod", "collector": name, "severity": "warning", "reason": "collector_failed"},
        "exp_annotations": {
            "summary": summary,
            "description": format!("{summary} {} Its log gives the cause.", rules::without(collector)),
            "runbook_url": format!("{LOCALHOST}/docs/runbooks/LagwatchBlind.md"),
            "page_url": format!("{LOCALHOST}/?cluster=prod"),
        },
    });
    let failing = format!("lagwatch_scrape_collector_success{{kafka_cluster='prod',collector='{name}'}}");
    let alerts = Vec::from_iter(collector.row().raises_blind.then_some(alert));
    json!({
        "name": format!("the collector {name} fails"),
        "interval": "1m",
        "input_series": [
            {"series": "lagwatch_up{kafka_cluster='prod'}", "values": "1x5"},
            {"series": failing, "values": "0x5"},
        ],
        "alert_rule_test": [{"eval_time": "5m", "alertname": "LagwatchBlind", "exp_alerts": alerts}],
    })
}

#[test]
fn the_cases_for_every_row_are_current() {
    let conditions = ConditionRow::all().filter_map(|row| Some(of_condition(row, row.alert.as_ref()?))).flatten();
    let cases = conditions.chain(Collector::ALL.iter().copied().map(of_collector)).map(|mut case| {
        case.sort_all_objects();
        format!("  - {case}\n")
    });
    let files = rules::files(&BaseUrl::default()).into_iter().map(|(path, _)| path.replace("alerts/", "../"));
    let text = format!(
        "# Generated by scripts/generate: a case on each line. Cases with figures are in the other files.\n\
         rule_files: {}\nevaluation_interval: 1m\ntests:\n{}",
        Value::from_iter(files),
        String::from_iter(cases)
    );
    assert_file_current("alerts/tests/every_row.yml", &text);
}
