//! The ACLs of docs/security.md, with one taken away at a time.

use anyhow::Result;
use lagwatch_lab::security::{PASSWORD, USERS};
use lagwatch_lab::workload::ConsumerSpec;

use crate::secured::{LAB, check, start};

/// Each grant, and the users who lack it.
const GRANTS: [(&str, &[&str]); 5] = [
    ("--operation Describe --topic *", &["no_topics"]),
    ("--operation Describe --group *", &["no_groups"]),
    ("--operation Describe --cluster", &["no_cluster"]),
    ("--operation DescribeConfigs --topic * --cluster", &["no_configs"]),
    // Read implies Describe.
    ("--operation Read --topic *", &["no_read", "no_topics"]),
];

#[test]
fn what_is_denied_is_visible_costs_only_itself_and_is_not_asked_again() -> Result<()> {
    for (grant, lacking) in GRANTS {
        let users = USERS[2..]
            .iter()
            .filter(|user| !lacking.contains(user))
            .map(|user| format!(" --allow-principal User:{user}"));
        LAB.kafka
            .tool("AclCommand", &Vec::from_iter(format!("--add {grant}{}", users.collect::<String>()).split(' ')))?;
    }
    let _member = LAB.kafka.client()?.spawn_consumer(ConsumerSpec::new("shipping", "orders"), 1000)?;
    let cases = [
        ("all", &[][..], ""),
        ("no_topics", &["topics"], "Describe on"),
        ("no_groups", &["groups"], "Describe on the group"),
        ("no_cluster", &["log_dirs", "quorum", "reassignments"], "Describe on the cluster"),
        ("no_configs", &["topic_configs"], "DescribeConfigs on the topic"),
        ("no_read", &["markers"], "Read on the topic"),
    ];
    let keys = |user| format!("sasl: {{mechanism: plain, username: {user}, password: '{PASSWORD}'}}");
    let denials = |user| LAB.kafka.log(1).matches(&format!("Principal = User:{user} is Denied")).count();
    for (user, denied, acl) in cases {
        let watcher = start("login", &keys(user))?;
        watcher.after_polls(4)?;
        let (before, metrics) = (denials(user), watcher.after_polls(8)?);
        assert_eq!(denials(user), before, "{user} keeps being denied");

        let failing = metrics.select("scrape_collector_success", &[]).into_iter().filter(|sample| sample.value == 0.0);
        let mut failing: Vec<_> = failing.map(|sample| sample.labels["collector"].as_str()).collect();
        failing.sort_unstable();
        assert_eq!(failing, denied, "{user}");
        let log = watcher.process().log();
        assert!(log.matches("collector is denied").count() == denied.len() && log.contains(acl), "{user}: {log}");
        let has_lag = !["no_topics", "no_groups"].contains(&user);
        assert_eq!(
            metrics.value("group_lag_offsets", &[("consumergroup", "billing")]).ok(),
            has_lag.then_some(60.0),
            "{user}"
        );
        assert_eq!(metrics.has("group_retention_headroom_seconds", &[]), has_lag && user != "no_configs", "{user}");

        let (failure, text) = check("login", &keys(user))?;
        assert!(failure.is_none() == has_lag && text.contains(acl), "{user}: {text}");
    }

    let watcher = start(
        "login",
        &format!("{}, skip: topic_configs, retention: [{{topic: orders, time: 3d}}]", keys("no_configs")),
    )?;
    let before = denials("no_configs");
    let metrics = watcher.wait_for_value("topic_retention_seconds", &[("topic", "orders")], 259_200.0)?;
    metrics.expect_absent("scrape_collector_success", &[("collector", "topic_configs")])?;
    watcher.after_polls(3)?;
    assert_eq!(denials("no_configs"), before);
    Ok(())
}
