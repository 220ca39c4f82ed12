"""What every dashboard shares: settings, variables, links and the grid."""

from itertools import count

from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.models import dashboard as model

from .panels import DATASOURCE, Panel

COLUMNS = 24
TAG = "lagwatch"

# Each section has a title and lines of panels. The panels of a line share its width equally.
Sections = dict[str, list[list[Panel]]]


def _variable(name: str, title: str, label: str, matchers: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(name)
        .label(title)
        .datasource(DATASOURCE)
        .query(f"label_values(lagwatch_up{matchers}, {label})")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .all_value(".+")
        .current(model.VariableOption(text="All", value="$__all"))
    )


def assemble(name: str, title: str, description: str, sections: Sections) -> dashboard.Dashboard:
    board = (
        dashboard.Dashboard(f"lagwatch / {title}")
        .uid(f"lagwatch-{name}")
        .description(description)
        .tags([TAG, "kafka"])
        .readonly()
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .time("now-1h", "now")
        .refresh("30s")
        .annotations([])
        .link(
            dashboard.DashboardLink("lagwatch")
            .type(model.DashboardLinkType.DASHBOARDS)
            .tags([TAG])
            .include_vars(True)
            .keep_time(True)
        )
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .with_variable(_variable("job", "Job", "job", ""))
        .with_variable(_variable("instance", "Instance", "instance", '{job=~"$job"}'))
        .with_variable(_variable("cluster", "Cluster", "kafka_cluster", '{job=~"$job", instance=~"$instance"}'))
    )
    ids = count(1)
    for heading, lines in sections.items():
        board.with_row(dashboard.Row(heading).id(next(ids)))
        for line in lines:
            for panel in line:
                board.with_panel(panel.id(next(ids)).span(COLUMNS // len(line)))
    return board
