"""PromQL that stays right with several lagwatch replicas, and with missing data."""

CLUSTER = "kafka_cluster"
BROKER = f"{CLUSTER}, broker"
TOPIC = f"{CLUSTER}, topic"
GROUP = f"{CLUSTER}, consumergroup"
GROUP_TOPIC = f"{GROUP}, topic"


def series(name: str, *matchers: str) -> str:
    """A lagwatch metric, narrowed to the dashboard's selection."""
    selection = ['job=~"$job"', 'instance=~"$instance"', 'kafka_cluster=~"$cluster"', *matchers]
    return f"lagwatch_{name}{{{', '.join(selection)}}}"


def gauge(name: str, by: str, *matchers: str) -> str:
    """Replicas report the same thing, so one of them counts."""
    return f"max by ({by}) ({series(name, *matchers)})"


def time_left(name: str, by: str) -> str:
    """The most urgent of the replicas' forecasts. +Inf cannot be drawn, so it is left out."""
    return f"min by ({by}) ({series(name)}) < +Inf"


def rate(name: str, by: str) -> str:
    """Replicas' counters differ, so the rate comes before the max."""
    return f"max by ({by}) (rate({series(name)}[$__rate_interval]))"


def increase(name: str, by: str) -> str:
    return f"max by ({by}) (increase({series(name)}[$__rate_interval]))"


def cluster_status() -> str:
    """1 if a cluster answers, 0 if not, and -1 if lagwatch has stopped reporting on it."""
    seen = f"group by ({CLUSTER}) (last_over_time({series('up')}[$__range]))"
    return f"({gauge('up', CLUSTER)} or -{seen})"


def faults(count: str, collector: str) -> str:
    """A number of faults. It is 0 only if `collector` has read every selected cluster, and otherwise absent."""
    success = gauge("scrape_collector_success", CLUSTER, f'collector="{collector}"')
    read = f"({success} and {gauge('up', CLUSTER)} == 1) or 0 * {cluster_status()}"
    return f"{count} > 0 or 0 * (min({read}) == 1)"
