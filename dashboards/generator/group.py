"""One consumer group: what is wrong with it, and is it the readers, the writers or one partition?"""

from grafana_foundation_sdk.builders.dashboard import Dashboard

from . import delay, shared
from .annotations import isr_changes, losses_and_resets
from .layout import assemble
from .panels import Column, Panel, chart, fault_count, figure, listing, timeline
from .queries import (
    CLUSTER,
    EVERY_PROGRESS,
    GROUP,
    GROUP_CONDITIONS,
    GROUP_LEGEND,
    GROUP_TOPIC,
    GROUP_TOPIC_LEGEND,
    GROUPS,
    LAG_COLLECTORS,
    NEVER,
    PROGRESS,
    TOPIC,
    TOPIC_LEGEND,
    TOPICS,
    capped,
    consumed,
    finite,
    group_faults,
    in_sight,
    worst,
)

PARTITION = f"{GROUP_TOPIC}, partition"
PARTITION_LEGEND = GROUP_TOPIC_LEGEND + "-{{partition}}"
# lagwatch judges lag by each group's policy, so a bare figure gets no colour of its own.
NEUTRAL: dict[float, str] = {0: "blue"}
# Kafka's states, their text and their colour. If replicas disagree, the later one is shown.
STATES = {
    "Stable": ("Stable", "green"),
    "PreparingRebalance|CompletingRebalance|Assigning|Reconciling": ("Rebalancing", "orange"),
    "Empty": ("Empty", "yellow"),
    "Dead": ("Dead", "red"),
}


def build() -> Dashboard:
    return assemble(
        "group",
        "Consumer group",
        "One consumer group: what is wrong with it, and whether the cause is its pace, its members or one partition.",
        {
            "Verdict": [*_figures(), [shared.group_conditions(GROUP_CONDITIONS), _history()]],
            "Is it stuck?": [_stall()],
            "Is it too slow?": _pace(),
            "Where the delay is": delay.section(),
            "Are its members settled?": [_members()],
            "Which partitions?": [_partitions()],
        },
        [*losses_and_resets(PROGRESS), *isr_changes(shown=False)],
        ["consumergroup", "topic"],
    )


def _figures() -> list[list[Panel]]:
    severity = f"max({GROUP_CONDITIONS.severity('group_condition', GROUP)})"
    panels = [
        figure(
            "Worst condition",
            "The severity of the worst condition that holds. It is None only if the group was read in full.",
            group_faults(severity, *LAG_COLLECTORS),
            "none",
            {},
            shared.SEVERITIES,
        ),
        figure(
            "Lag in seconds",
            "How long the oldest unread record has waited, on the worst partition that is known.",
            worst("group_lag_seconds"),
            "s",
            NEUTRAL,
        ),
        figure(
            "Lag in offsets",
            "Offsets left to read, over the selected groups and topics. See Totals for whether it is partial.",
            worst("group_lag_offsets", "sum"),
            "short",
            NEUTRAL,
        ),
        figure(
            "Time to catch up",
            "How long until the lag is gone at its present trend, on the worst topic.",
            capped(worst("group_catch_up_seconds")),
            "s",
            NEUTRAL,
            {0: ("Keeping up", "green"), NEVER: ("Not gaining", "orange")},
        ),
        shared.time_to_loss(),
        shared.totals(),
        fault_count(
            "Overdue partitions",
            "Partitions with something unread whose commit has stood still for too long.",
            worst("group_overdue_partitions", "sum"),
            "red",
        ),
    ]
    return [panels[:3], panels[3:]]


def _history() -> Panel:
    unknown = f"{PROGRESS.least(EVERY_PROGRESS, GROUP_TOPIC)} > 0"
    read = f"{GROUPS.gauge('group_info', GROUP)} and on ({CLUSTER}) {in_sight(*LAG_COLLECTORS)}"
    overall = f"{GROUP_CONDITIONS.severity('group_condition', GROUP)} or 0 * ({read} unless on ({GROUP}) {unknown})"
    each = GROUP_CONDITIONS.severity("group_condition", f"{GROUP_TOPIC}, condition")
    return timeline(
        "Conditions over time",
        "A line with each group's worst condition, where a gap means that lagwatch did not know. Then a line for each "
        "condition, drawn while it held.",
        {GROUP_LEGEND: overall, GROUP_LEGEND + " {{topic}} {{condition}}": each},
        shared.SEVERITIES,
    )


