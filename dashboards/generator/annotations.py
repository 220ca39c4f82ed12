"""Events that are marked on the charts."""

from grafana_foundation_sdk.builders.dashboard import AnnotationQuery

from .panels import DATASOURCE
from .queries import BROKER, BROKER_LEGEND, FLEET, GROUP_TOPIC, GROUP_TOPIC_LEGEND, Scope


def _mark(name: str, color: str, expr: str, text: str) -> AnnotationQuery:
    mark = AnnotationQuery().name(name).datasource(DATASOURCE).icon_color(color)
    return mark.expr(expr).step("30s").title_format(name).text_format(text)


def losses_and_resets(scope: Scope) -> list[AnnotationQuery]:
    """Placed by lagwatch's own timestamps, which also date what a counter had counted before its first scrape."""
    loss = scope.gauge("group_last_loss_timestamp_seconds", GROUP_TOPIC)
    reset = scope.gauge("group_last_reset_timestamp_seconds", f"{GROUP_TOPIC}, kind")
    marks = [
        _mark("Data loss", "red", f"1000 * {loss}", GROUP_TOPIC_LEGEND),
        _mark("Offset reset", "purple", f"1000 * {reset}", GROUP_TOPIC_LEGEND + " ({{kind}})"),
    ]
    return [mark.use_value_for_time(True) for mark in marks]


def isr_changes(*, shown: bool) -> list[AnnotationQuery]:
    """For every broker, because the followers that a sick leader drops are other brokers."""
    kinds = (("shrink", "orange", "left"), ("expand", "blue", "rejoined"))
    return [
        _mark(
            f"ISR {kind}",
            color,
            f"{FLEET.increase(f'broker_follower_isr_{kind}s_total', BROKER)} > 0",
            f"Replicas on {BROKER_LEGEND} {verb} the ISR",
        ).enable(shown)
        for kind, color, verb in kinds
    ]
