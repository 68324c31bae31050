"""Score the selection of tests against a record of what each test class really ran, over all executed methods.

    python benchmarks/selected_tests.py RUNS CHECKOUT [--misses]

RUNS is the output of tests/analysis/RunOracle.java, plain or gzipped. A method is asked about by its file and line.
"""

import argparse
import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from kg_action.analysis.changes import parts_of
from kg_action.analysis.selection.plan import as_classes
from kg_action.analysis.selection.selection import selection_for
from kg_action.analysis.view import View
from kg_action.answers.lookup.symbols import look_up
from kg_action.answers.workspace import Workspace
from kg_action.cli.common import make_builder
from kg_action.garbage import without_garbage_collection

# The first line of one of these may be its class's, which names no one method.
IMPLICIT = ("<init>", "values", "valueOf")


class Runs(NamedTuple):
    suite: set[str]
    classes_by_place: dict[str, set[str]]


def read_runs(path: Path) -> Runs:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    places = {row[1]: f"{row[2]}:{row[3]}" for row in rows if row[0] == "method" and row[4] not in IMPLICIT}
    ran = defaultdict(set)
    for row in rows:
        if row[0] == "ran" and row[2] in places:
            ran[places[row[2]]].add(row[1])
    return Runs({row[1] for row in rows if row[0] == "test"}, dict(ran))


def selected_for(view: View, place: str) -> set[str]:
    selection = selection_for(view, [part for node in look_up(view, place) for part in parts_of(view.store, node)])
    return {name.partition("$")[0] for name in as_classes(selection.plan()).split()}


def score(runs: Runs, selected: dict[str, set[str]]) -> dict[str, float]:
    pairs = [(ran, selected[place] & runs.suite) for place, ran in runs.classes_by_place.items()]
    return {
        "methods": len(pairs),
        "test classes": len(runs.suite),
        "every test named": sum(ran <= named for ran, named in pairs) / len(pairs),
        "pairs named": sum(len(ran & named) for ran, named in pairs) / sum(len(ran) for ran, _ in pairs),
        "falsely denied": sum(not named for _, named in pairs),
        "share of the suite named": sum(len(named) for _, named in pairs) / len(pairs) / len(runs.suite),
        "share that ran": sum(len(ran) for ran, _ in pairs) / len(pairs) / len(runs.suite),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path)
    parser.add_argument("checkout")
    parser.add_argument("--misses", action="store_true", help="list each method with the tests that were not named")
    arguments = parser.parse_args()
    runs = read_runs(arguments.runs)
    workspace = Workspace(arguments.checkout, None, make_builder)
    view = workspace.load(workspace.find_project())
    with without_garbage_collection():
        selected = {place: selected_for(view, place) for place in runs.classes_by_place}
    for place, ran in runs.classes_by_place.items() if arguments.misses else ():
        if missed := sorted(ran - selected[place]):
            print(place, *missed)
    print(json.dumps(score(runs, selected), indent=1))


if __name__ == "__main__":
    main()
