//! The delay before the broker.

use anyhow::Result;
use lagwatch_lab::workload::{Records, Topic};
use lagwatch_lab::{Kafka, Spec, Watcher};

use crate::{binary, mean};

const DELAY: &str = "topic_produce_delay_seconds";

fn probe(kafka: &Kafka, topics: &[&str], more: &str) -> Result<Watcher> {
    let config = format!(
        "clusters: [{{bootstrap: '{}', canary: {{}}, produce_delay: {{topics: {topics:?}, {more}}}}}]\n\
         poll: {{interval: 1s}}\ncluster_policy: {{hold: 1s}}",
        kafka.bootstrap()
    );
    Watcher::start(binary(), Some(&config), &[])
}

#[test]
fn lingering_shows_before_the_broker_with_either_client_while_the_broker_is_fast() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let mut cases = Vec::new();
    for client in ["librdkafka", "java"] {
        for (linger, compression) in [("2000", "none"), ("2000", "gzip"), ("0", "none"), ("0", "gzip")] {
            cases.push((format!("{client}-{linger}-{compression}"), linger, compression));
        }
    }
    let mut producers = Vec::<Box<dyn std::any::Any>>::new();
    for (topic, linger, compression) in &cases {
        let client = kafka.client()?.set("linger.ms", linger).set("compression.type", compression);
        client.create_topic(Topic::new(topic, 1))?;
        producers.push(match topic.starts_with("java") {
            true => Box::new(kafka.spawn_java_producer(
                topic,
                &[&format!("linger.ms={linger}"), &format!("compression.type={compression}")],
            )?),
            false => Box::new(client.spawn_producer(Records::to(topic, 0..1), 20)?),
        });
        lagwatch_lab::wait::until("the producer to warm up", || {
            Ok(anyhow::ensure!(client.offsets(topic, 0)?.1 > 0, "it has not"))
        })?;
    }
    let watcher = probe(&kafka, &Vec::from_iter(cases.iter().map(|case| &*case.0)), "")?;
    for (topic, linger, _) in &cases {
        let labels = [("topic", &**topic)];
        let delay = watcher.wait_for(topic, |metrics| mean(metrics, DELAY, &labels, 8.0))?;
        println!("{topic}: {delay:.3} s");
        assert!(if *linger == "0" { 0.0..0.2 } else { 1.8..2.4 }.contains(&delay), "{topic}: {delay}");
        assert_eq!(watcher.scrape()?.has("cluster_condition", &labels), *linger != "0", "{topic}");
    }
    let in_broker = watcher.wait_for("the canary", |metrics| mean(metrics, "canary_end_to_end_seconds", &[], 8.0))?;
    println!("the canary: {in_broker:.3} s");
    assert!(in_broker < 0.5 && watcher.get("/")?.1.contains("Before the broker"));
    assert!(watcher.json("/api/v1/groups")?["total"] == 0, "no group is joined");
    Ok(())
}

#[test]
fn append_time_wrong_clocks_and_large_batches_are_each_told_apart() -> Result<()> {
    let kafka = Kafka::start(Spec::default().brokers(1))?;
    let (slow, quick) = (kafka.client()?.set("linger.ms", "2000"), kafka.client()?);
    let stamped = |name| Topic::new(name, 1).set("message.timestamp.type", "LogAppendTime");
    let cases = [
        (stamped("appended"), &slow, Records::to("appended", 0..1)),
        (stamped("rebuilt").set("compression.type", "gzip"), &slow, Records::to("rebuilt", 0..1)),
        (Topic::new("ahead", 1), &quick, Records::to("ahead", 0..1).with_clock_error(30)),
        (Topic::new("behind", 1), &quick, Records::to("behind", 0..1).with_clock_error(-30)),
        (Topic::new("large", 1), &quick, Records::to("large", 0..1).of_size(100_000)),
    ];
    let start = |(topic, client, records): (_, &lagwatch_lab::Client, _)| {
        client.create_topic(topic).and_then(|()| client.spawn_producer(records, 5))
    };
    let _producers: Vec<_> = cases.into_iter().map(start).collect::<Result<_>>()?;
    quick.create_topic(stamped("unstamped"))?;
    let (watcher, capped) = (
        probe(&kafka, &["appended", "rebuilt", "unstamped", "ahead", "behind"], "")?,
        probe(&kafka, &["large"], "max_bytes_per_second: 20000")?,
    );

    for topic in ["appended", "rebuilt"] {
        let delay = watcher.wait_for("samples", |metrics| mean(metrics, DELAY, &[("topic", topic)], 6.0))?;
        assert!((1.8..2.4).contains(&delay), "{topic}: {delay}");
    }
    let metrics = watcher.wait_for("a batch without a time", |metrics| {
        quick.produce_stamped(&Records::to("unstamped", 0..1), [-1])?;
        metrics.expect("topic_produce_delay_measurable", &[("topic", "unstamped")], 0.0).map(|()| metrics.clone())
    })?;
    metrics.expect("topic_produce_delay_seconds_count", &[("topic", "unstamped")], 0.0)?;
    for (topic, skew) in [("ahead", 30.0), ("behind", -30.0)] {
        let labels = [("topic", topic)];
        assert!((metrics.value("topic_produce_clock_skew_seconds", &labels)? - skew).abs() < 0.5, "{topic}");
        metrics.expect_absent("cluster_condition", &labels)?;
    }
    let metrics = capped.after_polls(2)?;
    let (batches, seconds) =
        (metrics.value("topic_produce_delay_seconds_count", &[])?, metrics.value("polls_total", &[])?);
    assert!(batches >= 2.0 && (batches - 1.0) * 100_000.0 <= (seconds + 2.0) * 20_000.0, "{batches} in {seconds} s");
    Ok(())
}
