"""The kinds of panel that the dashboards are made of."""

from grafana_foundation_sdk.builders import common, prometheus, stat, statetimeline, table, timeseries
from grafana_foundation_sdk.builders.dashboard import FieldColor, ThresholdsConfig
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

DATASOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")

Panel = stat.Panel | statetimeline.Panel | table.Panel | timeseries.Panel


def _query(expr: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(DATASOURCE).ref_id("A").expr(expr)


def _describe(panel: Panel, title: str, description: str, query: prometheus.Dataquery, height: int) -> Panel:
    return panel.title(title).description(description).datasource(DATASOURCE).with_target(query).height(height)


def _steps(*steps: tuple[float | None, str]) -> ThresholdsConfig:
    thresholds = [model.Threshold(value, color) for value, color in steps]
    return ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(thresholds)


def fault_count(title: str, description: str, expr: str, color: str) -> Panel:
    """Green at 0 and `color` above. The base step is grey because Grafana also uses it for no data."""
    panel = (
        stat.Panel()
        .unit("short")
        .no_value("Unknown")
        .thresholds(_steps((None, "gray"), (0, "green"), (1, color)))
        .color_mode(options.BigValueColorMode.BACKGROUND)
        .graph_mode(options.BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
    )
    return _describe(panel, title, description, _query(expr).instant(), height=4)


def chart(title: str, description: str, expr: str, legend: str, unit: str = "short") -> Panel:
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
    return _describe(panel, title, description, _query(expr).range().legend_format(legend), height=9)


def timeline(title: str, description: str, expr: str, legend: str, states: dict[int, tuple[str, str]]) -> Panel:
    """`states` gives each value its text and colour."""
    names = {str(value): model.ValueMappingResult(text, color) for value, (text, color) in states.items()}
    panel = (
        statetimeline.Panel()
        .mappings([model.ValueMap(names)])
        .color_scheme(FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("gray"))
        .span_nulls(False)
    )
    return _describe(panel, title, description, _query(expr).range().legend_format(legend), height=7)


def label_table(title: str, description: str, expr: str, columns: dict[str, str]) -> Panel:
    """A row for each series that exists now. `columns` gives each label its heading, in order."""
    layout = {
        "excludeByName": {"Time": True, "Value": True},
        "indexByName": {label: index for index, label in enumerate(columns)},
        "renameByName": columns,
    }
    panel = (
        table.Panel()
        .no_value("None reported")
        .with_transformation(model.DataTransformerConfig(id_val="organize", options=layout))
    )
    return _describe(panel, title, description, _query(expr).instant().format(PromQueryFormat.TABLE), height=7)
