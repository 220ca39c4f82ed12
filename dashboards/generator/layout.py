"""What every dashboard shares: settings, variables, links and the grid."""

from collections.abc import Sequence
from itertools import count

from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.models import dashboard as model

from .panels import DATASOURCE, Panel, heading
from .queries import EVERY_PROGRESS, FLEET, GROUPS

COLUMNS = 24
TAG = "lagwatch"

# Each section has a title and lines of panels. The panels of a line share its width equally.
Sections = dict[str, list[list[Panel]]]


# The label that each variable chooses from, and the series that have it.
VARIABLES = {
    "job": ("job", "lagwatch_up"),
    "instance": ("instance", 'lagwatch_up{job=~"$job"}'),
    "cluster": ("kafka_cluster", 'lagwatch_up{job=~"$job", instance=~"$instance"}'),
    # A group that is missing has a condition and nothing else.
    "consumergroup": (
        "consumergroup",
        FLEET.where('__name__=~"lagwatch_group_(info|condition)"').selector(),
    ),
    "topic": ("topic", GROUPS.series(EVERY_PROGRESS)),
    "broker": ("broker", FLEET.series("broker_up")),
}


def _uid(name: str) -> str:
    return f"lagwatch-{name}"


def link(name: str, title: str, *variables: str) -> model.DashboardLink:
    """From a table's row to a dashboard. The cluster and `variables` come from the row, and the time range is kept."""
    kept = ["${__url_time_range}", *(f"${{{variable}:queryparam}}" for variable in ("datasource", "job", "instance"))]
    chosen = [
        f"var-{variable}=${{__data.fields.{heading(VARIABLES[variable][0])}:percentencode}}"
        for variable in ("cluster", *variables)
    ]
    return model.DashboardLink(title=title, url=f"/d/{_uid(name)}?{'&'.join(kept + chosen)}")


def _variable(name: str) -> dashboard.QueryVariable:
    label, series = VARIABLES[name]
    return (
        dashboard.QueryVariable(name)
        .label(heading(label))
        .datasource(DATASOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .all_value(".+")
        .current(model.VariableOption(text="All", value="$__all"))
    )


def assemble(
    name: str,
    title: str,
    description: str,
    sections: Sections,
    annotations: Sequence[dashboard.AnnotationQuery],
    variables: Sequence[str] = (),
) -> dashboard.Dashboard:
    board = (
        dashboard.Dashboard(f"lagwatch / {title}")
        .uid(_uid(name))
        .description(description)
        .tags([TAG, "kafka"])
        .readonly()
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .time("now-1h", "now")
        .refresh("30s")
        .annotations(list(annotations))
        .link(
            dashboard.DashboardLink("lagwatch")
            .type(model.DashboardLinkType.DASHBOARDS)
            .tags([TAG])
            .include_vars(True)
            .keep_time(True)
        )
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
    )
    for variable in ("job", "instance", "cluster", *variables):
        board.with_variable(_variable(variable))
    ids = count(1)
    for section, lines in sections.items():
        board.with_row(dashboard.Row(section).id(next(ids)))
        for line in lines:
            for panel in line:
                board.with_panel(panel.id(next(ids)).span(COLUMNS // len(line)))
    return board
