"""Panels, columns and links that are on more than one dashboard."""

from .catalog import Severity
from .layout import link
from .panels import Column, Panel, States, chart, fault_count, figure, listing
from .queries import (
    BROKER,
    FLEET,
    GROUP_TOPIC,
    GROUP_TOPIC_LEGEND,
    NEVER,
    NEVER_IN_PART,
    PROGRESS,
    TOPIC,
    Scope,
    capped_in_part,
    cluster_status,
    faults,
    finite,
    left_out,
    soonest_loss,
)

SEVERITIES: States = {
    0: ("None", "green"),
    Severity.NOTE: ("Note", "blue"),
    Severity.WARNING: ("Warning", "orange"),
    Severity.CRITICAL: ("Critical", "red"),
}
NO_LOSS: States = {NEVER: ("Not at this pace", "green"), NEVER_IN_PART: ("Partly unknown", "blue")}
UP_OR_DOWN: States = {0: ("Down", "red"), 1: ("Up", "green")}
EMPTY = "An empty table is good news only while the figures above are known."

GROUP_LINKS = {
    "consumergroup": [
        link("group", "Open this group", "consumergroup"),
        link("retention", "Open its retention and loss", "consumergroup"),
    ]
}
CLUSTER_LINK = link("brokers", "Open this cluster's brokers")
BROKER_LINKS = {"kafka_cluster": [CLUSTER_LINK], "broker": [link("brokers", "Open this broker", "broker")]}


def out_of_sight() -> Panel:
    return fault_count(
        "Clusters out of sight",
        "Clusters that do not answer, whose data is stale, or that lagwatch stopped reporting on within the time "
        "range. While there is one, the other panels are incomplete.",
        f"sum({cluster_status()} < bool 2)",
        "red",
    )


def partition_faults() -> list[Panel]:
    def partitions(kind: str, *collectors: str) -> str:
        return faults(f"sum({FLEET.gauge(f'topic_{kind}_partitions', TOPIC)})", "metadata", *collectors)

    return [
        fault_count(
            "Offline partitions",
            "Partitions with no leader. They can be neither written nor read.",
            partitions("offline"),
            "red",
        ),
        fault_count(
            "Under min ISR",
            "Partitions with fewer replicas in sync than min.insync.replicas. They refuse writes with acks=all.",
            partitions("under_min_isr", "topic_configs"),
            "red",
        ),
        fault_count(
            "Under-replicated",
            "Partitions with a replica outside the ISR.",
            partitions("under_replicated"),
            "orange",
        ),
        fault_count(
            "Brokers down",
            "Brokers that hold replicas, and that the cluster does not list as live.",
            faults(f"count({FLEET.gauge('broker_up', BROKER)} == 0)", "metadata"),
            "orange",
        ),
    ]


def group_conditions(scope: Scope) -> Panel:
    labels = f"{GROUP_TOPIC}, condition"
    return listing(
        "Group conditions",
        f"The verdicts behind the group alerts, worst first. Click a group for its detail. {EMPTY}",
        labels,
        [Column("Severity", scope.severity("group_condition", labels), states=SEVERITIES)],
        links=GROUP_LINKS,
    )


def cluster_conditions() -> Panel:
    labels = f"{BROKER}, topic, condition"
    return listing(
        "Cluster conditions",
        f"The verdicts behind the cluster alerts, worst first. A fault appears after its hold time. {EMPTY}",
        labels,
        [Column("Severity", FLEET.severity("cluster_condition", labels), states=SEVERITIES)],
        # Many rows have no broker to link to.
        links={"kafka_cluster": [CLUSTER_LINK]},
    )


def suspects() -> Panel:
    labels = f"{BROKER}, role"
    suspect = FLEET.gauge("broker_isr_suspect", labels)
    return listing(
        "Suspect brokers",
        "The broker that best explains replicas being out of sync: a follower that leaders drop, or a leader that "
        f"drops its followers. It is an inference. {EMPTY}",
        labels,
        [
            Column("Recent dips", f"{FLEET.gauge('broker_isr_recent_dips', BROKER)} and on ({BROKER}) {suspect}"),
            Column("State", f"{FLEET.least('broker_up', BROKER)} and on ({BROKER}) {suspect}", states=UP_OR_DOWN),
            Column(None, suspect),
        ],
        links=BROKER_LINKS,
    )


def time_to_loss() -> Panel:
    return figure(
        "Time to loss",
        "How long until the first of the selected groups loses data at its present pace. An estimate. The colours "
        "follow the default policy: red under 2 hours, orange under a day.",
        soonest_loss(),
        "s",
        {0: "red", 2 * 3600: "orange", 24 * 3600: "blue"},
        NO_LOSS,
    )


def time_to_loss_column(scope: Scope) -> Column:
    time = capped_in_part(scope.least("group_time_to_loss_seconds", GROUP_TOPIC), scope)
    return Column("Time to loss", time, "s", NO_LOSS)


def totals() -> Panel:
    return figure(
        "Totals",
        "Partial if the figures beside it leave out a partition that is unknown or has no commit, even an empty one.",
        f"max({left_out(PROGRESS)}) > bool 0",
        "none",
        {},
        {0: ("Complete", "green"), 1: ("Partial", "orange")},
    )


def totals_column(scope: Scope) -> Column:
    return Column("Partitions left out", left_out(scope))


def time_to_loss_chart(scope: Scope) -> Panel:
    return chart(
        "Time to loss",
        "How long until a group loses data at its present pace, for the ten shortest at each moment. "
        "A group that keeps up, or has no forecast, is not drawn.",
        {GROUP_TOPIC_LEGEND: f"bottomk(10, {finite(scope.least('group_time_to_loss_seconds', GROUP_TOPIC))})"},
        "s",
    )


def lag_seconds_chart(scope: Scope) -> Panel:
    return chart(
        "Lag in seconds",
        "How long the oldest unread record has waited, for the ten longest waits at each moment. "
        "A gap means that the backlog was undated, not that it was empty.",
        {GROUP_TOPIC_LEGEND: f"topk(10, {scope.gauge('group_lag_seconds', GROUP_TOPIC)})"},
        "s",
    )
