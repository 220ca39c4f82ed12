"""Retention and loss: how long is left, what would avoid the loss, and what is already gone?"""

from grafana_foundation_sdk.builders.dashboard import Dashboard

from . import shared
from .annotations import losses_and_resets
from .layout import assemble
from .panels import Column, Panel, chart, fault_count, figure, listing
from .queries import (
    GROUP_TOPIC,
    GROUP_TOPIC_LEGEND,
    LAG_COLLECTORS,
    PROGRESS,
    TOPIC,
    TOPIC_LEGEND,
    TOPICS,
    capped_in_part,
    consumed,
    finite,
    group_faults,
    worst,
)

BY_CAUSE = f"{GROUP_TOPIC}, cause"
HEADROOM = PROGRESS.least("group_retention_headroom_seconds", GROUP_TOPIC)
READ_RATE = PROGRESS.least("group_read_offsets_per_second", GROUP_TOPIC)
REQUIRED_RATE = PROGRESS.gauge("group_required_offsets_per_second", GROUP_TOPIC)


def build() -> Dashboard:
    return assemble(
        "retention",
        "Retention and loss",
        "How long until retention deletes unread records, what would avoid it, and what is already lost.",
        {
            "Verdict": [*_figures(), [_forecast()]],
            "How long is left?": [_time_left()],
            "What was lost?": _losses(),
            "What do the topics keep?": [_topics()],
        },
        losses_and_resets(PROGRESS),
        ["consumergroup", "topic"],
    )


def _figures() -> list[list[Panel]]:
    def lost(cause: str) -> str:
        offsets = PROGRESS.where(f'cause="{cause}"').gauge("group_recent_lost_offsets", GROUP_TOPIC)
        return group_faults(f"sum({offsets})", *LAG_COLLECTORS)

    recently = "It is an upper bound, counted since the last quiet hour."
    panels = [
        shared.out_of_sight(),
        shared.totals(),
        shared.time_to_loss(),
        figure(
            "Least headroom",
            "How long until an unread record may be deleted if its group stopped now, among those with a forecast.",
            f"min({finite(HEADROOM)})",
            "s",
            {0: "blue"},
        ),
        fault_count(
            "Expired offsets",
            "Offsets between the groups' commits and the start of the log, now. A reset takes this back to 0.",
            worst("group_expired_offsets", "sum"),
            "red",
        ),
        fault_count("Lost: deleted", f"Offsets deleted before they were committed. {recently}", lost("deleted"), "red"),
        fault_count(
            "Lost: skipped",
            f"Offsets jumped over by a reset to the end. A rewind recovers those still in the log. {recently}",
            lost("skipped"),
            "red",
        ),
    ]
    return [panels[:4], panels[4:]]


def _forecast() -> Panel:
    labels = f"{GROUP_TOPIC}, limit"
    return listing(
        "Forecast",
        "Least headroom first. Raise the limit that binds to buy time, then get the group to the pace that it needs. "
        "A topic that is only compacted, or unlimited, has no forecast. Nor has a group that lagwatch cannot read.",
        labels,
        [
            Column("Headroom", capped_in_part(HEADROOM, PROGRESS), "s", shared.NO_LOSS),
            shared.time_to_loss_column(PROGRESS),
            Column("Reads", READ_RATE, "cps"),
            Column("Needs", REQUIRED_RATE, "cps", blank="-"),
            shared.totals_column(PROGRESS),
            Column(None, PROGRESS.gauge("group_retention_limit_info", labels)),
        ],
        links=shared.GROUP_LINKS,
        ascending=True,
    )


def _time_left() -> list[Panel]:
    headroom = chart(
        "Headroom",
        "How long until an unread record may be deleted if the group stopped now, for the ten shortest at each "
        "moment. Kafka deletes whole segments, so the loss can come later.",
        {GROUP_TOPIC_LEGEND: f"bottomk(10, {finite(HEADROOM)})"},
        "s",
    )
    pace = chart(
        "Required against actual rate",
        "Offsets per second that would avoid the loss, and that the group reads. Drawn while a loss is forecast.",
        {
            f"{GROUP_TOPIC_LEGEND} needs": finite(REQUIRED_RATE),
            f"{GROUP_TOPIC_LEGEND} reads": f"{READ_RATE} and {REQUIRED_RATE}",
        },
        "cps",
    )
    return [shared.time_to_loss_chart(PROGRESS), headroom, pace]


