"""Checks on dashboard JSON that the SDK's types cannot make."""

import json
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from .layout import COLUMNS, VARIABLES

Json = dict[str, Any]

DATASOURCE = {"type": "prometheus", "uid": "${datasource}"}
DURATIONS = {"__interval", "__range", "__rate_interval"}
GRAFANA_VARIABLES = {"__all", "__data", "__url_time_range", *DURATIONS}
UNITS = {"Bps", "bytes", "cps", "dateTimeFromNow", "none", "percentunit", "s", "short", "string"}


def violations(board: Json) -> Iterator[str]:
    yield from _settings(board)
    yield from _variables(board)
    yield from _grid(board["panels"])
    for panel in board["panels"]:
        if panel["type"] != "row":
            yield from (f"panel {panel.get('title')!r} {fault}" for fault in _panel(panel))
    for mark in board["annotations"]["list"]:
        yield from (f"annotation {mark['name']!r} {fault}" for fault in _annotation(mark))


def _settings(board: Json) -> Iterator[str]:
    for key in ("uid", "title", "tags", "schemaVersion", "time", "refresh", "links"):
        if not board.get(key):
            yield f"{key} is missing"
    for key in ("id", "__inputs"):
        if key in board:
            yield f"{key} breaks provisioning from a file"
    if board.get("editable") is not False or board.get("graphTooltip") != 1:
        yield "editable must be false and graphTooltip 1"


def _variables(board: Json) -> Iterator[str]:
    defined = set(GRAFANA_VARIABLES)
    for variable in board["templating"]["list"]:
        yield from _undefined(variable, defined)
        defined.add(variable["name"])
        wanted = {"datasource": DATASOURCE, "refresh": 2, "multi": True, "includeAll": True, "allValue": ".+"}
        if variable["type"] == "query" and any(variable.get(key) != value for key, value in wanted.items()):
            yield f"variable {variable['name']} must have {wanted}"
    yield from _undefined(board, defined)


def _undefined(part: Json, defined: set[str]) -> Iterator[str]:
    for name in sorted(set(re.findall(r"\$\{?([A-Za-z_]\w*)", json.dumps(part))) - defined):
        yield f"variable ${name} is used but not defined"


def _grid(panels: list[Json]) -> Iterator[str]:
    for panel in panels:
        if panel["gridPos"]["x"] + panel["gridPos"]["w"] > COLUMNS:
            yield f"panel {panel['title']!r} is off the grid"
    for first, second in combinations(panels, 2):
        pair = f"panels {first['title']!r} and {second['title']!r}"
        if first.get("id") == second.get("id"):
            yield f"{pair} share an id"
        a, b = first["gridPos"], second["gridPos"]
        if all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "w"), ("y", "h"))):
            yield f"{pair} overlap"


def _panel(panel: Json) -> Iterator[str]:
    for key in ("id", "title", "description", "targets"):
        if not panel.get(key):
            yield f"has no {key}"
    targets = panel.get("targets", [])
    defaults = panel.get("fieldConfig", {}).get("defaults", {})
    if any(part.get("datasource") != DATASOURCE for part in (panel, *targets)):
        yield "does not use the data source variable"
    if len({target["refId"] for target in targets}) < len(targets):
        yield "repeats a refId"
    overrides = panel.get("fieldConfig", {}).get("overrides", [])
    units = {item["value"] for override in overrides for item in override["properties"] if item["id"] == "unit"}
    if not {defaults.get("unit", "short"), *units} <= UNITS:
        yield f"has a unit outside {sorted(UNITS)}"
    if defaults.get("custom", {}).get("spanNulls"):
        yield "hides gaps"
    if panel["type"] == "stat" and (not defaults.get("noValue") or _base_color(defaults) == "green"):
        yield "shows missing data as healthy"
    for target in targets:
        if panel["type"] in ("stat", "table") and not target.get("instant"):
            yield "needs an instant query, or it shows old values as current"
        if panel["type"] == "table" and target.get("format") != "table":
            yield "needs the table format"
        yield from _query(target["expr"])


def _annotation(mark: Json) -> Iterator[str]:
    if mark.get("datasource") != DATASOURCE:
        yield "does not use the data source variable"
    yield from _query(mark["expr"])


def _base_color(defaults: Json) -> str:
    return str(defaults["thresholds"]["steps"][0]["color"]) if "thresholds" in defaults else "green"


def _query(expr: str) -> Iterator[str]:
    unmatched = re.sub(rf'=~"\$({"|".join(VARIABLES)})\|?"', "", expr)
    for name in sorted(set(re.findall(r"\$(\{?\w+)", unmatched)) - DURATIONS):
        yield f"uses ${name}, which is neither a duration nor a choice matched with =~"
    if re.search(r"\b(rate|increase)\([^\[]*\[(?!\$__rate_interval\])", expr):
        yield "takes a rate without $__rate_interval"
    if re.search(r"\b(sum|count)( by \([^)]*\))? ?\((\w+\()?lagwatch_", expr):
        yield "adds up replicas"
    if re.search(r"histogram_quantile\([^,]*, (?!rate\(lagwatch_)", expr):
        yield "merges the replicas' buckets before taking the quantile"
