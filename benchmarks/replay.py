"""Replay real commits through the cache, and check that the incremental build equals a cold one.

    python benchmarks/replay.py CHECKOUT [--commits 200] [--cold-every K]

Every commit is built incrementally. With K above 1, only every Kth and the last are compared: a wrong result is then
caught if it lasts until the next comparison, and missed if a later commit happens to put it right first.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from history import java_commits, scratch_clone

from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=200, help="how many commits that change Java sources")
    parser.add_argument("--cold-every", type=int, default=1, metavar="K", help="compare at every Kth commit")
    arguments = parser.parse_args()
    if min(arguments.commits, arguments.cold_every) < 1:
        parser.error("--commits and --cold-every are 1 or more")
    with scratch_clone(arguments.checkout, with_files=False) as clone:
        commits = java_commits(clone, arguments.commits)
        if not commits:
            parser.error("no commit changes Java sources")
        return replay(clone, commits, arguments.cold_every)


def replay(clone: Path, commits: list[str], cold_every: int) -> int:
    project = find_project(clone)
    text = Builder(project.cache_folder).build(Commit(project, f"{commits[0]}^")).text()
    resolved, seconds = [], []
    compared = different = changed = 0
    for number, commit in enumerate(commits, 1):
        snapshot = Commit(project, commit)
        started = time.perf_counter()
        # A new builder each time, as in a hook: only the cache on disk carries over.
        build = Builder(project.cache_folder).build(snapshot)
        changed += build.text() != text
        text = build.text()
        seconds.append(time.perf_counter() - started)
        resolved.append(build.resolved)
        if number % cold_every and number < len(commits):
            continue
        compared += 1
        cold = Builder(None).build(snapshot)
        # The file leaves out lines and unlinked calls, but queries use them, so they are compared too.
        warm_files, cold_files = build.graph().files, cold.graph().files
        paths = [path for path in warm_files.keys() | cold_files.keys() if warm_files.get(path) != cold_files.get(path)]
        if paths or build.text() != cold.text():
            different += 1
            print(f"DIFFERENT at {commit}: {', '.join(sorted(paths)[:5]) or 'the bytes alone'}", flush=True)
    print(f"{len(commits)} commits built incrementally, up to {commits[-1][:8]}; {changed} changed the graph")
    print(f"compared with a cold build at {compared} of them: {compared - different} equal, {different} different")
    print(f"files resolved per commit: median {statistics.median(resolved):.0f}, most {max(resolved):,}")
    print(f"seconds per commit: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
