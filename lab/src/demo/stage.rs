//! What every incident shares: the servers, the healthy traffic, and the narration.

use std::any::Any;
use std::fmt::Display;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lagwatch_lab::metrics::Selector;
use lagwatch_lab::monitoring::dashboards;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Client, Kafka, Metrics, Monitoring, Spec, Watcher, http, wait};

const HEALTHY_GROUPS: [&str; 3] = ["analytics", "search", "telemetry"];
const PATIENCE: Duration = Duration::from_mins(4);
const PROGRESS_EVERY: Duration = Duration::from_secs(8);

pub struct Stage {
    /// Clients that run to the end. First, so that they stop while their brokers still answer.
    clients: Vec<Box<dyn Any>>,
    pub client: Client,
    monitoring: Monitoring,
    pub watcher: Watcher,
    pub kafka: Kafka,
    pub operations: Kafka,
    began: Instant,
    alerts_printed: usize,
}

impl Stage {
    pub fn set(lagwatch: &Path) -> Result<Self> {
        let began = Instant::now();
        println!("Starting Apache Kafka: a cluster of three brokers, and one of one. This takes about half a minute.");
        let kafka = Kafka::start(Spec::default().proxied())?;
        let operations = Kafka::start(Spec::default().brokers(1))?;
        println!("Starting lagwatch, Prometheus and Alertmanager.");
        let config = include_str!("lagwatch.yaml")
            .replace("BUSINESS", &kafka.bootstrap())
            .replace("OPERATIONS", &operations.bootstrap());
        let watcher = Watcher::start(lagwatch, Some(&config), &[])?;
        let monitoring = Monitoring::start(&[watcher.address()])?;
        println!("  Kafka         {}", kafka.bootstrap());
        println!("  lagwatch      http://{}/", watcher.address());
        println!("  Prometheus    http://{}/", monitoring.prometheus);
        println!("  Alertmanager  http://{}/", monitoring.alertmanager);
        let client = kafka.client()?;
        let mut stage =
            Self { clients: Vec::new(), client, monitoring, watcher, kafka, operations, began, alerts_printed: 0 };
        stage.start_healthy_traffic()?;
        Ok(stage)
    }

    pub fn say(&self, line: impl Display) {
        let seconds = self.began.elapsed().as_secs();
        println!("[{}:{:02}] {line}", seconds / 60, seconds % 60);
    }

    /// Prints the events that match this query string, oldest first.
    pub fn tell(&self, query: &str) -> Result<()> {
        for event in self.watcher.events(query)?.iter().rev() {
            println!("       {}", event["summary"].as_str().unwrap_or_default());
        }
        Ok(())
    }

    pub fn keep(&mut self, client: impl Any) {
        self.clients.push(Box::new(client));
    }

    /// Waits for Alertmanager to deliver this alert to its owner, whose text must have each of `figures`. Meanwhile prints other alerts, and `progress` now and then.
    pub fn expect_alert(
        &mut self,
        name: &str,
        labels: Selector<'_>,
        figures: &[&str],
        progress: impl Fn(&Metrics) -> Result<String>,
    ) -> Result<()> {
        let mut last_progress = Instant::now();
        let alert = wait::within(PATIENCE, &format!("the alert {name} {labels:?}"), || {
            let delivered = self.monitoring.alerts().into_iter().find(|alert| alert.is(name, labels));
            self.print_new_alerts();
            if delivered.is_none() && last_progress.elapsed() >= PROGRESS_EVERY {
                self.say(progress(&self.watcher.scrape()?)?);
                last_progress = Instant::now();
            }
            delivered.context("it has not been delivered")
        })?;
        let can_wait = ["KafkaProducerDelayed", "KafkaConsumerGroupLagGrowing"].contains(&name);
        let hours = if can_wait { "working-hours" } else { "on-call" };
        let owner = if alert.label("team") == "billing" { "billing" } else { "platform" };
        ensure!(alert.receiver == format!("{owner}-{hours}"), "it went to the wrong people: {alert:?}");
        ensure!(
            figures.iter().all(|figure| alert.description().contains(figure)),
            "it lacks one of {figures:?}: {alert:?}"
        );
        ensure!(http::get(&alert.annotations["runbook_url"])?.0 == 200, "its runbook is missing: {alert:?}");
        ensure!(http::get(&alert.annotations["page_url"])?.0 == 200, "its page is missing: {alert:?}");
        Ok(())
    }

    pub fn review(&mut self) -> Result<()> {
        self.print_new_alerts();
        let alerts = self.monitoring.alerts();
        let false_alarm = alerts.iter().find(|alert| HEALTHY_GROUPS.contains(&alert.label("consumergroup")));
        ensure!(false_alarm.is_none(), "a healthy group raised {false_alarm:?}");
        let garbled = alerts.iter().find(|alert| alert.description().contains("<error expanding template"));
        ensure!(garbled.is_none(), "an alert's text is broken: {garbled:?}");
        let silent = dashboards::unanswered(&self.monitoring)?;
        ensure!(silent.is_empty(), "these dashboard queries never gave data: {silent:#?}");
        self.say("Every alert came, the healthy groups raised none, and every dashboard query gave data.");
        Ok(())
    }

    pub fn stay_up(&mut self) -> Result<()> {
        self.say("Everything stays up for you to look at. Ctrl-C stops it all.");
        loop {
            self.print_new_alerts();
            sleep(Duration::from_secs(1));
        }
    }

    fn start_healthy_traffic(&mut self) -> Result<()> {
        let [classic, modern, _] = HEALTHY_GROUPS;
        self.client.create_topic(Topic::new("clicks", 3).replicas(3).set("retention.bytes", "1000000000"))?;
        self.keep(self.client.spawn_producer(Records::to("clicks", 0..3), 50)?);
        self.keep(self.client.spawn_consumer(ConsumerSpec::new(classic, "clicks"), 1000)?);
        self.keep(self.client.spawn_consumer(ConsumerSpec::new(modern, "clicks").kip_848(), 1000)?);
        self.say(format!(
            "The groups {classic} and {modern} keep up with the topic clicks, and should raise no alert."
        ));
        Ok(())
    }

    fn print_new_alerts(&mut self) {
        for alert in self.monitoring.alerts().iter().skip(self.alerts_printed) {
            let heading = if alert.status == "firing" { "ALERT" } else { "RESOLVED" };
            self.say(format!(
                "{heading} {} ({}), to {}",
                alert.label("alertname"),
                alert.label("severity"),
                alert.receiver
            ));
            println!("       {}", alert.description());
            self.alerts_printed += 1;
        }
    }
}
