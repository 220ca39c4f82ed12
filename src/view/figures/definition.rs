//! What is declared about a figure: how a reason reads it from a report, and how an alert asks Prometheus for it.

use crate::model::{BrokerReport, GroupReport, ProgressReport, Report, Time};

/// The subject of a verdict, and the report that it is in.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub report: &'a Report,
    pub broker: Option<&'a BrokerReport>,
    pub topic: Option<&'a str>,
    pub group: Option<&'a GroupReport>,
    pub progress: Option<&'a ProgressReport>,
    pub now: Option<Time>,
}

impl<'a> Facts<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self { report, broker: None, topic: None, group: None, progress: None, now: None }
    }
}

/// Gives nothing if the figure is unknown.
type Read = fn(&Facts<'_>) -> Option<String>;

/// A figure needs only the side that the rows use.
pub struct Definition {
    pub name: &'static str,
    pub in_report: Option<Read>,
    pub in_alert: Option<Source>,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// One of the alert's own, which is always known.
    Label(&'static str),
    /// PromQL, in which `$of` stands for the labels of the figure's subject. No result makes the figure unknown.
    Query(&'static str, Show),
}

/// How an alert shows the result of a query.
#[derive(Clone, Copy)]
pub enum Show {
    Count,
    /// `2h 5m`.
    Time,
    /// `in about 2h 5m`, or `at any moment`.
    When,
    Delay,
    Rate,
    Size,
    /// That label of each series, with commas.
    Labels(&'static str),
    /// For a figure that is only a guard.
    Nothing,
    /// A pipeline of Go's templates, with the sample as `.`.
    Pipeline(&'static str),
}

pub const fn figure(name: &'static str) -> Definition {
    Definition { name, in_report: None, in_alert: None }
}

impl Definition {
    pub const fn read(self, read: Read) -> Self {
        Self { in_report: Some(read), ..self }
    }

    pub const fn label(self, label: &'static str) -> Self {
        Self { in_alert: Some(Source::Label(label)), ..self }
    }

    pub const fn query(self, show: Show, promql: &'static str) -> Self {
        Self { in_alert: Some(Source::Query(promql, show)), ..self }
    }
}

/// The value of a figure that is only a guard.
pub fn only_if(is_so: bool) -> Option<String> {
    is_so.then(String::new)
}
