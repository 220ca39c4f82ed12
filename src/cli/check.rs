//! `lagwatch check`: walks each broker through the steps of connecting, and says what will be off.

use std::io::{self, Write};

use futures_util::future::join_all;

use super::failure::Failure;
use super::runtime::block_on;
use crate::config::{Security, Verify};
use crate::daemon::{ClusterPlan, Plan};
use crate::kafka::Stage;
use crate::model::printable;
use crate::model::{Address, BrokerId, Collector, Outcome};
use crate::poll::MetadataPoller;
use crate::poll::access::{self, Visibility};

#[derive(Default)]
struct Findings {
    failures: usize,
}

pub fn run(plan: Plan) -> Result<(), Failure> {
    let mut findings = Findings::default();
    plan.clusters.iter().try_for_each(|cluster| block_on(findings.check(cluster)))?;
    if findings.failures == 0 { Ok(()) } else { Err(Failure::REPORTED) }
}

impl Findings {
    async fn check(&mut self, cluster: &ClusterPlan) {
        let ClusterPlan { settings, dialer, .. } = cluster;
        print(&format!("Cluster {}", settings.name));
        if self.walk(cluster, settings.bootstrap.iter().map(|address| (address, None)).collect()).await == 0 {
            return;
        }
        let topology = match MetadataPoller::new(settings.clone(), dialer.clone()).poll(&[]).await {
            Ok(topology) => topology,
            Err(cause) => return self.fail(Stage::Rights, "the cluster", &cause),
        };
        let others = topology.brokers.iter().filter(|broker| !settings.bootstrap.contains(&broker.address));
        self.walk(cluster, others.map(|broker| (&broker.address, Some(broker.id))).collect()).await;
        for broker in topology.replica_holders.iter().filter(|&&broker| topology.broker(broker).is_none()) {
            self.fail(
                Stage::Tcp,
                &format!("broker {broker}"),
                "it holds replicas, but the cluster does not list it as live",
            );
        }
        self.judge(&access::visibility(settings.clone(), dialer.clone(), topology).await);
    }

    /// Gives how many passed.
    async fn walk(&mut self, cluster: &ClusterPlan, brokers: Vec<(&Address, Option<BrokerId>)>) -> usize {
        let attempts =
            brokers.iter().map(|&(address, id)| access::reach(address.clone(), id.is_some(), cluster.dialer.clone()));
        let results = join_all(attempts).await;
        for ((address, id), result) in brokers.iter().zip(&results) {
            let place = id.map_or(address.to_string(), |id| format!("{address} (broker {id})"));
            let (failed, versions) =
                (result.as_ref().err().map(|(stage, _)| *stage), result.as_deref().unwrap_or("agreed"));
            // A broker lists its versions before it takes a login, so one that fails there has proved neither.
            let has_passed =
                |stage| failed.is_none_or(|failed| stage < failed && (stage, failed) != (Stage::Sasl, Stage::Versions));
            for (stage, note) in
                notes(&cluster.settings.security, versions).into_iter().filter(|(stage, _)| has_passed(*stage))
            {
                print(&format!("ok {} {place}: {note}", stage.name()));
            }
            if let Err((stage, cause)) = result {
                self.fail(*stage, &place, cause);
            }
        }
        results.iter().flatten().count()
    }

    fn judge(&mut self, Visibility { topics, groups, collectors }: &Visibility) {
        let is_limited = matches!(collectors.get(&Collector::LogDirs), Some(Outcome::Denied(_)));
        let before = self.failures;
        for cause in collectors
            .iter()
            .filter(|(collector, _)| collector.is_essential())
            .filter_map(|(_, outcome)| outcome.cause())
        {
            self.fail(Stage::Rights, "the cluster", cause);
        }
        // What may not be described is left out in silence.
        for (count, kind) in [(topics, "topic"), (groups, "group")] {
            if *count == 0 && is_limited && self.failures == before {
                self.fail(
                    Stage::Rights,
                    "the cluster",
                    &format!("no {kind} is visible. If there are any, it needs the ACL Describe on them"),
                );
            }
        }
        if self.failures == before {
            print(&format!("ok rights the cluster: {topics} topics and {groups} groups are visible"));
        }
        for (collector, outcome) in collectors.iter().filter(|(collector, _)| !collector.is_essential()) {
            outcome
                .cause()
                .inspect(|cause| print(&format!("off {} ({}): {cause}", collector.name(), collector.gives())));
        }
    }

    fn fail(&mut self, stage: Stage, place: &str, cause: &str) {
        self.failures += 1;
        print(&format!("FAIL {} {place}: {cause}", stage.name()));
    }
}

/// What each stage has shown if it passes.
fn notes(security: &Security, versions: &str) -> [(Stage, String); 6] {
    let tls = security.tls.as_ref().map_or("not used", |tls| match tls.verify {
        Verify::Everything => "the certificate and its name are verified",
        Verify::AllButHostName => "the certificate is verified, but not its name",
        Verify::Nothing => "the certificate is NOT verified",
    });
    let sasl =
        security.sasl.as_ref().map_or("not used".into(), |sasl| format!("logged in with {}", sasl.mechanism().name()));
    [
        (Stage::Dns, "resolved".into()),
        (Stage::Tcp, "connected".into()),
        (Stage::Tls, tls.into()),
        (Stage::Sasl, sasl),
        (Stage::Versions, versions.into()),
        (Stage::Rights, "metadata and groups can be listed".into()),
    ]
}

/// The exit code still tells if nobody is reading.
fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{}", printable(line));
}
