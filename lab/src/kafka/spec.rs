//! What kind of cluster to start, and each node's settings.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use super::CONTROLLER;
use super::network::Network;

#[derive(Clone, Debug)]
pub struct Spec {
    pub version: &'static str,
    /// Node 0 is then ZooKeeper.
    pub has_zookeeper: bool,
    pub brokers: i32,
    /// Each broker's log directories.
    pub disks: usize,
    pub is_proxied: bool,
    pub first_port: Option<u16>,
    pub java_options: Vec<String>,
    /// For one node, or for all. Later ones win.
    overrides: Vec<(Option<i32>, String, String)>,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            version: "4.4.0",
            has_zookeeper: false,
            brokers: 3,
            disks: 1,
            is_proxied: false,
            first_port: None,
            java_options: Vec::new(),
            overrides: Vec::new(),
        }
    }
}

/// Small and quick: retention is checked each second, and a slow follower is dropped after six.
const SMALL_AND_QUICK: [(&str, &str); 12] = [
    ("offsets.topic.num.partitions", "6"),
    ("transaction.state.log.num.partitions", "3"),
    ("transaction.state.log.min.isr", "1"),
    ("share.coordinator.state.topic.num.partitions", "3"),
    ("share.coordinator.state.topic.min.isr", "1"),
    ("group.initial.rebalance.delay.ms", "0"),
    ("log.index.size.max.bytes", "65536"),
    ("log.cleaner.dedupe.buffer.size", "4194304"),
    ("log.initial.task.delay.ms", "1000"),
    ("log.retention.check.interval.ms", "1000"),
    ("replica.lag.time.max.ms", "6000"),
    ("auto.leader.rebalance.enable", "false"),
];

impl Spec {
    pub fn version(self, version: &'static str) -> Self {
        Self { version, ..self }
    }

    pub fn zookeeper(self) -> Self {
        Self { has_zookeeper: true, ..self }
    }

    pub fn brokers(self, brokers: i32) -> Self {
        Self { brokers, ..self }
    }

    pub fn disks(self, disks: usize) -> Self {
        Self { disks, ..self }
    }

    /// For a test that writes that broker's listeners itself.
    pub fn port_of_first_broker(self, port: u16) -> Self {
        Self { first_port: Some(port), ..self }
    }

    /// Puts a proxy on each `Route`.
    pub fn proxied(self) -> Self {
        Self { is_proxied: true, ..self }
    }

    pub fn java_property(mut self, key: &str, value: impl Display) -> Self {
        self.java_options.push(format!("-D{key}={value}"));
        self
    }

    /// A setting for every node, the controller included.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.overrides.push((None, key.to_owned(), value.to_string()));
        self
    }

    pub fn set_on(mut self, node: i32, key: &str, value: impl ToString) -> Self {
        self.overrides.push((Some(node), key.to_owned(), value.to_string()));
        self
    }

    pub(super) fn properties(&self, node: i32, network: &Network, disks: &[PathBuf]) -> String {
        if self.has_zookeeper && node == CONTROLLER {
            let (data, port) = (disks[0].display(), network.ports[node as usize]);
            return format!(
                "dataDir={data}\nclientPort={port}\nclientPortAddress=127.0.0.1\nadmin.enableServer=false\n"
            );
        }
        let mut settings: BTreeMap<_, _> =
            SMALL_AND_QUICK.iter().map(|&(key, value)| (key, value.to_owned())).collect();
        let role = if node == CONTROLLER { "controller" } else { "broker" };
        let copies = self.brokers.min(3).to_string();
        settings.extend([
            ("log.dirs", disks.iter().map(|disk| disk.display().to_string()).collect::<Vec<_>>().join(",")),
            ("offsets.topic.replication.factor", copies.clone()),
            ("transaction.state.log.replication.factor", copies.clone()),
            ("share.coordinator.state.topic.replication.factor", copies),
        ]);
        settings.extend(network.settings(node));
        if self.has_zookeeper {
            settings.retain(|key, _| !["controller.quorum.voters", "listener.security.protocol.map"].contains(key));
            settings.extend([
                ("broker.id", node.to_string()),
                ("zookeeper.connect", format!("127.0.0.1:{}", network.ports[CONTROLLER as usize])),
                ("zookeeper.connection.timeout.ms", "60000".into()),
                ("zookeeper.session.timeout.ms", "18000".into()),
            ]);
        } else {
            settings.extend([
                ("node.id", node.to_string()),
                ("process.roles", role.into()),
                ("controller.listener.names", "CONTROLLER".into()),
            ]);
        }
        let overrides = self.overrides.iter().filter(|(only, ..)| only.is_none_or(|only| only == node));
        settings.extend(overrides.map(|(_, key, value)| (key.as_str(), value.clone())));
        settings.iter().map(|(key, value)| format!("{key}={value}\n")).collect()
    }
}
