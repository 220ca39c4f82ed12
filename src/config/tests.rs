//! What files mean. tests/config.rs has the flags and the refusals, through the binary.

use std::time::Duration;

use super::*;
use crate::model::Labels;

const EXAMPLE: &str = include_str!("../../config.example.yaml");

/// The only cluster of a file that goes on with `rest`.
fn cluster(rest: &str) -> ClusterSettings {
    Settings::from_yaml(&format!("clusters:\n  - bootstrap: kafka:9092\n{rest}")).unwrap().clusters.remove(0)
}

fn labels<const N: usize>(pairs: [(&str, &str); N]) -> Labels {
    pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}

#[test]
fn the_example_loads_and_shows_the_true_defaults() {
    let settings = Settings::from_yaml(EXAMPLE).unwrap();
    let [prod, staging] = &settings.clusters[..] else { panic!("{settings:?}") };
    assert_eq!((&settings.web, &settings.metrics), (&WebSettings::default(), &MetricsSettings::default()));
    assert_eq!((&prod.poll, &prod.cluster_policy), (&PollSettings::default(), &ClusterPolicy::default()));
    assert_eq!(prod.labels, labels([("tier", "business")]));
    assert!(prod.topics.admits("orders") && !prod.topics.admits("counts-changelog") && !prod.groups.admits("test-1"));
    let (billing, labels) = (prod.policies.resolve("billing-eu", Some("invoices")), labels([("team", "billing")]));
    let promises = Promises { lag: true, trend: true, any_threshold: true, names_topic: true };
    assert_eq!(
        billing,
        Policy { labels, promises, max_lag_critical: Some(Policy::default().critical_lag()), ..Policy::default() }
    );
    assert!(prod.policies.resolve("search", None).alerts && !staging.policies.resolve("search", None).alerts);
}

