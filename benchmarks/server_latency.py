"""Time the MCP server through a real client: the handshake, the first answer, later answers, and one after an edit.

    python benchmarks/server_latency.py CHECKOUT [--launches 3]

CHECKOUT is cloned and never written to. Each tool is asked about the benchmark's symbols: the most called, and the
ordinary sample.
"""

import argparse
import asyncio
import os
import re
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from history import scratch_clone
from mcp import Client, StdioServerParameters
from processes import measure

from kg_action.analysis.view import view_of
from kg_action.answers.lookup.symbols import look_up
from kg_action.answers.tools import TOOLS
from kg_action.bench.questions import most_called, ordinary_sample
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]
FIRST_ANSWER_SECONDS = 5.0
MEDIAN_SECONDS = 0.050
UNRELATED = "graph_path, unrelated ends"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--launches", type=int, default=3, help="warm launches for each median")
    arguments = parser.parse_args()
    times: dict[str, list[float]] = defaultdict(list)
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        times["importing the SDK alone"].append(measure([sys.executable, "-c", "import mcp.server"], clone).seconds)
        asyncio.run(time_cold_handshake(clone, times))
        measure([*KG_ACTION, "extract", "--quiet"], clone)
        symbols, busiest_file = choose_symbols(clone)
        sources = callers_above(clone, symbols)
        measure([*KG_ACTION, "search", "anything"], clone)
        measure([*KG_ACTION, "impact", symbols[0]], clone)
        for _ in range(max(1, arguments.launches)):
            asyncio.run(time_warm_launch(clone, symbols, sources, clone / busiest_file, times))

    times["any later answer"] = [seconds for tool in TOOLS for seconds in times[tool]]
    print(f"{'':28}{'runs':>6}{'median ms':>11}{'slowest ms':>12}")
    for label, runs in times.items():
        print(f"{label:28}{len(runs):6}{statistics.median(runs) * 1000:11,.1f}{max(runs) * 1000:12,.1f}")
    first, later = (statistics.median(times[label]) for label in ("first answer, from launch", "any later answer"))
    print(
        f"first answer: {first / FIRST_ANSWER_SECONDS:.2f} of its limit; later: {later / MEDIAN_SECONDS:.2f} of theirs"
    )
    for tool in ("graph_search", "graph_path", UNRELATED):
        ratio = statistics.median(times[tool]) / statistics.median(times["graph_callers"])
        print(f"{tool}: {ratio:.1f} times graph_callers")
    return 0 if first <= FIRST_ANSWER_SECONDS and later <= MEDIAN_SECONDS else 1


def choose_symbols(clone: Path) -> tuple[list[str], str]:
    project = find_project(clone)
    tree = WorkTree(project)
    view = view_of(tree, Builder(project.cache_folder).build(tree))
    top = most_called(view)
    return [question.symbol for question in top + ordinary_sample(view, top)], view.store.node(top[0].id).file


def callers_above(clone: Path, symbols: list[str]) -> list[str]:
    """Give each symbol a member up to three calls above it, in the application if there is one."""
    project = find_project(clone)
    tree = WorkTree(project)
    view, found = view_of(tree, Builder(project.cache_folder).build(tree)), []
    for symbol in symbols:
        member = look_up(view, symbol)[0].id
        for _ in range(3):
            callers = (view.store.node(each) for each in view.dispatch.callers_of(member))
            member = min((each.id for each in callers if not view.is_test(each.file)), default=member)
        found.append(member)
    return found


def connect(program: list[str], clone: Path) -> Client:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("KG_ACTION_")}
    return Client(StdioServerParameters(command=program[0], args=[*program[1:], "serve"], cwd=clone, env=variables))


async def time_cold_handshake(clone: Path, times: dict[str, list[float]]) -> None:
    launched = time.perf_counter()
    async with connect(KG_ACTION, clone) as client:
        await client.list_tools()
        times["handshake, no cache"].append(time.perf_counter() - launched)


async def time_warm_launch(
    clone: Path, symbols: list[str], sources: list[str], edited: Path, times: dict[str, list[float]]
) -> None:
    launched = time.perf_counter()
    async with connect(KG_ACTION, clone) as client:
        await client.list_tools()
        times["handshake"].append(time.perf_counter() - launched)
        await time_call(client, "graph_callers", symbols[0])
        times["first answer, from launch"].append(time.perf_counter() - launched)
        for symbol, source, unrelated in zip(symbols, sources, reversed(sources), strict=True):
            for tool in TOOLS:
                times[tool].append(await time_call(client, tool, symbol, source))
            times[UNRELATED].append(await time_call(client, "graph_path", symbol, unrelated))
        edited.write_bytes(edited.read_bytes() + b"// edited\n")
        times["answer after an edit"].append(await time_call(client, "graph_callers", symbols[0]))


async def time_call(client: Client, tool: str, symbol: str, source: str = "") -> float:
    words = " ".join(re.findall("[A-Z]?[a-z]+", symbol.partition("(")[0]))
    own = {"graph_path": {"from": source}, "graph_search": {"words": words}}
    arguments = TOOLS[tool].arguments_about(symbol) | own.get(tool, {})
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    seconds = time.perf_counter() - started
    if result.is_error or ("symbol" in arguments and "Declared at" not in result.content[0].text):
        raise RuntimeError(f"{tool} did not answer for {symbol}: {result.content[0].text}")
    return seconds


if __name__ == "__main__":
    sys.exit(main())
