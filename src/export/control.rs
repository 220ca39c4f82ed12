//! Families about the KRaft controller, and how well the brokers follow it.

use super::family::Scope::{Broker, Cluster};
use super::family::{Family, Scrape, family};
use super::text::Text;

pub const FAMILIES: &[Family] = &[
    family(
        "quorum_leader_id",
        "The node that is the active controller. Absent if there is none, or it is unknown.",
        Cluster(|scrape, text| text.sample(scrape.report.control.quorum.as_ref().map(|quorum| quorum.leader))),
    ),
    family(
        "quorum_leader_epoch",
        "Rises with each election of a controller.",
        Cluster(|scrape, text| text.sample(scrape.report.control.quorum.as_ref().map(|quorum| quorum.epoch))),
    ),
    family(
        "quorum_voter_lag_offsets",
        "By `voter`: how far it trails the high watermark of the controllers' log. Absent if the leader has not heard from it.",
        Cluster(voters),
    ),
    family(
        "broker_fenced",
        "By `broker`: 1 for one that is registered but fenced, else absent. It includes retired ones that were never unregistered.",
        Cluster(fenced),
    ),
    family(
        "broker_metadata_lag_offsets",
        "How much of the controllers' log the broker lacks that another broker has applied.",
        Broker(|broker, text| text.sample(broker.metadata_lag)),
    ),
];

fn voters(scrape: &Scrape<'_>, text: &mut Text<'_>) {
    for &(voter, lag) in scrape.report.control.quorum.iter().flat_map(|quorum| &quorum.voters) {
        text.with_number("voter", voter, |text| text.sample(lag));
    }
}

fn fenced(scrape: &Scrape<'_>, text: &mut Text<'_>) {
    for &broker in scrape.report.control.fenced.iter().flatten() {
        text.with_number("broker", broker, |text| text.sample(1));
    }
}
