//! The channels between one cluster's poll loops and its analyzer.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use crate::model::{Finding, Questions, Report};

/// Where the analyzer publishes its latest report.
pub type Reports = watch::Sender<Arc<Report>>;

/// The loops' ends.
pub struct Channels {
    pub findings: mpsc::Sender<Finding>,
    pub questions: mpsc::UnboundedReceiver<Questions>,
    pub reports: watch::Receiver<Arc<Report>>,
}