def _losses() -> list[list[Panel]]:
    last_loss = PROGRESS.gauge("group_last_loss_timestamp_seconds", GROUP_TOPIC)

    def total(cause: str) -> str:
        offsets = PROGRESS.where(f'cause="{cause}"').gauge("group_lost_offsets_total", GROUP_TOPIC)
        return f"{offsets} and {last_loss}"

    losses = listing(
        "Losses",
        "Upper bounds on all that each group has lost since lagwatch began to watch it, latest first. "
        f"`lagwatch events --kind loss` gives the ranges to backfill. {shared.EMPTY}",
        GROUP_TOPIC,
        [
            Column("Last loss", f"1000 * {last_loss}", "dateTimeFromNow"),
            Column("Deleted", total("deleted")),
            Column("Skipped", total("skipped")),
        ],
        links=shared.GROUP_LINKS,
    )
    by_kind = f"{GROUP_TOPIC}, kind"
    last_reset = PROGRESS.gauge("group_last_reset_timestamp_seconds", by_kind)
    last_resets = listing(
        "Last resets",
        f"The last reset of each group on each topic, latest first. {shared.EMPTY}",
        by_kind,
        [Column("When", f"1000 * {last_reset}", "dateTimeFromNow")],
        links=shared.GROUP_LINKS,
    )
    expired = chart(
        "Expired offsets",
        "Offsets between the commits and the start of the log, for the ten highest at each moment. They count as lost "
        "once the commit is overdue or the group resets.",
        {GROUP_TOPIC_LEGEND: f"topk(10, {PROGRESS.gauge('group_expired_offsets', GROUP_TOPIC)})"},
    )
    lost = chart(
        "Lost offsets",
        "An upper bound on the offsets lost since the last quiet hour. Drawn for an hour after a loss.",
        {GROUP_TOPIC_LEGEND + " ({{cause}})": PROGRESS.gauge("group_recent_lost_offsets", BY_CAUSE)},
    )
    resets = chart(
        "Offset resets",
        "Out-of-range resets and rewinds, counted by partition in a sliding window of a few scrapes, for the ten "
        "highest at each moment.",
        {GROUP_TOPIC_LEGEND: f"topk(10, {PROGRESS.increase('group_offset_resets_total', GROUP_TOPIC)})"},
    )
    return [[losses, last_resets], [expired, lost, resets]]


def _topics() -> list[Panel]:
    size = consumed(TOPICS.gauge("topic_size_bytes", TOPIC))
    limits = listing(
        "Retention and size",
        "The topics that the selected groups read. retention.bytes is for each partition, and the size is over all "
        "replicas. A limit is absent if it is unlimited or unreadable, or the topic is only compacted.",
        TOPIC,
        [
            Column("Size", size, "bytes"),
            Column("Partitions", consumed(TOPICS.gauge("topic_partitions", TOPIC))),
            Column("retention.ms", consumed(TOPICS.least("topic_retention_seconds", TOPIC)), "s", blank="-"),
            Column("retention.bytes", consumed(TOPICS.least("topic_retention_bytes", TOPIC)), "bytes", blank="-"),
        ],
    )
    retention = chart(
        "retention.ms",
        "For the ten shortest at each moment. A step down is someone cutting the retention.",
        {TOPIC_LEGEND: f"bottomk(10, {consumed(TOPICS.least('topic_retention_seconds', TOPIC))})"},
        "s",
    )
    sizes = chart(
        "Size on disk",
        "Over all replicas on live brokers, for the ten largest at each moment.",
        {TOPIC_LEGEND: f"topk(10, {size})"},
        "bytes",
    )
    return [limits, retention, sizes]
