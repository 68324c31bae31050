"""Time `graph_unused` through a real client, in multiples of one core parsing every file.

    python benchmarks/unused_latency.py CHECKOUT [--launches 3]

CHECKOUT is cloned and never written to. Each launch first answers one `graph_callers`, so that loading is not counted.
The first launch finds a linked graph in the cache, but no notes of `unused`. A question after an edit is asked at once,
so it also pays for extracting the edit. The parse is timed before and after each launch.
"""

import argparse
import asyncio
import random
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from history import git_text, scratch_clone
from mcp import Client
from processes import measure
from server_latency import KG_ACTION, choose_symbols, connect, time_call
from speed import time_floor

NEVER_ASKED = "with no notes in the cache"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--launches", type=int, default=3, help="launches after the first")
    arguments = parser.parse_args()
    ratios: dict[str, list[float]] = defaultdict(list)
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        paths = git_text(clone, "ls-files", "-z", "*.java").strip("\0").split("\0")
        symbols, busiest = choose_symbols(clone)
        measure([*KG_ACTION, "impact", symbols[0]], clone)
        chance, floors = random.Random(0), [time_floor(clone, paths)]
        ordinary = [path for path in paths if not path.endswith("-info.java")]
        for launch in range(1 + max(1, arguments.launches)):
            edits = {"after an edit to a random file": chance.choice(ordinary), "to the most used class": busiest}
            times = asyncio.run(time_launch(clone, symbols[0], edits, launch))
            floors.append(time_floor(clone, paths))
            for label, seconds in times.items():
                ratios[label].append(seconds / statistics.mean(floors[-2:]))
    print(f"A bare parse takes {min(floors):.1f} to {max(floors):.1f} s.\n")
    print(f"{'in bare parses':34}{'runs':>6}{'median':>9}{'slowest':>9}")
    for label, runs in ratios.items():
        print(f"{label:34}{len(runs):6}{statistics.median(runs):9.2f}{max(runs):9.2f}")
    return int(any(statistics.median(runs) > 1 for label, runs in ratios.items() if label != NEVER_ASKED))


async def time_launch(clone: Path, symbol: str, edits: dict[str, str], launch: int) -> dict[str, float]:
    async with connect(KG_ACTION, clone) as client:
        await time_call(client, "graph_callers", symbol)
        times = {"one class": await time_unused(client, symbol.partition("#")[0])}
        times["first after a launch" if launch else NEVER_ASKED] = await time_unused(client)
        times["again"] = await time_unused(client)
        for label, path in edits.items():
            add_method(clone / path, f"added{launch}")
            times[label] = await time_unused(client)
    return times


def add_method(file: Path, name: str) -> None:
    """This changes the file's outline and its references, and moves all its lines."""
    start, brace, end = file.read_bytes().rpartition(b"}")
    file.write_bytes(b"\n" + start + b"static void %b() { String.valueOf(1); }\n" % name.encode() + brace + end)


async def time_unused(client: Client, scope: str = ".") -> float:
    started = time.perf_counter()
    result = await client.call_tool("graph_unused", {"scope": scope})
    seconds = time.perf_counter() - started
    if result.is_error or "is used" not in result.content[0].text:
        raise RuntimeError(f"graph_unused did not answer for {scope}: {result.content[0].text}")
    return seconds


if __name__ == "__main__":
    sys.exit(main())
