"""Compare the dependencies between a project's packages with those that `jdeps` finds in its compiled classes.

python benchmarks/package_dependencies.py SOURCES CLASSES [--jdeps PROGRAM]

SOURCES is a folder of production sources. CLASSES is a folder or a jar, or the name of a module of the JDK. Each pair
of packages on which the two differ is printed with what stands behind it, and with its kind where that can be told.
"""

import argparse
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.maps import PACKAGE, divide, map_of, uses_behind
from kg_action.analysis.view import view_of
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import Project
from kg_action.snapshot.worktree import WorkTree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", type=Path)
    parser.add_argument("classes")
    parser.add_argument("--jdeps", default="jdeps")
    arguments = parser.parse_args()
    tree = WorkTree(Project(arguments.sources.resolve(), None))
    store = view_of(tree, Builder(None).build(tree)).store
    code = Codebase(store.records, store.modules)
    found = map_of(code, divide(code, list(code.paths), PACKAGE))
    theirs = compiled_dependencies(arguments.jdeps, arguments.classes, code.packages)
    totals = Counter({"packages": len(found.sizes), "in both": len(found.weights.keys() & theirs.keys())})
    for pair in sorted(found.weights.keys() - theirs.keys()):
        uses = list(uses_behind(code, found.division.part_of, pair))
        kinds = {"constant" if store.node(use.target).is_constant else store.node(use.target).kind for use in uses}
        totals["only ours"] += 1
        example = f"{uses[0].path}:{uses[0].line} {uses[0].target}"
        print(f"only ours: {' > '.join(pair)} ({', '.join(sorted(kinds))}): {example}")
    for pair in sorted(theirs.keys() - found.weights.keys()):
        totals["only jdeps"] += 1
        print(f"only jdeps: {' > '.join(pair)}: {', '.join(theirs[pair][:3])}")
    print(", ".join(f"{number:,} {name}" for name, number in totals.items()))


def compiled_dependencies(jdeps: str, classes: str, packages: set[str]) -> dict[tuple[str, str], list[str]]:
    subject = [classes] if Path(classes).exists() else ["--module", classes]
    output = subprocess.run(
        [jdeps, "-verbose:class", "-filter:none", *subject], capture_output=True, text=True, check=True
    )
    found = defaultdict(list)
    for user, used in re.findall(r"(?m)^ +(\S+) +-> (\S+)", output.stdout):
        pair = (user.rpartition(".")[0], used.rpartition(".")[0])
        if pair[0] != pair[1] and packages.issuperset(pair):
            found[pair].append(f"{user.rpartition('.')[2]} > {used.rpartition('.')[2]}")
    return found


if __name__ == "__main__":
    main()
