"""A section of the group dashboard: is the delay before the broker, in it or after it?"""

from .panels import Column, Panel, States, chart, listing
from .queries import (
    BROKER,
    BROKER_LEGEND,
    CLUSTER,
    EVERY_PROGRESS,
    FLEET,
    GROUP_TOPIC,
    GROUP_TOPIC_LEGEND,
    PROGRESS,
    TOPIC,
    TOPIC_LEGEND,
    TOPICS,
    consumed,
    in_sight,
)

DELAY = "topic_produce_delay_seconds"
MEASURABLE = "topic_produce_delay_measurable"
SKEW = "topic_produce_clock_skew_seconds"

BLANK = "Probe off, or no sample"
BEFORE = "Resolution: one batch a second, to a millisecond plus clock error."
INSIDE = "Resolution: one record per broker and interval."

# No state is green: that a probe runs says nothing of what it finds.
MEASURING, NOT_MEASURABLE, IDLE, FAILING, NO_SAMPLE, OFF, UNKNOWN = range(7)
STATES: States = {
    MEASURING: ("Measuring", "blue"),
    NOT_MEASURABLE: ("Not measurable", "orange"),
    IDLE: ("No recent sample", "gray"),
    FAILING: ("Probe failing", "orange"),
    NO_SAMPLE: ("Probe off for this topic, or no sample yet", "gray"),
    OFF: ("Probe off", "gray"),
    UNKNOWN: ("Unknown", "gray"),
}


def section() -> list[list[Panel]]:
    return [[_before(), _inside(), _after()], [_producer_probe(), _canary_faults(), _canary_probe()]]


def _collector(name: str) -> str:
    return FLEET.where(f'collector="{name}"').gauge("scrape_collector_success", CLUSTER)


def _state(rows: str, by: str, tests: dict[int, tuple[str, str]]) -> Column:
    """Gives each row the first state whose test, matched on the labels beside it, has a result."""
    each = f"group by ({by}) ({rows})"
    cases = [f"({state} * {each} and on ({on}) ({test}))" for state, (on, test) in tests.items()]
    return Column("State", " or ".join([*cases, f"{UNKNOWN} * {each}"]), states=STATES)


def _not_measurable() -> str:
    return f"{TOPICS.gauge(MEASURABLE, TOPIC)} == 0"


def _before() -> Panel:
    figures = {"mean": TOPICS.mean(DELAY, TOPIC), "p99": TOPICS.quantile(0.99, DELAY, TOPIC)}
    return chart(
        "Before the broker: producer delay",
        "From the creation of a batch's first record to its arrival. The usual cause is the producer's linger.ms. "
        f"{BEFORE} p99 is estimated from buckets. If a topic is not drawn, the table below says why.",
        {
            f"{TOPIC_LEGEND} {name}": f"{consumed(expr)} unless on ({TOPIC}) {_not_measurable()}"
            for name, expr in figures.items()
        },
        "s",
        f"{BLANK}, or not measurable",
    )


def _inside() -> Panel:
    return chart(
        "In the broker: canary",
        "The mean time to write a test record with acks=all (produce), and to write it and read it back (end to end), "
        f"for every broker of the cluster, whatever the topic. {INSIDE} A gap is not good news: see the failures.",
        {
            f"{BROKER_LEGEND} produce": FLEET.mean("canary_produce_seconds", BROKER),
            f"{BROKER_LEGEND} end to end": FLEET.mean("canary_end_to_end_seconds", BROKER),
        },
        "s",
        BLANK,
    )


def _after() -> Panel:
    return chart(
        "After the broker: lag in seconds",
        "How long the oldest unread record has waited, for the ten longest waits at each moment. "
        "Resolution: about one poll, so a smaller difference means nothing. A gap means that the backlog was undated.",
        {GROUP_TOPIC_LEGEND: f"topk(10, {PROGRESS.gauge('group_lag_seconds', GROUP_TOPIC)})"},
        "s",
        "Unknown",
    )


def _producer_probe() -> Panel:
    collector = _collector("produce_delay")
    tests = {
        NOT_MEASURABLE: (TOPIC, _not_measurable()),
        MEASURING: (TOPIC, f"{TOPICS.rate(f'{DELAY}_count', TOPIC)} > 0"),
        FAILING: (CLUSTER, f"{collector} == 0"),
        IDLE: (TOPIC, TOPICS.series(MEASURABLE)),
        NO_SAMPLE: (CLUSTER, collector),
        OFF: (CLUSTER, in_sight()),
    }
    # A replica that reports 0 must not hide another's negative skew.
    skew = f"({TOPICS.least(SKEW, TOPIC)} < 0 or {TOPICS.gauge(SKEW, TOPIC)})"
    return listing(
        "Producer delay probe and clock skew",
        "The probe is on for the topics in produce_delay.topics. "
        "Not measurable: batches have no time from their producer. "
        f"Skew is 0 unless the timestamps are off, and positive if the producer's clock is ahead. {BEFORE}",
        TOPIC,
        [
            _state(PROGRESS.series(EVERY_PROGRESS), TOPIC, tests),
            Column("Clock skew", f"{consumed(skew)} unless on ({TOPIC}) {_not_measurable()}", "s"),
        ],
    )


def _canary_faults() -> Panel:
    return chart(
        "Canary failures and lost records",
        f"Failed attempts and lost test records, in a sliding window of a few scrapes. {INSIDE}",
        {
            f"{BROKER_LEGEND} failed": FLEET.increase("canary_failures_total", BROKER),
            f"{BROKER_LEGEND} lost": FLEET.increase("canary_lost_total", BROKER),
        },
        blank=BLANK,
    )


def _canary_probe() -> Panel:
    collector = _collector("canary")
    tests = {
        FAILING: (CLUSTER, f"{collector} == 0"),
        MEASURING: (CLUSTER, f"{FLEET.rate('canary_end_to_end_seconds_count', CLUSTER)} > 0"),
        IDLE: (CLUSTER, collector),
        OFF: (CLUSTER, in_sight()),
    }
    return listing(
        "Canary probe",
        "The probe is on for the clusters that have a canary in lagwatch's configuration. Measuring means that records "
        f"come back through at least one broker. If it is failing, read lagwatch's log. {INSIDE}",
        CLUSTER,
        [_state(FLEET.series("up"), CLUSTER, tests)],
    )