def _stall() -> list[Panel]:
    labels = f"{PARTITION}, client_id, client_host, reason"
    stall = listing(
        "Stalled partition and its member",
        "The overdue partition to look at first, and the member that holds it. With no client, no member is assigned. "
        f"If the reason is open_transaction, look at the producer instead. {shared.EMPTY}",
        labels,
        [Column(None, PROGRESS.gauge("group_stall_info", labels))],
    )
    cadence = chart(
        "Commit cadence",
        "The longest that the group regularly leaves its commits standing. By default a commit is overdue after twice "
        "this, and 10 minutes at least. It is absent until it has been learned.",
        {GROUP_TOPIC_LEGEND: PROGRESS.gauge("group_commit_cadence_seconds", GROUP_TOPIC)},
        "s",
    )
    return [stall, cadence]


def _pace() -> list[list[Panel]]:
    lag = chart(
        "Lag in offsets",
        "Offsets left to read. A drop at a reset or a loss is not progress. "
        "Partitions that are unknown or have no commit are left out.",
        {GROUP_TOPIC_LEGEND: PROGRESS.gauge("group_lag_offsets", GROUP_TOPIC)},
    )
    rates = chart(
        "Read against write rate",
        "Offsets per second. Either writing rose or reading fell. Resets and jumps do not count as reading.",
        {
            f"{TOPIC_LEGEND} written": consumed(TOPICS.rate("topic_produced_offsets_total", TOPIC)),
            f"{GROUP_TOPIC_LEGEND} read": PROGRESS.rate("group_consumed_offsets_total", GROUP_TOPIC),
        },
        "cps",
    )
    growth = chart(
        "Lag growth",
        "The trend of the lag, in offsets per second. Below 0 the group is catching up.",
        {GROUP_TOPIC_LEGEND: PROGRESS.gauge("group_lag_growth_offsets_per_second", GROUP_TOPIC)},
        "cps",
    )
    catch_up = chart(
        "Time to catch up",
        "How long until the lag is gone at that trend. It is 0 while the group keeps up, and is not drawn while the "
        "group does not gain or the trend is unknown.",
        {GROUP_TOPIC_LEGEND: finite(PROGRESS.gauge("group_catch_up_seconds", GROUP_TOPIC))},
        "s",
    )
    return [[shared.lag_seconds_chart(PROGRESS), lag], [rates, growth, catch_up]]


def _members() -> list[Panel]:
    scopes = [GROUPS.where(f'state=~"{names}"') for names in STATES]
    codes = [f"{code} * {scope.series('group_state')}" for code, scope in enumerate([*scopes, GROUPS], 1)]
    state = timeline(
        "State",
        "The group's state at its coordinator. A gap means that lagwatch did not know, or the group did not exist.",
        {GROUP_LEGEND: f"max by ({GROUP}) ({' or '.join(codes)})"},
        dict(enumerate([*STATES.values(), ("Other", "gray")], 1)),
    )
    members = chart(
        "Members",
        "Members in the group. Those beyond the number of partitions add no speed.",
        {GROUP_LEGEND: GROUPS.gauge("group_members", GROUP)},
    )
    rebalances = chart(
        "Rebalances",
        "Rebalances in a sliding window of a few scrapes. For a classic group it is a lower bound.",
        {GROUP_LEGEND: GROUPS.increase("group_rebalances_total", GROUP)},
    )
    return [state, members, rebalances]


def _partitions() -> list[Panel]:
    note = "for the 20 worst partitions at each moment. Empty if metrics.per_partition leaves this group out."
    offsets = chart(
        "Partition lag in offsets",
        f"One line above the rest is a hot key or a slow member. Offsets left to read, {note}",
        {PARTITION_LEGEND: f"topk(20, {PROGRESS.gauge('group_partition_lag_offsets', PARTITION)})"},
    )
    seconds = chart(
        "Partition lag in seconds",
        f"How long the oldest unread record has waited, {note}",
        {PARTITION_LEGEND: f"topk(20, {PROGRESS.gauge('group_partition_lag_seconds', PARTITION)})"},
        "s",
    )
    left_out = chart(
        "Partitions left out of the lag",
        "Unknown: no replica could read an offset, or the commit is beyond the end. Uncommitted: there is no commit.",
        {
            f"{GROUP_TOPIC_LEGEND} unknown": PROGRESS.least(EVERY_PROGRESS, GROUP_TOPIC),
            f"{GROUP_TOPIC_LEGEND} uncommitted": PROGRESS.gauge("group_uncommitted_partitions", GROUP_TOPIC),
        },
    )
    return [offsets, seconds, left_out]
