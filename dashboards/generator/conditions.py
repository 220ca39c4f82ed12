"""The severity of each condition, read from where lagwatch declares it so that the two cannot drift apart."""

import re
from enum import IntEnum
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src/model/condition.rs"


class Severity(IntEnum):
    NOTE = 1
    WARNING = 2
    CRITICAL = 3


def named(severity: Severity) -> str:
    """A regular expression for the conditions of this severity, of groups and of clusters."""
    names = re.findall(rf'= "(\w+)", {severity.name.title()};', SOURCE.read_text(encoding="utf-8"))
    if not names:
        raise ValueError(f"found no condition of severity {severity.name.title()} in {SOURCE}")
    return "|".join(names)
