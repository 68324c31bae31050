"""Compare the graph in one file with the graph in parts: its size, the hook, and a fresh clone's first answer.

    python benchmarks/committed_graph.py (CHECKOUT | --synth FILES) [--repeats 15] [--launches 3]

The two forms take turns, each in a clone of its own. An answer is timed from the server's launch, through a real
client, with no cache. Memory is the peak of all processes together.
"""

import argparse
import asyncio
import contextlib
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import psutil
from edits import Edit, removed_calls
from history import scratch_clone
from processes import measure, watching
from server_latency import connect

from kg_action.analysis.view import View
from kg_action.bench.questions import most_called
from kg_action.errors import OK, STALE
from kg_action.extract.builder import Builder
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.store.graph_records import store_of_graph
from kg_action.synth.repository import write_repository

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]
Figures = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("checkout", type=Path, nargs="?")
    subject.add_argument("--synth", type=int, metavar="FILES")
    parser.add_argument("--repeats", type=int, default=15, help="runs of the hook for each median")
    parser.add_argument("--launches", type=int, default=3, help="launches of the server for each median")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        checkout = arguments.checkout or synthetic(
            Path(stack.enter_context(tempfile.TemporaryDirectory())), arguments.synth
        )
        clones = [stack.enter_context(scratch_clone(checkout, with_files=True)) for _ in range(2)]
        (clones[1] / ".kg-action.toml").write_text("split = true\n")
        print(f"{'':44}{'one file':>10}{'in parts':>10}{'ratio':>10}")
        show(clones, 1, lambda clone, _: extract_and_commit(clone))
        symbol, edits = choose_work(clones[0], 2 * arguments.repeats)
        show(clones, arguments.launches, lambda clone, _: asyncio.run(first_answers(clone, symbol)))
        comments = [edit._replace(text="/* A comment. */ ") for edit in edits[::2]]
        show_hook(clones, "no Java changed", "check", [Edit("notes.txt", 1, "note ")] * arguments.repeats)
        show_hook(clones, "after a comment", "check", comments)
        show_hook(clones, "after a body edit", "stage", edits[::2])
        show_hook(clones, "blocking a body edit", "check", edits[1::2], expect=STALE)


def synthetic(folder: Path, files: int) -> Path:
    write_repository(folder, files)
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "commit", "-qm", "Start")
    return folder


def choose_work(clone: Path, repeats: int) -> tuple[str, list[Edit]]:
    project = find_project(clone)
    graph = Builder(project.cache_folder).build(WorkTree(project)).graph()
    return most_called(View(store_of_graph(graph)), 1)[0].symbol, list(islice(removed_calls(graph, clone), repeats))


def show(clones: list[Path], turns: int, trial: Callable[[Path, int], Figures]) -> None:
    runs: dict[Path, list[Figures]] = {clone: [] for clone in clones}
    for turn in range(turns):
        for clone in reversed(clones) if turn % 2 else clones:
            runs[clone].append(trial(clone, turn))
    for label in runs[clones[0]][0]:
        single, split = (statistics.median(run[label] for run in each) for each in runs.values())
        print(f"{label:44}{single:10.3f}{split:10.3f}{split / single:10.2f}", flush=True)


def extract_and_commit(clone: Path) -> Figures:
    run = measure([*KG_ACTION, "extract", "--quiet"], clone, memory=True)
    git(clone, "add", "--all")
    git(clone, "commit", "--quiet", "--no-verify", "--message", "Add the graph")
    largest = max(path.stat().st_size for path in (clone / "graph.json", *clone.glob("graph.parts/*")))
    return {"cold extract, s": run.seconds, "its memory, MB": run.peak_megabytes, "largest file, MB": largest / 1e6}


async def first_answers(clone: Path, symbol: str) -> Figures:
    shutil.rmtree(find_project(clone).cache_folder)
    launched, figures = time.perf_counter(), {}
    async with connect(KG_ACTION, clone) as client:
        await client.list_tools()
        with watching(psutil.Process().children()[-1]) as totals:
            for label, tool in (("first graph_callers answer, s", "graph_callers"), ("index ready, s", "explore")):
                result = await client.call_tool(tool, {"symbol": symbol})
                while result.is_error and "no answer yet" in result.content[0].text:
                    result = await client.call_tool(tool, {"symbol": symbol})
                figures[label] = time.perf_counter() - launched
                if result.is_error:
                    sys.exit(result.content[0].text)
    return figures | {"the server's memory, MB": max(totals) / 1e6}


def show_hook(clones: list[Path], occasion: str, hook: str, edits: list[Edit], *, expect: int = OK) -> None:
    def trial(clone: Path, turn: int) -> Figures:
        edits[turn].apply(clone)
        git(clone, "add", edits[turn].path)
        return {f"hook {hook}, {occasion}, s": measure([*KG_ACTION, "hook", hook], clone, expect=expect).seconds}

    show(clones, len(edits), trial)


if __name__ == "__main__":
    main()
