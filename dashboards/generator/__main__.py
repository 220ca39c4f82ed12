"""Writes dashboards/NAME.json or, with --check, verifies it."""

import argparse
import json
import sys
from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from . import brokers, group, overview, retention
from .house_rules import Json, violations

DASHBOARDS = {"overview": overview.build, "group": group.build, "retention": retention.build, "brokers": brokers.build}
FOLDER = Path(__file__).resolve().parent.parent


def _in_plain_view(part: Json) -> Json:
    """The SDK puts every link and annotation switch into a menu, and has no way to say otherwise."""
    return {key: value for key, value in part.items() if (key, value) != ("placement", "inControlsMenu")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check = parser.parse_args().check

    problems = [f"{path.name}: has no generator" for path in FOLDER.glob("*.json") if path.stem not in DASHBOARDS]
    for name, build in DASHBOARDS.items():
        path = FOLDER / f"{name}.json"
        board = json.loads(JSONEncoder().encode(build().build()), object_hook=_in_plain_view)
        text = json.dumps(board, sort_keys=True, indent=2) + "\n"
        if faults := list(violations(board)):
            problems += [f"{path.name}: {fault}" for fault in faults]
        elif not check:
            path.write_text(text, encoding="utf-8")
            print(f"Wrote dashboards/{path.name}")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            problems.append(f"{path.name}: is stale; run scripts/dashboards to refresh it")
    for problem in problems:
        print(f"dashboards/{problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
