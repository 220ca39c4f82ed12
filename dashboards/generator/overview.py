"""The fleet overview: is anything wrong, and where?"""

from grafana_foundation_sdk.builders.dashboard import Dashboard

from .layout import assemble
from .panels import Panel, chart, fault_count, label_table, timeline
from .queries import (
    BROKER,
    CLUSTER,
    GROUP,
    GROUP_TOPIC,
    TOPIC,
    cluster_status,
    faults,
    gauge,
    increase,
    rate,
    series,
    time_left,
)

CLUSTER_LEGEND = "{{kafka_cluster}}"
BROKER_LEGEND = "{{kafka_cluster}} broker {{broker}}"
GROUP_LEGEND = "{{kafka_cluster}}: {{consumergroup}} on {{topic}}"
NOT_DORMANT = 'condition!="dormant"'


def build() -> Dashboard:
    return assemble(
        "overview",
        "Overview",
        "Every Kafka cluster that lagwatch watches: what is wrong now, consumer lag, data loss and replication.",
        {
            "Now": [_counts(), _conditions()],
            "Consumers": _consumers(),
            "Retention and loss": _retention(),
            "Brokers": _brokers(),
            "lagwatch": _monitor(),
        },
    )


def _counts() -> list[Panel]:
    return [
        fault_count(
            "Clusters out of sight",
            "Clusters that do not answer, or that lagwatch stopped reporting on within the time range.",
            f"sum({cluster_status()} < bool 1)",
            "red",
        ),
        fault_count(
            "Offline partitions",
            "Partitions with no leader. They can be neither written nor read.",
            faults(f"sum({gauge('topic_offline_partitions', TOPIC)})", "metadata"),
            "red",
        ),
        fault_count(
            "Brokers down",
            "Brokers that lagwatch knows of and reports as down.",
            faults(f"count({gauge('broker_up', BROKER)} == 0)", "metadata"),
            "orange",
        ),
        fault_count(
            "Under-replicated partitions",
            "Partitions with a replica outside the ISR.",
            faults(f"sum({gauge('topic_under_replicated_partitions', TOPIC)})", "metadata"),
            "orange",
        ),
        fault_count(
            "Groups in trouble",
            "Groups for which a condition holds.",
            faults(f"count({gauge('group_condition', GROUP, NOT_DORMANT)})", "offsets"),
            "orange",
        ),
        fault_count(
            "Groups behind retention",
            "Groups with a commit below the start of the log: records were deleted before they were committed.",
            faults(f"count({gauge('group_expired_offsets', GROUP)} > 0)", "offsets"),
            "red",
        ),
    ]


def _conditions() -> list[Panel]:
    return [
        label_table(
            "Group conditions",
            "The verdicts behind the group alerts. An empty table is good news only while every cluster is in sight.",
            gauge("group_condition", f"{GROUP_TOPIC}, condition", NOT_DORMANT),
            {"kafka_cluster": "Cluster", "consumergroup": "Group", "topic": "Topic", "condition": "Condition"},
        ),
        label_table(
            "Cluster conditions",
            "The verdicts behind the cluster alerts. A fault appears here once it has lasted for its hold time.",
            gauge("cluster_condition", f"{BROKER}, condition"),
            {"kafka_cluster": "Cluster", "broker": "Broker", "condition": "Condition"},
        ),
    ]


def _consumers() -> list[list[Panel]]:
    lag = chart(
        "Largest lag",
        "Offsets left to read, for the ten largest backlogs at each moment. Unknown partitions are left out.",
        f"topk(10, {gauge('group_lag_offsets', GROUP_TOPIC)})",
        GROUP_LEGEND,
    )
    growth = chart(
        "Fastest lag growth",
        "The trend of lag in offsets per second, for the ten highest at each moment. Below 0 a group is catching up.",
        f"topk(10, {gauge('group_lag_growth_offsets_per_second', GROUP_TOPIC)})",
        GROUP_LEGEND,
        "cps",
    )
    written = chart(
        "Write rate",
        "Offsets written per second, for the ten busiest topics at each moment.",
        f"topk(10, {rate('topic_produced_offsets_total', TOPIC)})",
        "{{kafka_cluster}}: {{topic}}",
        "cps",
    )
    read = chart(
        "Read rate",
        "Offsets committed per second, for the ten busiest readers at each moment.",
        f"topk(10, {rate('group_consumed_offsets_total', GROUP_TOPIC)})",
        GROUP_LEGEND,
        "cps",
    )
    return [[lag, growth], [written, read]]


