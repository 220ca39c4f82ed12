//! Metrics about the daemon itself. Those about a cluster are written from its report instead.

use prometheus::core::Collector;
use prometheus::{Gauge, GaugeVec, IntCounterVec, IntGauge, Opts, Registry};

pub struct Instruments {
    registry: Registry,
}

impl Instruments {
    pub fn new() -> prometheus::Result<Self> {
        let instruments = Self { registry: Registry::new() };
        let build_info = Opts::new("lagwatch_build_info", "Always 1. The labels say which build this is.")
            .const_label("version", env!("CARGO_PKG_VERSION"))
            .const_label("revision", option_env!("LAGWATCH_REVISION").unwrap_or("unknown"));
        instruments.register(IntGauge::with_opts(build_info)?)?.set(1);
        #[cfg(target_os = "linux")]
        instruments.registry.register(Box::new(prometheus::process_collector::ProcessCollector::for_self()))?;
        Ok(instruments)
    }

    /// Shows a cluster's instruments until the result is dropped.
    pub fn attach(&self, cluster: &ClusterInstruments) -> prometheus::Result<Attachment> {
        let attachment = Attachment { registry: self.registry.clone(), cluster: cluster.clone() };
        cluster.collectors().into_iter().try_for_each(|collector| self.registry.register(collector))?;
        Ok(attachment)
    }

    pub fn reloads(&self) -> prometheus::Result<Reloads> {
        let succeeded =
            IntGauge::new("lagwatch_config_last_reload_successful", "1 unless the last reload was refused.")?;
        let time = Gauge::new(
            "lagwatch_config_last_reload_success_timestamp_seconds",
            "When the configuration in force was read.",
        )?;
        Ok(Reloads { succeeded: self.register(succeeded)?, time: self.register(time)? })
    }

    pub fn storage_healthy(&self) -> prometheus::Result<IntGauge> {
        self.register(IntGauge::new("lagwatch_storage_healthy", "1 if the last write to the state file succeeded.")?)
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn register<C: Collector + Clone + 'static>(&self, collector: C) -> prometheus::Result<C> {
        self.registry.register(Box::new(collector.clone()))?;
        Ok(collector)
    }
}

pub struct Reloads {
    pub succeeded: IntGauge,
    pub time: Gauge,
}

#[derive(Clone)]
pub struct ClusterInstruments {
    /// By API.
    pub requests: IntCounterVec,
    /// It has no labels of its own, and is a vector so that it can be absent.
    pub certificate_expiry: GaugeVec,
}

impl ClusterInstruments {
    pub fn new(cluster: &str) -> prometheus::Result<Self> {
        let options = |name: &str, help: &str| Opts::new(name, help).const_label("kafka_cluster", cluster);
        let expiry =
            options("lagwatch_client_certificate_expiry_timestamp_seconds", "When lagwatch's own certificate expires.");
        Ok(Self {
            requests: IntCounterVec::new(
                options("lagwatch_kafka_requests_total", "Requests sent to the cluster's brokers."),
                &["api"],
            )?,
            certificate_expiry: GaugeVec::new(expiry, &[])?,
        })
    }

    fn collectors(&self) -> [Box<dyn Collector>; 2] {
        [Box::new(self.requests.clone()), Box::new(self.certificate_expiry.clone())]
    }
}

pub struct Attachment {
    registry: Registry,
    cluster: ClusterInstruments,
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.cluster.collectors().into_iter().for_each(|collector| drop(self.registry.unregister(collector)));
    }
}
