//! A configuration whose credentials have been read. Loading it has no effects, so a reload can refuse a bad one.

use std::sync::Arc;

use crate::config::{ClusterSettings, Settings, Sources};
use crate::kafka::Dialer;
use crate::telemetry::ClusterInstruments;
use crate::tls::Rotating;
use crate::web::Gate;

pub struct Plan {
    pub settings: Settings,
    pub clusters: Vec<ClusterPlan>,
    pub gate: Option<Rotating<Gate>>,
}

pub struct ClusterPlan {
    pub settings: Arc<ClusterSettings>,
    pub dialer: Arc<Dialer>,
    pub instruments: ClusterInstruments,
}

impl Plan {
    pub fn load(sources: &Sources) -> Result<Self, String> {
        let settings = Settings::load(sources).map_err(|error| error.to_string())?;
        let clusters = settings.clusters.iter().map(|cluster| {
            let instruments = ClusterInstruments::new(&cluster.name).map_err(|error| error.to_string())?;
            let dialer =
                Dialer::new(cluster.poll.request_timeout, instruments.requests.clone()).secured(&cluster.security);
            let dialer = dialer.map_err(|cause| format!("cluster {:?}: {cause}", cluster.name))?;
            Ok(ClusterPlan { settings: Arc::new(cluster.clone()), dialer: Arc::new(dialer), instruments })
        });
        let clusters = clusters.collect::<Result<_, String>>()?;
        Ok(Self {
            clusters,
            gate: Gate::rotating(settings.web.config_file.clone(), sources.web_tls.clone())?,
            settings,
        })
    }
}
