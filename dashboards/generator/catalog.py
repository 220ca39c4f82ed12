"""lagwatch's conditions and collectors. catalog.json is the output of `lagwatch conditions --json`."""

import json
from enum import IntEnum
from pathlib import Path

_CATALOG = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))


class Severity(IntEnum):
    NOTE = 1
    WARNING = 2
    CRITICAL = 3


def named(severity: Severity) -> str:
    """A regular expression for the conditions of this severity, of groups and of clusters."""
    return "|".join(row["name"] for row in _CATALOG["conditions"] if Severity[row["severity"].upper()] is severity)


def collectors_behind(*verdicts: str) -> tuple[str, ...]:
    return tuple(row["name"] for row in _CATALOG["collectors"] if row["basis_of"] in verdicts)
