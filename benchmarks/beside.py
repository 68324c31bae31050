"""Time kg-action beside another installation of it, turn and turn about, so that the machine's drift cancels out.

    python benchmarks/beside.py CHECKOUT OTHER_PROGRAM [--program PROGRAM] [--repeats 30] [--cold-repeats 3]

Each program gets its own clone of CHECKOUT, which is never written to. Install both in the same way: an editable
install starts more slowly.
"""

import argparse
import shutil
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from edits import Edit, added_method, most_widely_used_class, removed_calls
from history import scratch_clone
from processes import Run, measure

from kg_action.extract.builder import Builder
from kg_action.graph.model import CALLS
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

# A trial gets a program, its clone and the number of the turn.
Trial = Callable[[str, Path, int], Run]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("other", type=Path, metavar="OTHER_PROGRAM")
    parser.add_argument("--program", type=Path, default=Path(sys.executable).with_name("kg-action"))
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--cold-repeats", type=int, default=3)
    arguments = parser.parse_args()
    repeats = arguments.repeats
    with (
        scratch_clone(arguments.checkout, with_files=True) as other,
        scratch_clone(arguments.checkout, with_files=True) as this,
    ):
        sides = [(str(arguments.other.absolute()), other), (str(arguments.program.absolute()), this)]
        graph = Builder(None).build(WorkTree(find_project(this))).graph()
        hub, body_edits = most_widely_used_class(graph), list(islice(removed_calls(graph, this), repeats))
        comments = [edit._replace(text="/* A comment. */ ") for edit in body_edits]
        additions = [added_method(hub, "added", number) for number in range(repeats)]
        # The questions are spread evenly by rank, from the most called member to the least.
        callers = Counter(edge.target for edge in graph.edges() if edge.relation == CALLS)
        symbols = [symbol for symbol, _ in callers.most_common()][:: max(1, len(callers) // repeats)][:repeats]
        notes = [Edit("notes.txt", 1, "note ")] * repeats
        print(f"{'':46}{'other s':>9}{'this s':>9}{'ratio':>7}{'other MB':>10}{'this MB':>9}")
        compare("callers, cold", cold(["callers", symbols[0]]), sides, arguments.cold_repeats)
        compare("cold extract", cold(["extract", "--quiet"]), sides, arguments.cold_repeats)
        for _, clone in sides:
            # Until its index is refreshed, git rereads the files of a clone's last second, and their number is chance.
            git(clone, "status")
        compare("callers, warm", asking(symbols), sides, len(symbols))
        compare("callers, warm, of the most called member", asking(symbols[:1] * 5), sides, 5)
        compare("hook check, nothing relevant changed", after(notes, ["hook", "check"]), sides, repeats)
        compare("hook check, after a comment", after(comments, ["hook", "check"]), sides, len(comments))
        fix = ["check", "--staged", "--fix"]
        compare("check --staged --fix, after a body edit", after(body_edits, fix), sides, len(body_edits))
        compare("the same, after adding to the most used class", after(additions, fix), sides, repeats)
    return 0


def cold(command: list[str]) -> Trial:
    def trial(program: str, clone: Path, _: int) -> Run:
        shutil.rmtree(find_project(clone).cache_folder, ignore_errors=True)
        return measure([program, *command], clone, memory=True)

    return trial


def asking(symbols: list[str]) -> Trial:
    return lambda program, clone, turn: measure([program, "callers", symbols[turn]], clone)


def after(edits: list[Edit], command: list[str]) -> Trial:
    def trial(program: str, clone: Path, turn: int) -> Run:
        edits[turn].apply(clone)
        git(clone, "add", "--force", edits[turn].path, "graph.json")
        return measure([program, *command], clone)

    return trial


def compare(label: str, trial: Trial, sides: list[tuple[str, Path]], turns: int) -> None:
    runs: dict[Path, list[Run]] = {clone: [] for _, clone in sides}
    for turn in range(turns):
        for program, clone in sides if turn % 2 else reversed(sides):
            runs[clone].append(trial(program, clone, turn))
    other, this = (statistics.median(run.seconds for run in each) for each in runs.values())
    peaks = [max(run.peak_megabytes for run in each) for each in runs.values()]
    memory = f"{peaks[0]:10.0f}{peaks[1]:9.0f}" if any(peaks) else ""
    print(f"{label:46}{other:9.3f}{this:9.3f}{this / other:7.2f}{memory}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
