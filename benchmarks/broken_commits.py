"""List what is called broken in each of a checkout's latest commits. Those compile, so each entry needs a reason.

python benchmarks/broken_commits.py CHECKOUT [--commits 100]
"""

import argparse
from collections import Counter
from pathlib import Path

from history import java_commits

from kg_action.analysis.branch import Branch
from kg_action.analysis.view import View, view_of
from kg_action.extract.builder import Builder
from kg_action.graph.flaws import PHRASES
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    arguments = parser.parse_args()
    project, builder, totals = find_project(arguments.checkout), Builder(None), Counter[str]()

    def view_at(revision: str, previous: View | None) -> View:
        commit = Commit(project, revision)
        return view_of(commit, builder.build(commit), previous)

    head = None
    for sha in java_commits(arguments.checkout, arguments.commits):
        base = view_at(f"{sha}^", head)
        branch = Branch(base=base, head=(head := view_at(sha, base)))
        totals.update({"commits": 1, "contracts changed": len(branch.contracts), "places broken": len(branch.broken)})
        for node, line, cause, subject in branch.broken:
            print(f"{sha[:9]} {node.file}:{line} {PHRASES[cause]} {subject}", flush=True)
    print(", ".join(f"{number:,} {name}" for name, number in totals.items()))


if __name__ == "__main__":
    main()
