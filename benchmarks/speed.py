"""Time whole `kg-action` processes beside the floor: one core reading and parsing every file, and nothing else.

    python benchmarks/speed.py [CHECKOUT] [--growth] [--codegraph PROGRAM] [--cores 2] [--repeats 5]

CHECKOUT is cloned and never written to. On a small project, starting Python is already a large part of a floor.

A body edit removes a call in a file taken at random, and must change the graph. Spring's most widely used class is
`Assert`. Overloading its `notNull` is slower than adding a new name, since every file that calls it is resolved again.
CodeGraph is npm's `@colbymchenry/codegraph`, run with its telemetry, update check and daemon off. Where a git filter
other than LFS can restore files, the hook also looks up attributes, which takes about 0.03 s on Spring.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import tree_sitter
import tree_sitter_java
from edits import Edit, added_method, most_widely_used_class, removed_calls
from history import git_text, scratch_clone
from processes import Run, measure

from kg_action.extract.builder import Builder
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.repository import write_repository

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]
CODEGRAPH_OFFLINE = {"DO_NOT_TRACK": "1", "CODEGRAPH_NO_UPDATE_CHECK": "1", "CODEGRAPH_NO_DAEMON": "1"}
GROWTH_FILES = (2_000, 20_000)
LONG_REPEATS = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, nargs="?")
    parser.add_argument("--growth", action="store_true", help="time 2,000 and 20,000 synthetic files")
    parser.add_argument("--codegraph", metavar="PROGRAM", help="also time this `codegraph` program")
    parser.add_argument("--cores", type=int, default=2, help="the cores to use, where the system lets us choose")
    parser.add_argument("--repeats", type=int, default=5, help="runs for each median; at most 3 for the long ones")
    arguments = parser.parse_args()
    if not (arguments.checkout or arguments.growth):
        parser.error("give a checkout, --growth or both")
    if min(arguments.cores, arguments.repeats) < 1:
        parser.error("--cores and --repeats are 1 or more")
    codegraph = arguments.codegraph and shutil.which(arguments.codegraph)
    if arguments.codegraph and not codegraph:
        parser.error(f"no such program: {arguments.codegraph}")
    print(f"{use_cores(arguments.cores)} cores")
    if arguments.checkout:
        with scratch_clone(arguments.checkout, with_files=True) as clone:
            time_project(clone, arguments.repeats, codegraph and os.path.abspath(codegraph))
    if arguments.growth:
        time_growth(arguments.repeats)
    return 0


def use_cores(wanted: int) -> int | None:
    if not hasattr(os, "sched_setaffinity"):
        return os.cpu_count()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:wanted])
    return len(os.sched_getaffinity(0))


def time_project(clone: Path, repeats: int, codegraph: str | None) -> None:
    project = find_project(clone)
    paths = list(WorkTree(project).sources)
    floor = statistics.median(time_floor(clone, paths) for _ in range(min(repeats, LONG_REPEATS)))
    print(f"{len(paths):,} Java files at {git_text(clone, 'rev-parse', '--short=8', 'HEAD')}\n")
    print(f"{'':52}{'seconds':>8}{'floors':>8}{'peak MB':>9}")

    def show(label: str, run: Run) -> None:
        memory = f"{run.peak_megabytes:,.0f}" if run.peak_megabytes else ""
        print(f"{label:52}{run.seconds:8.2f}{run.seconds / floor:8.3f}{memory:>9}", flush=True)

    show("floor", Run(floor, 0, ""))
    show("cold extract", time_cold(clone, repeats))
    git(clone, "add", "--force", "graph.json")
    graph = Builder(project.cache_folder).build(WorkTree(project)).graph()
    hub = most_widely_used_class(graph)
    *body_edits, spare_edit = islice(removed_calls(graph, clone), repeats + 1)
    numbers = range(repeats)
    notes = [Edit("notes.txt", 1, f"{number} ") for number in numbers]
    comments = [edit._replace(text="/* A comment. */ ") for edit in body_edits]
    methods = [added_method(hub, f"addedMethod{number}", number) for number in numbers]
    overloads = [added_method(hub, hub.busiest_method, number) for number in numbers]
    show("check --staged, nothing relevant changed", time_checks(clone, notes, fix=False))
    show("check --staged, after a comment", time_checks(clone, comments, fix=False))
    show("check --staged --fix, after a body edit", time_checks(clone, body_edits, fix=True))
    show("check --staged --fix, a new method in the hub", time_checks(clone, methods, fix=True))
    show("check --staged --fix, a new overload in the hub", time_checks(clone, overloads, fix=True))
    if codegraph:
        show("CodeGraph, cold", measure([codegraph, "init", "--yes"], clone, memory=True, variables=CODEGRAPH_OFFLINE))
        spare_edit.apply(clone)
        show("CodeGraph, sync a body edit", measure([codegraph, "sync"], clone, variables=CODEGRAPH_OFFLINE))
    print(
        f"\nThe hub is {hub.type.id}, called from {hub.calling_files:,} files; the overload is of {hub.busiest_method}."
    )
    print(f"graph.json is {(clone / 'graph.json').stat().st_size / 1e6:.1f} MB.")


def time_growth(repeats: int) -> None:
    print(f"\n{'synthetic files':>15}{'floor s':>9}{'cold s':>9}{'peak MB':>9}{'check s':>9}")
    rows = []
    for count in GROWTH_FILES:
        with tempfile.TemporaryDirectory(prefix="kg-benchmark-") as scratch:
            folder = Path(scratch)
            write_repository(folder, count)
            git(folder, "init", "--quiet")
            git(folder, "add", "--all")
            floor = time_floor(folder, list(WorkTree(find_project(folder)).sources))
            cold = time_cold(folder, repeats)
            git(folder, "add", "graph.json")
            check = time_checks(folder, [Edit("notes.txt", 1, "note ")] * repeats, fix=False)
        rows.append((floor, cold.seconds, cold.peak_megabytes, check.seconds))
        print(f"{count:15,}{floor:9.2f}{cold.seconds:9.2f}{cold.peak_megabytes:9,.0f}{check.seconds:9.2f}", flush=True)
    ratios = "".join(f"{large / small:8.1f}x" for small, large in zip(*rows, strict=True))
    print(f"{GROWTH_FILES[1] / GROWTH_FILES[0]:14.1f}x{ratios}")


def time_floor(root: Path, paths: list[str]) -> float:
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))
    started = time.perf_counter()
    for path in paths:
        parser.parse((root / path).read_bytes())
    return time.perf_counter() - started


def time_cold(root: Path, repeats: int) -> Run:
    runs = []
    for _ in range(min(repeats, LONG_REPEATS)):
        shutil.rmtree(find_project(root).cache_folder, ignore_errors=True)
        (root / "graph.json").unlink(missing_ok=True)
        runs.append(measure([*KG_ACTION, "extract", "--quiet"], root, memory=True))
    return Run(statistics.median(run.seconds for run in runs), max(run.peak_megabytes for run in runs), "")


def time_checks(root: Path, edits: Iterable[Edit], *, fix: bool) -> Run:
    seconds = []
    for edit in edits:
        edit.apply(root)
        git(root, "add", "--force", edit.path)
        run = measure([*KG_ACTION, "check", "--staged", *(["--fix"] if fix else [])], root)
        if fix and "wrote graph.json" not in run.output:
            sys.exit(f"the edit to {edit.path}:{edit.line} left the graph alone, so its time would flatter us")
        git(root, "add", "--force", "graph.json")
        seconds.append(run.seconds)
    return Run(statistics.median(seconds), 0, "")


if __name__ == "__main__":
    sys.exit(main())