def _retention() -> list[list[Panel]]:
    lag = chart(
        "Lag in seconds",
        "How long the oldest unread record has waited, for the ten longest waits at each moment.",
        f"topk(10, {gauge('group_lag_seconds', GROUP_TOPIC)})",
        GROUP_LEGEND,
        "s",
    )
    headroom = chart(
        "Retention headroom",
        "How long until an unread record may be deleted if the group stopped now, for the ten shortest at each moment.",
        f"bottomk(10, {time_left('group_retention_headroom_seconds', GROUP_TOPIC)})",
        GROUP_LEGEND,
        "s",
    )
    time_to_loss = chart(
        "Time to loss",
        "How long until a group loses data at its present pace, for the ten shortest at each moment. "
        "A group that keeps up, or has no forecast, is not shown.",
        f"bottomk(10, {time_left('group_time_to_loss_seconds', GROUP_TOPIC)})",
        GROUP_LEGEND,
        "s",
    )
    lost = chart(
        "Lost offsets",
        "Upper bound on the offsets lost in each current incident: deleted before they were committed, or skipped.",
        f"{gauge('group_recent_lost_offsets', f'{GROUP_TOPIC}, cause')} > 0",
        GROUP_LEGEND + " ({{cause}})",
    )
    return [[lag, headroom], [time_to_loss, lost]]


def _brokers() -> list[list[Panel]]:
    state = timeline(
        "Brokers",
        "Whether each broker is up. A gap means that lagwatch did not know.",
        gauge("broker_up", BROKER),
        BROKER_LEGEND,
        {0: ("Down", "red"), 1: ("Up", "green")},
    )
    out_of_sync = chart(
        "Replicas out of sync",
        "Replicas outside the ISR, by the broker that holds them.",
        gauge("broker_out_of_sync_replicas", BROKER),
        BROKER_LEGEND,
    )
    shrinks = chart(
        "ISR shrinks",
        "Replicas that left the ISR, by the broker that holds them. A dip between two polls is not seen.",
        increase("broker_follower_isr_shrinks_total", BROKER),
        BROKER_LEGEND,
    )
    leaders = chart(
        "Partitions led",
        "Partitions that each broker leads. Leadership moves away from a broker in trouble.",
        gauge("broker_leader_partitions", BROKER),
        BROKER_LEGEND,
    )
    return [[state], [out_of_sync, shrinks, leaders]]


def _monitor() -> list[list[Panel]]:
    reach = timeline(
        "Clusters",
        "Whether each cluster answers at least one lagwatch replica.",
        cluster_status(),
        CLUSTER_LEGEND,
        {-1: ("Not reported", "purple"), 0: ("Unreachable", "red"), 1: ("Answering", "green")},
    )
    age = chart(
        "Age of the data",
        "Time since the freshest replica finished a poll. It includes the wait for the next scrape.",
        f"time() - {gauge('last_poll_timestamp_seconds', CLUSTER)}",
        CLUSTER_LEGEND,
        "s",
    )
    duration = chart(
        "Poll duration",
        "How long the last poll took on the slowest replica.",
        gauge("poll_duration_seconds", CLUSTER),
        CLUSTER_LEGEND,
        "s",
    )
    unknown = chart(
        "Unknown partitions",
        "Partitions left out of lag because no replica could read them, counted once for each group.",
        f"sum by ({CLUSTER}) (min by ({GROUP_TOPIC}) ({series('group_unknown_partitions')}))",
        CLUSTER_LEGEND,
    )
    return [[reach], [age, duration, unknown]]
