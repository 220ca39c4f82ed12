"""PromQL that stays right with several lagwatch replicas, and with missing data."""

from dataclasses import dataclass

from .catalog import Severity, collectors_behind, named

CLUSTER = "kafka_cluster"
BROKER = f"{CLUSTER}, broker"
TOPIC = f"{CLUSTER}, topic"
GROUP = f"{CLUSTER}, consumergroup"
GROUP_TOPIC = f"{GROUP}, topic"

CLUSTER_LEGEND = "{{kafka_cluster}}"
BROKER_LEGEND = "{{kafka_cluster}} broker {{broker}}"
TOPIC_LEGEND = "{{kafka_cluster}}: {{topic}}"
GROUP_LEGEND = "{{kafka_cluster}}: {{consumergroup}}"
GROUP_TOPIC_LEGEND = "{{kafka_cluster}}: {{consumergroup}} on {{topic}}"

# The collectors that a verdict rests on.
LAG_COLLECTORS = collectors_behind("lag")
FORECAST_COLLECTORS = collectors_behind("lag", "forecast")

# Stands for +Inf in stats and tables, where it has to sort last and be given a name.
NEVER = 10**10
# The same, for a figure that leaves out some partitions.
NEVER_IN_PART = NEVER - 1


@dataclass(frozen=True)
class Scope:
    """Queries on the selected clusters, narrowed by more matchers."""

    matchers: tuple[str, ...] = ()

    def where(self, *matchers: str) -> "Scope":
        return Scope((*self.matchers, *matchers))

    def selector(self) -> str:
        selection = ['job=~"$job"', 'instance=~"$instance"', 'kafka_cluster=~"$cluster"', *self.matchers]
        return f"{{{', '.join(selection)}}}"

    def series(self, name: str) -> str:
        return f"lagwatch_{name}{self.selector()}"

    def gauge(self, name: str, by: str) -> str:
        """Replicas report the same thing, so one of them counts."""
        return f"max by ({by}) ({self.series(name)})"

    def least(self, name: str, by: str) -> str:
        """The same, where the lowest figure is the one that matters."""
        return f"min by ({by}) ({self.series(name)})"

    def rate(self, name: str, by: str) -> str:
        """Replicas' counters differ, so the rate comes before the max."""
        return f"max by ({by}) (rate({self.series(name)}[$__rate_interval]))"

    def increase(self, name: str, by: str) -> str:
        """Rounded, because Prometheus extrapolates."""
        return f"round(max by ({by}) (increase({self.series(name)}[$__rate_interval])))"

    def quantile(self, share: float, name: str, by: str) -> str:
        """Taken for each replica. Without observations it is NaN, which the comparison drops."""
        buckets = f"rate({self.series(f'{name}_bucket')}[$__rate_interval])"
        return f"max by ({by}) (histogram_quantile({share}, {buckets}) >= 0)"

    def mean(self, name: str, by: str) -> str:
        """The same for a histogram's mean, which is not rounded to a bucket."""
        total, count = (f"rate({self.series(f'{name}_{part}')}[$__rate_interval])" for part in ("sum", "count"))
        return f"max by ({by}) ({total} / {count} >= 0)"

    def severity(self, name: str, by: str) -> str:
        """The worst Severity of the conditions that hold."""
        critical, note = (self.where(f'condition=~"{named(level)}"') for level in (Severity.CRITICAL, Severity.NOTE))
        levels = {Severity.CRITICAL: critical, Severity.NOTE: note, Severity.WARNING: self}
        return f"max by ({by}) ({' or '.join(f'{level} * {scope.series(name)}' for level, scope in levels.items())})"


FLEET = Scope()
BROKERS = FLEET.where('broker=~"$broker"')
GROUPS = FLEET.where('consumergroup=~"$consumergroup"')
# The empty alternative keeps conditions that are about a whole group, and so have no topic.
GROUP_CONDITIONS = GROUPS.where('topic=~"$topic|"')
PROGRESS = GROUPS.where('topic=~"$topic"')
TOPICS = FLEET.where('topic=~"$topic"')

# Exported for every topic of every group, even when nothing else is known.
EVERY_PROGRESS = "group_unknown_partitions"