/// Asks the reader itself for each section's keys, so that a new key cannot go undocumented.
#[test]
fn the_example_and_the_manual_have_every_key() {
    let manual = concat!(include_str!("../../docs/configuration.md"), include_str!("../../docs/security.md"));
    let sections = ["?", "clusters: [?]", "clusters: [{topics: ?}]", "policies: [?]", "policies: [{match: ?}]"];
    for section in sections.into_iter().chain([
        "clusters: [{tls: ?}]",
        "clusters: [{sasl: ?}]",
        "clusters: [{retention: [?]}]",
        "clusters: [{canary: ?}]",
        "clusters: [{produce_delay: ?}]",
        "poll: ?",
        "metrics: ?",
        "web: ?",
        "storage: ?",
        "expected_groups: [?]",
        "cluster_policy: ?",
        "cluster_policy: {flapping: ?}",
    ]) {
        let error = Settings::from_yaml(&section.replace('?', "{no_such_key: 1}")).unwrap_err().to_string();
        let (_, keys) = error.split_once("expected ").unwrap_or_else(|| panic!("{error}"));
        assert!(keys.contains('`'), "{error}");
        // The other forms of a secret are explained once for all.
        let is_a_twin = |key: &&str| {
            ["_file", "_env"]
                .iter()
                .any(|end| key.strip_suffix(end).is_some_and(|stem| keys.contains(&format!("`{stem}`"))))
        };
        for key in keys.split('`').skip(1).step_by(2).filter(|key| !is_a_twin(key)) {
            assert!(EXAMPLE.contains(&format!("{key}:")), "the example lacks {key}");
            assert!(
                manual.contains(&format!("{key}`")) || manual.contains(&format!("`{key}.")),
                "the manual lacks {key}"
            );
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = Settings::from_yaml(EXAMPLE).unwrap();
    for text in [format!("\u{feff}{EXAMPLE}"), EXAMPLE.replace('\n', "\r\n"), EXAMPLE.replace('\n', "  \n\n")] {
        assert_eq!(Settings::from_yaml(&text).unwrap(), clean);
    }
}

#[test]
fn a_section_with_its_keys_commented_out_has_the_defaults() {
    let empty = "    labels:\n    topics:\n    groups:\n      include:\npoll:\n  # interval: 1s\npolicies:\nweb:\n";
    assert_eq!(cluster(empty), cluster(""));
}

#[test]
fn durations_take_units_in_any_case() {
    for (text, millis) in [("500ms", 500), ("10S", 10_000), ("1.5s", 1500), ("1h30m", 5_400_000), ("2 min", 120_000)] {
        assert_eq!(cluster(&format!("poll: {{interval: {text}}}")).poll.interval, Duration::from_millis(millis));
    }
}

#[test]
fn bootstrap_is_a_list_or_a_string_with_commas() {
    for text in ["[a:1, '[::1]:2']", "'a:1, [::1]:2,'", "PLAINTEXT://a:1,plaintext://[::1]:2", "['a:1,[::1]:2']"] {
        let settings = Settings::from_yaml(&format!("clusters:\n  - bootstrap: {text}")).unwrap();
        assert_eq!(settings.clusters[0].bootstrap, ["a:1".parse().unwrap(), "[::1]:2".parse().unwrap()], "{text}");
    }
}

#[test]
fn filters_match_whole_names_and_exclude_wins() {
    let groups = cluster("    groups: {include: [a|b, pay-.*], exclude: pay-test}").groups;
    let names = ["a", "b", "ab", "a\n", "pay-eu", "pay-\n", "repay-eu", "pay-test", "pay-test2"];
    let admitted: Vec<_> = names.into_iter().filter(|name| groups.admits(name)).collect();
    assert_eq!(admitted, ["a", "b", "pay-eu", "pay-\n", "pay-test2"]);
    assert!(NameFilter::default().admits("anything"));
}

#[test]
fn the_first_matching_policy_wins_for_each_setting_and_label() {
    let policies = cluster(
        "policies:
          - {match: {cluster: other}, trend_window: 1s}
          - {match: {group: billing-.*, topic: .*}, trend_window: 5m}
          - {match: {group: billing-.*}, trend_window: 1h, labels: {team: billing}}
          - {alerts: false, labels: {team: platform, tier: 2}}",
    )
    .policies;
    let billing = |trend_window, names_topic| Policy {
        trend_window,
        promises: Promises { trend: true, names_topic, ..Promises::default() },
        alerts: false,
        labels: labels([("team", "billing"), ("tier", "2")]),
        ..Policy::default()
    };
    assert_eq!(policies.resolve("billing-eu", Some("invoices")), billing(Duration::from_mins(5), true));
    assert_eq!(policies.resolve("billing-eu", None), billing(Duration::from_hours(1), false));
    assert_eq!(policies.resolve("search", None).labels, labels([("team", "platform"), ("tier", "2")]));
}

#[test]
fn console_consumers_alert_only_when_asked_to() {
    assert!(Policies::default().resolve("billing", None).alerts);
    assert!(!Policies::default().resolve("console-consumer-1", None).alerts);
    assert!(cluster("policies: [{alerts: true}]").policies.resolve("console-consumer-1", None).alerts);
}

#[test]
fn a_cluster_overrides_the_shared_policy_key_by_key() {
    let policy =
        cluster("    cluster_policy: {hold: 1s}\ncluster_policy: {hold: 2s, hold_critical: 3s}").cluster_policy;
    assert_eq!((policy.hold.as_secs(), policy.hold_critical.as_secs()), (1, 3));
}

#[test]
fn clusters_can_share_keys_through_an_anchor() {
    let yaml = "clusters:\n  - &a {name: a, bootstrap: 'a:1', labels: {tier: x}}\n  - {<<: *a, name: b}";
    let second = Settings::from_yaml(yaml).unwrap().clusters.remove(1);
    assert_eq!((&*second.name, second.labels), ("b", labels([("tier", "x")])));
}
