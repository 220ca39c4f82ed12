//! Metrics about the daemon itself. Those about a cluster are written from its report instead.

use prometheus::core::Collector;
use prometheus::{IntCounterVec, IntGauge, Opts, Registry};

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

    /// The counter of one cluster's requests, by API.
    pub fn kafka_requests(&self, cluster: &str) -> prometheus::Result<IntCounterVec> {
        let options = Opts::new("lagwatch_kafka_requests_total", "Requests sent to the cluster's brokers.");
        self.register(IntCounterVec::new(options.const_label("kafka_cluster", cluster), &["api"])?)
    }

    pub fn storage_healthy(&self) -> prometheus::Result<IntGauge> {
        self.register(IntGauge::new("lagwatch_storage_healthy", "1 if the last write to the state file succeeded.")?)
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    fn register<C: Collector + Clone + 'static>(&self, collector: C) -> prometheus::Result<C> {
        self.registry.register(Box::new(collector.clone()))?;
        Ok(collector)
    }
}
