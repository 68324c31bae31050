"""Time what the token benchmark adds to a run that has already built the graph.

    python benchmarks/bench_overhead.py CHECKOUT [--repeats 3]

CHECKOUT is cloned and never written to. `bench` and `check` are whole processes on a warm cache, so their difference
includes loading and indexing the graph.
"""

import argparse
import statistics
import sys
from pathlib import Path

from history import scratch_clone
from processes import measure

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]
LIMIT_SECONDS = 5.0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="runs for each median")
    arguments = parser.parse_args()
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        cold = measure([*KG_ACTION, "extract", "--quiet"], clone).seconds
        check, bench = (
            statistics.median(measure([*KG_ACTION, command], clone).seconds for _ in range(max(1, arguments.repeats)))
            for command in ("check", "bench")
        )
    added = bench - check
    print(f"cold extract {cold:.2f} s, warm check {check:.2f} s, warm bench {bench:.2f} s")
    print(
        f"the benchmark adds {added:.2f} s, which is {added / cold:.2f} of a cold extract (limit {LIMIT_SECONDS:g} s)"
    )
    return 0 if added <= LIMIT_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
