"""Time kg-action beside another installation of it, turn and turn about, so that the machine's drift cancels out.

    python benchmarks/beside.py CHECKOUT OTHER_PROGRAM [--only GROUP ...] [--repeats 30] [--slow-repeats 3]

Each program gets its own clone of CHECKOUT, which is never written to. Install both in the same way: an editable
install starts more slowly.
"""

import argparse
import asyncio
import contextlib
import shutil
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import psutil
from edits import Edit, added_method, most_widely_used_class, removed_calls
from history import java_commits, scratch_clone
from processes import measure
from pull_request import FakeGitHub, Stage
from server_latency import choose_symbols, connect, time_call

from kg_action.extract.builder import Builder
from kg_action.graph.model import CALLS
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

GROUPS = ("cold", "commands", "server", "hook", "pull-request")


class Side(NamedTuple):
    program: str
    clone: Path

    def run(self, *command: str) -> float:
        return measure([self.program, *command], self.clone).seconds

    def run_cold(self, *command: str) -> float:
        shutil.rmtree(find_project(self.clone).cache_folder, ignore_errors=True)
        return self.run(*command)

    def run_after(self, edit: Edit, *command: str) -> float:
        edit.apply(self.clone)
        git(self.clone, "add", "--force", edit.path, "graph.json")
        return self.run(*command)

    def cache_megabytes(self) -> float:
        return sum(file.stat().st_size for file in find_project(self.clone).cache_folder.iterdir()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("other", type=Path, metavar="OTHER_PROGRAM")
    parser.add_argument("--program", type=Path, default=Path(sys.executable).with_name("kg-action"))
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--repeats", type=int, default=30, help="turns for what takes about a second")
    parser.add_argument("--slow-repeats", type=int, default=3, help="turns for all else")
    arguments = parser.parse_args()
    with (
        scratch_clone(arguments.checkout, with_files=True) as other,
        scratch_clone(arguments.checkout, with_files=True) as this,
    ):
        sides = [Side(str(arguments.other.absolute()), other), Side(str(arguments.program.absolute()), this)]
        trials = Trials(sides, arguments.repeats, arguments.slow_repeats)
        print(f"{'Times are in seconds, and are medians.':58}{'other':>9}{'this':>9}{'ratio':>7}")
        for group in (each for each in GROUPS if each in arguments.only):
            getattr(trials, group.replace("-", "_"))()


class Trials:
    def __init__(self, sides: list[Side], repeats: int, slow_repeats: int) -> None:
        self._sides, self._repeats, self._slow_repeats = sides, repeats, slow_repeats
        clone = sides[1].clone
        project = find_project(clone)
        graph = Builder(project.cache_folder).build(WorkTree(project)).graph()
        self._hub = most_widely_used_class(graph)
        # No edit is made twice, so none is answered from a cache.
        self._body_edits = iter(list(islice(removed_calls(graph, clone), 2 * repeats + 9 * slow_repeats)))
        # These are spread evenly by rank, from the most called member to the least.
        callers = Counter(edge.target for edge in graph.edges() if edge.relation == CALLS)
        self._by_rank = [symbol for symbol, _ in callers.most_common()][:: max(1, len(callers) // repeats)][:repeats]
        self._symbols = choose_symbols(clone)[0]
        for side in sides:
            side.run("extract", "--quiet")
            # Until its index is refreshed, git rereads the files of a clone's last second, and their number is chance.
            git(side.clone, "status")

    def cold(self) -> None:
        for command in (("extract", "--quiet"), ("callers", self._by_rank[0]), ("impact", self._symbols[0])):
            self._compare(f"{command[0]}, with no cache", Side.run_cold, [command] * self._slow_repeats)

    def commands(self) -> None:
        symbols = self._symbols[:: max(1, len(self._symbols) // (3 * self._slow_repeats))]
        for side in self._sides:
            side.run("impact", symbols[0])
        self._compare("callers", Side.run, [("callers", each) for each in self._by_rank])
        for command in ("impact", "tests"):
            self._compare(command, Side.run, [(command, each) for each in symbols])
        turns = [
            (edit, "impact", each)
            for each, edit in zip(symbols[: 3 * self._slow_repeats], self._body_edits, strict=False)
        ]
        self._compare("impact, after a body edit", Side.run_after, turns)
        show("the cache, in MB", *([side.cache_megabytes()] for side in self._sides))

    def server(self) -> None:
        for side in self._sides:
            side.run("impact", self._symbols[0])
        asyncio.run(self._ask_servers())

    def hook(self) -> None:
        check, fix, repeats = ("hook", "check"), ("check", "--staged", "--fix"), self._repeats
        for side in self._sides:
            side.run("extract", "--quiet")
            git(side.clone, "add", "--all")
        comments = [edit._replace(text="/* A comment. */ ") for edit in islice(self._body_edits, repeats)]
        additions = [added_method(self._hub, "added", number) for number in range(repeats)]
        for label, edits, command in (
            ("the hook, when no Java changed", [Edit("notes.txt", 1, "note ")] * repeats, check),
            ("the hook, after a comment", comments, check),
            ("check --staged --fix, after a body edit", islice(self._body_edits, repeats), fix),
            ("the same, after adding to the most used class", additions, fix),
        ):
            self._compare(label, Side.run_after, [(edit, *command) for edit in edits])

    def pull_request(self) -> None:
        with contextlib.ExitStack() as stack:
            stages = {}
            for side in self._sides:
                git(side.clone, "reset", "--quiet", "--hard")
                github = stack.enter_context(contextlib.closing(FakeGitHub(side.clone)))
                stages[side] = Stage([side.program], side.clone, github, java_commits(side.clone, 3))

            def run(side: Side, cached: bool) -> float:
                return stages[side].time_pull_request(stages[side].fresh, cached=cached)

            self._compare("a pull request of three commits, with the base's cache", run, [(True,)] * self._slow_repeats)
            self._compare("the same, with no cache", run, [(False,)] * self._slow_repeats)

    async def _ask_servers(self) -> None:
        other, this = self._sides
        async with connect([other.program], other.clone) as first, connect([this.program], this.clone) as second:
            clients = {other: first, this: second}

            async def ask(tool: str, turns: Iterable[tuple[str, Edit | None]]) -> Iterable[list[float]]:
                times: dict[Side, list[float]] = {side: [] for side in self._sides}
                for side, (symbol, edit) in self._in_turns(turns):
                    if edit:
                        edit.apply(side.clone)
                    times[side].append(await time_call(clients[side], tool, symbol))
                return times.values()

            await ask("graph_callers", [(self._symbols[0], None)])
            tools = [each.name for each in (await first.list_tools()).tools if each.name != "graph_path"]
            by_tool = {tool: {side: list[float]() for side in self._sides} for tool in tools}
            for side, (symbol, tool) in self._in_turns(product(self._symbols, tools)):
                by_tool[tool][side].append(await time_call(clients[side], tool, symbol))
            for tool, times in by_tool.items():
                show(f"the server's {tool}", *times.values())
                show("the same, slowest", *times.values(), summary=max)
            for tool in ("graph_callers", "graph_impact"):
                turns = zip(self._symbols[: 3 * self._slow_repeats], self._body_edits, strict=False)
                show(f"the server's {tool}, after a body edit", *await ask(tool, turns))
            resident = {Path(each.cwd()): each.memory_info().rss / 1e6 for each in psutil.Process().children()}
            show("the server's memory after all that, in MB", *([resident[side.clone]] for side in self._sides))

    def _compare(self, label: str, trial: Callable[..., float], turns: Iterable[Sequence[object]]) -> None:
        times: dict[Side, list[float]] = {side: [] for side in self._sides}
        for side, turn in self._in_turns(turns):
            times[side].append(trial(side, *turn))
        show(label, *times.values())

    def _in_turns(self, turns: Iterable) -> Iterator:
        for number, turn in enumerate(turns):
            yield from ((side, turn) for side in (self._sides if number % 2 else reversed(self._sides)))


def show(label: str, others: list[float], these: list[float], summary: Callable = statistics.median) -> None:
    other, this = summary(others), summary(these)
    print(f"{label:58}{other:9.3f}{this:9.3f}{this / other:7.2f}", flush=True)


if __name__ == "__main__":
    main()
