"""The fleet overview: is anything wrong, and where?"""

from grafana_foundation_sdk.builders.dashboard import Dashboard

from . import shared
from .annotations import isr_changes, losses_and_resets
from .layout import assemble
from .panels import Column, Panel, chart, fault_count, listing, timeline
from .queries import (
    CLUSTER,
    CLUSTER_LEGEND,
    EVERY_PROGRESS,
    FLEET,
    FORECAST_COLLECTORS,
    GROUP,
    GROUP_TOPIC,
    LAG_COLLECTORS,
    TOPIC,
    cluster_status,
    faults,
)

ALERTING = FLEET.where('condition!="dormant"')


def build() -> Dashboard:
    return assemble(
        "overview",
        "Overview",
        "Every Kafka cluster that lagwatch watches: is anything wrong, and where?",
        {
            "Is anything wrong?": [[shared.out_of_sight(), *shared.partition_faults(), *_group_counts()]],
            "Where?": [
                [shared.group_conditions(ALERTING), shared.cluster_conditions()],
                [_lags(), shared.suspects()],
            ],
            "Since when?": [[shared.lag_seconds_chart(FLEET), shared.time_to_loss_chart(FLEET), _under_replicated()]],
            "Can lagwatch see?": _monitor(),
        },
        [*losses_and_resets(FLEET), *isr_changes(shown=False)],
    )


def _group_counts() -> list[Panel]:
    def groups(conditions: str, *collectors: str) -> str:
        count = f"count({FLEET.where(conditions).gauge('group_condition', GROUP)})"
        return f"{faults(count, *collectors)} unless on () {FLEET.least(EVERY_PROGRESS, GROUP_TOPIC)} > 0"

    return [
        fault_count(
            "Groups that lost data",
            "Groups for which a loss began, or ended in a reset, in the last hour.",
            groups('condition="lost"', *LAG_COLLECTORS),
            "red",
        ),
        fault_count(
            "Groups nearing loss",
            "Groups that retention is forecast to overtake soon enough to warn or page.",
            groups('condition=~"loss_ahead|loss_imminent"', *FORECAST_COLLECTORS),
            "red",
        ),
        fault_count(
            "Groups in trouble",
            "Groups for which any condition but dormant holds.",
            groups(*ALERTING.matchers, *LAG_COLLECTORS),
            "orange",
        ),
    ]


def _lags() -> Panel:
    lag = FLEET.gauge("group_lag_offsets", GROUP_TOPIC)
    return listing(
        "Lag of every group",
        "Longest wait first, whether or not a condition holds. Click a group for its detail. "
        "A row is partial if it leaves out partitions, which are those that are unknown or have no commit.",
        GROUP_TOPIC,
        [
            Column("Waited", FLEET.gauge("group_lag_seconds", GROUP_TOPIC), "s"),
            Column("Offsets", lag),
            shared.totals_column(FLEET),
        ],
        links=shared.GROUP_LINKS,
    )


def _under_replicated() -> Panel:
    partitions = FLEET.gauge("topic_under_replicated_partitions", TOPIC)
    return chart(
        "Under-replicated partitions",
        "Partitions with a replica outside the ISR, in each cluster.",
        {CLUSTER_LEGEND: f"sum by ({CLUSTER}) ({partitions})"},
    )


def _monitor() -> list[list[Panel]]:
    reach = timeline(
        "Clusters",
        "Whether each cluster answers at least one lagwatch replica. Data is stale after three polls and two minutes.",
        {CLUSTER_LEGEND: cluster_status()},
        {-1: ("Not reported", "purple"), 0: ("Unreachable", "red"), 1: ("Stale", "orange"), 2: ("In sight", "green")},
    )
    labels = f"{CLUSTER}, collector"
    collectors = listing(
        "Collectors",
        "What lagwatch can read, failures first. Figures that rest on a failing collector show Unknown. "
        "The markers collector is optional, so a denial there is normal.",
        labels,
        [
            Column(
                "State",
                FLEET.gauge("scrape_collector_success", labels),
                states={0: ("Failing", "orange"), 1: ("Reading", "green")},
            )
        ],
        ascending=True,
    )
    polls = chart(
        "Age of the data",
        "Time since the freshest replica finished a poll, which includes the wait for the next scrape, and how long "
        "the last poll took on the slowest replica.",
        {
            f"{CLUSTER_LEGEND} age": f"time() - {FLEET.gauge('last_poll_timestamp_seconds', CLUSTER)}",
            f"{CLUSTER_LEGEND} poll": FLEET.gauge("poll_duration_seconds", CLUSTER),
        },
        "s",
    )
    return [[reach, collectors, polls]]
