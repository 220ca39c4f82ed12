//! Each node's ports, and the proxies in front of them.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{CONTROLLER, Spec};
use crate::ports;
use crate::proxy::Proxy;

/// A path to one node, on which a proxy stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// From the other brokers to it.
    Replication,
    /// From the brokers to it, for the controller.
    Control,
    /// From the clients that start at `Kafka::proxied_bootstrap` to it.
    Clients,
}

pub struct Network {
    /// By node: where clients reach it directly.
    pub ports: Vec<u16>,
    /// With the port that each leads to.
    pub proxies: BTreeMap<(i32, Route), (Proxy, u16)>,
}

impl Network {
    pub fn new(&Spec { brokers, is_proxied, first_port, .. }: &Spec) -> Result<Self> {
        let port = |node| first_port.filter(|_| node == 1).map_or_else(ports::claim, Ok);
        let ports: Vec<_> = (0..=brokers).map(port).collect::<Result<_>>()?;
        let mut proxies = BTreeMap::new();
        if is_proxied {
            let target = ports[CONTROLLER as usize];
            proxies.insert((CONTROLLER, Route::Control), (Proxy::start(target)?, target));
        }
        for broker in (1..=brokers).filter(|_| is_proxied) {
            for (route, target) in [(Route::Replication, ports::claim()?), (Route::Clients, ports::claim()?)] {
                proxies.insert((broker, route), (Proxy::start(target)?, target));
            }
        }
        Ok(Self { ports, proxies })
    }

    pub fn settings(&self, node: i32) -> Vec<(&'static str, String)> {
        let proxy = |route| self.proxies.get(&(node, route));
        let controller = self
            .proxies
            .get(&(CONTROLLER, Route::Control))
            .map_or(self.ports[CONTROLLER as usize], |(proxy, _)| proxy.port);
        let mut settings = vec![("controller.quorum.voters", format!("{CONTROLLER}@127.0.0.1:{controller}"))];
        let own = self.ports[node as usize];
        if node == CONTROLLER {
            settings.push(("listeners", format!("CONTROLLER://127.0.0.1:{own}")));
            settings.push(("advertised.listeners", format!("CONTROLLER://127.0.0.1:{controller}")));
            return settings;
        }
        // Each listener's name, its port, and the port that it advertises.
        let mut listeners = vec![("PLAINTEXT", own, own)];
        for (name, route) in [("PROXIED", Route::Clients), ("REPLICATION", Route::Replication)] {
            listeners.extend(proxy(route).map(|(proxy, target)| (name, *target, proxy.port)));
        }
        let list = |entry: fn(&(&str, u16, u16)) -> String| listeners.iter().map(entry).collect::<Vec<_>>().join(",");
        settings.extend([
            ("listeners", list(|(name, port, _)| format!("{name}://127.0.0.1:{port}"))),
            ("advertised.listeners", list(|(name, _, port)| format!("{name}://127.0.0.1:{port}"))),
            (
                "listener.security.protocol.map",
                list(|(name, ..)| format!("{name}:PLAINTEXT")) + ",CONTROLLER:PLAINTEXT",
            ),
            ("inter.broker.listener.name", listeners[listeners.len() - 1].0.to_owned()),
        ]);
        settings
    }
}
