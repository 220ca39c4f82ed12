"""The kinds of panel that the dashboards are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from grafana_foundation_sdk.builders import common, prometheus, stat, statetimeline, table, timeseries
from grafana_foundation_sdk.builders.dashboard import FieldColor, ThresholdsConfig
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

DATASOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")
HEIGHT = 8
HEADINGS = {"kafka_cluster": "Cluster", "consumergroup": "Group", "dir": "Directory", "client_id": "Client"}

Panel = stat.Panel | statetimeline.Panel | table.Panel | timeseries.Panel

# Gives each value its text and colour.
States = Mapping[int, tuple[str, str]]


@dataclass(frozen=True)
class Column:
    """A figure in a table. Without a heading, the query only adds its labels."""

    heading: str | None
    expr: str
    unit: str = "short"
    states: States | None = None
    blank: str = "Unknown"


def heading(label: str) -> str:
    return HEADINGS.get(label, label.replace("_", " ").capitalize())


def _query(expr: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(DATASOURCE).expr(expr)


def _describe(
    panel: Panel, title: str, description: str, queries: Sequence[prometheus.Dataquery], height: int = HEIGHT
) -> Panel:
    for ref_id, query in zip(ascii_uppercase, queries, strict=False):
        panel.with_target(query.ref_id(ref_id))
    return panel.title(title).description(description).datasource(DATASOURCE).height(height)


def _mappings(states: States) -> list[model.ValueMapping]:
    return [model.ValueMap({str(value): model.ValueMappingResult(*look) for value, look in states.items()})]


def figure(
    title: str, description: str, expr: str, unit: str, colors: Mapping[float, str], states: States | None = None
) -> Panel:
    """`colors` gives the colour from each value up. The base step is grey because Grafana also uses it for no data."""
    steps = [model.Threshold(None, "gray"), *(model.Threshold(value, color) for value, color in colors.items())]
    panel = (
        stat.Panel()
        .unit(unit)
        .no_value("Unknown")
        .thresholds(ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(steps))
        .color_mode(options.BigValueColorMode.BACKGROUND)
        .graph_mode(options.BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
    )
    if states:
        panel.mappings(_mappings(states))
    return _describe(panel, title, description, [_query(expr).instant()], height=4)


def fault_count(title: str, description: str, expr: str, color: str) -> Panel:
    """Green at 0 and `color` above."""
    return figure(title, description, expr, "short", {0: "green", 1: color})


def chart(title: str, description: str, lines: Mapping[str, str], unit: str = "short", blank: str = "") -> Panel:
    """`lines` gives each legend its query. `blank` is shown when there is nothing to draw."""
    panel = (
        timeseries.Panel()
        .unit(unit)
        .axis_soft_min(0)
        .span_nulls(False)
        .legend(
            common.VizLegendOptions()
            .show_legend(True)
            .display_mode(options.LegendDisplayMode.TABLE)
            .placement(options.LegendPlacement.BOTTOM)
            .calcs(["last", "max"])
        )
        .tooltip(common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI).sort(options.SortOrder.DESCENDING))
    )
    if blank:
        panel.no_value(blank)
    queries = [_query(expr).range().legend_format(legend) for legend, expr in lines.items()]
    return _describe(panel, title, description, queries)


def timeline(title: str, description: str, lines: Mapping[str, str], states: States) -> Panel:
    """`lines` gives each legend its query."""
    panel = (
        statetimeline.Panel()
        .mappings(_mappings(states))
        .color_scheme(FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("gray"))
        .span_nulls(False)
    )
    queries = [_query(expr).range().legend_format(legend) for legend, expr in lines.items()]
    return _describe(panel, title, description, queries)


def listing(
    title: str,
    description: str,
    labels: str,
    columns: Sequence[Column],
    *,
    links: Mapping[str, Sequence[model.DashboardLink]] | None = None,
    ascending: bool = False,
) -> Panel:
    """A row for each set of `labels` that exists now, sorted by the first column. `links` is by label."""
    names = {label: heading(label) for label in labels.split(", ")}
    hidden = {"Time": True}
    panel = table.Panel().no_value("None reported").filterable(True)
    for label, name in names.items():
        # As a number, broker 1001 would be shown, and linked to, as 1 K.
        _override(panel, name, unit="string", noValue="-", links=(links or {}).get(label))
    for ref_id, column in zip(ascii_uppercase, columns, strict=False):
        field = f"Value #{ref_id}" if len(columns) > 1 else "Value"
        if column.heading is None:
            hidden[field] = True
            continue
        names[field] = column.heading
        _override(panel, column.heading, unit=column.unit, noValue=column.blank)
        if column.states:
            # The fixed colour is for values that have no state, which would otherwise be green.
            look = {"color": {"mode": "fixed", "fixedColor": "text"}, "custom.cellOptions": {"type": "color-text"}}
            _override(panel, column.heading, mappings=_mappings(column.states), **look)
    if first := columns[0].heading:
        panel.sort_by([common.TableSortByFieldState().display_name(first).desc(not ascending)])
    if len(columns) > 1:
        panel.with_transformation(model.DataTransformerConfig(id_val="merge", options={}))
    order = {field: index for index, field in enumerate(names)}
    layout = {"excludeByName": hidden, "indexByName": order, "renameByName": names}
    panel.with_transformation(model.DataTransformerConfig(id_val="organize", options=layout))
    queries = [_query(column.expr).instant().format(PromQueryFormat.TABLE) for column in columns]
    return _describe(panel, title, description, queries)


def _override(panel: table.Panel, name: str, **properties: object) -> None:
    panel.override_by_name(name, [model.DynamicConfigValue(key, value) for key, value in properties.items() if value])
