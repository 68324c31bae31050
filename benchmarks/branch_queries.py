"""Time `tests --base` and `impact --base` with a warm cache, beside a cold `extract`.

    python benchmarks/branch_queries.py CHECKOUT [--branches 5] [--commits 3]

Each branch holds some consecutive commits that change Java, from the checkout's latest. The cache is that of its base,
so the time of `tests`, which is asked first, includes extracting and linking what the branch changed.
"""

import argparse
import statistics
import sys
from itertools import pairwise
from pathlib import Path

from history import git_text, java_commits, scratch_clone
from processes import measure

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--branches", type=int, default=5)
    parser.add_argument("--commits", type=int, default=3, help="how many commits each branch holds")
    arguments = parser.parse_args()
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        stops = java_commits(clone, arguments.branches * arguments.commits + 1)[:: arguments.commits]
        git_text(clone, "switch", "--quiet", "--detach", stops[0])
        cold = measure([*KG_ACTION, "extract", "--quiet"], clone).seconds
        print(f"cold extract: {cold:.1f} s")
        measure([*KG_ACTION, "impact", "Object.toString", "--depth", "1"], clone)  # This links the first base.
        times: dict[str, list[float]] = {"tests": [], "impact": []}
        for base, head in pairwise(stops):
            git_text(clone, "switch", "--quiet", "--detach", head)
            for command, found in times.items():
                run = measure([*KG_ACTION, command, "--base", base], clone)
                found.append(run.seconds)
                headline = next(line for line in run.output.splitlines() if "changed" in line)
                print(f"{head[:9]} {command:7}{found[-1]:5.2f}  {headline}", flush=True)
        for command, found in times.items():
            print(f"{command} --base: median {statistics.median(found):.1f} s, slowest {max(found):.1f} s")


if __name__ == "__main__":
    main()