def finite(expr: str) -> str:
    """+Inf cannot be drawn, so charts leave it out."""
    return f"{expr} < +Inf"


def capped(expr: str) -> str:
    return f"clamp_max({expr}, {NEVER})"


def consumed(topic_figure: str) -> str:
    """Keeps the topics that the selected groups read."""
    return f"{topic_figure} and on ({TOPIC}) {PROGRESS.series(EVERY_PROGRESS)}"


def in_sight(*collectors: str) -> str:
    """1 for each cluster that some replica reaches, has polled lately (as LagwatchBlind counts it) and can read."""
    age = f"time() - {FLEET.series('last_poll_timestamp_seconds')}"
    tests = [f"{FLEET.series('up')} == 1", f"{age} <= 120 + 3 * {FLEET.series('poll_interval_seconds')}"]
    for collector in collectors:
        success = FLEET.where(f'collector="{collector}"').series("scrape_collector_success")
        tests.append(f"ignoring (collector) {success} == 1")
    return f"max by ({CLUSTER}) ({' and '.join(tests)})"


def _clusters() -> str:
    """1 for each cluster that was reported within the time range."""
    return f"group by ({CLUSTER}) (last_over_time({FLEET.series('up')}[$__range]))"


def cluster_status() -> str:
    """2 if a cluster is in sight, 1 if its data is stale, 0 if it does not answer, and -1 if nobody reports on it."""
    return f"(2 * {in_sight()} or {FLEET.gauge('up', CLUSTER)} or -{_clusters()})"


def _all_in_sight(*collectors: str) -> str:
    return f"(min({in_sight(*collectors)} or 0 * {_clusters()}) == 1)"


def faults(count: str, *collectors: str) -> str:
    """A number of faults. It is 0 only if `collectors` have read every selected cluster, and otherwise absent."""
    return f"{count} > 0 or 0 * {_all_in_sight(*collectors)}"


def _fully_read(*collectors: str) -> str:
    """1 if the selected groups exist, and none of their partitions is unknown."""
    return f"({_all_in_sight(*collectors)} and max({PROGRESS.least(EVERY_PROGRESS, GROUP_TOPIC)}) == 0)"


def group_faults(count: str, *collectors: str) -> str:
    """Like `faults`, for the selected groups: a name that matches nothing must not look healthy."""
    return f"{count} > 0 or 0 * {_fully_read(*collectors)}"


def _lacking(name: str, among: str = EVERY_PROGRESS) -> str:
    return f"({PROGRESS.gauge(among, GROUP_TOPIC)} unless {PROGRESS.gauge(name, GROUP_TOPIC)})"


def worst(name: str, across: str = "max") -> str:
    """One figure for the selected groups. It is 0 only if it is known for each of their topics."""
    figure = f"{across}({PROGRESS.gauge(name, GROUP_TOPIC)})"
    return f"{group_faults(figure, *LAG_COLLECTORS)} unless on () {_lacking(name)}"


def left_out(scope: Scope) -> str:
    """For each group and topic, the partitions that its totals leave out: those unknown, and those with no commit."""
    both = f"{scope.series(EVERY_PROGRESS)} + {scope.series('group_uncommitted_partitions')}"
    return f"min by ({GROUP_TOPIC}) ({both})"


def capped_in_part(expr: str, scope: Scope) -> str:
    """Like `capped`, for a time by group and topic. It is NEVER only where no partition is left out."""
    return f"(clamp_max({expr}, {NEVER_IN_PART}) and on ({GROUP_TOPIC}) {left_out(scope)} > 0) or {capped(expr)}"


def soonest_loss() -> str:
    """The shortest time to loss of the selected groups. It is NEVER only if no forecast or partition is missing."""
    name = "group_time_to_loss_seconds"
    missing = f"({_lacking(name, 'group_retention_headroom_seconds')} or {_lacking('group_lag_seconds')})"
    never = f"({NEVER} - (max({left_out(PROGRESS)}) > bool 0))"
    safe = f"{never} * {_fully_read(*FORECAST_COLLECTORS)} unless on () {missing}"
    return f"min({PROGRESS.series(name)}) < {NEVER} or {safe}"
