"""Time the hook beside another installation of kg-action, turn and turn about, so that the machine's drift cancels out.

    python benchmarks/hook_beside.py CHECKOUT OTHER_PROGRAM [--program PROGRAM] [--repeats 30]

CHECKOUT is cloned and never written to. Both programs must write the same graph. Install both in the same way: an
editable install starts more slowly.
"""

import argparse
import shutil
import statistics
import sys
from itertools import islice
from pathlib import Path

from edits import Edit, removed_calls
from history import scratch_clone
from processes import measure

from kg_action.indexer.builder import Builder
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("other", type=Path, metavar="OTHER_PROGRAM")
    parser.add_argument("--program", type=Path, default=Path(sys.executable).with_name("kg-action"))
    parser.add_argument("--repeats", type=int, default=30)
    arguments = parser.parse_args()
    programs = [str(program.absolute()) for program in (arguments.other, arguments.program)]
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        for program in programs:
            measure([program, "extract", "--quiet"], clone)
        git(clone, "add", "--force", "graph.json")
        graph = Builder(None).build(WorkTree(find_project(clone))).graph()
        body_edits = list(islice(removed_calls(graph, clone), arguments.repeats))
        cases = {
            "hook check, nothing relevant changed": [Edit("notes.txt", 1, "note ")] * len(body_edits),
            "hook check, after a comment": [edit._replace(text="/* A comment. */ ") for edit in body_edits],
            "check --staged --fix, after a body edit": body_edits,
        }
        print(f"{'':42}{'other s':>9}{'this s':>9}{'ratio':>7}")
        for label, edits in cases.items():
            other, this = time_both(programs, label.partition(",")[0].split(), edits, clone)
            print(f"{label:42}{other:9.3f}{this:9.3f}{this / other:7.2f}", flush=True)
    return 0


def time_both(programs: list[str], command: list[str], edits: list[Edit], clone: Path) -> list[float]:
    seconds: dict[str, list[float]] = {program: [] for program in programs}
    graph, saved = clone / "graph.json", clone / ".git" / "graph-before"
    for turn, edit in enumerate(edits):
        edit.apply(clone)
        git(clone, "add", "--force", edit.path)
        shutil.copy(graph, saved)
        for program in programs if turn % 2 else reversed(programs):
            if "--fix" in command:
                shutil.copy(saved, graph)  # Or the second program would find its work done.
            seconds[program].append(measure([program, *command], clone).seconds)
        git(clone, "add", "--force", "graph.json")
    return [statistics.median(seconds[program]) for program in programs]


if __name__ == "__main__":
    sys.exit(main())
