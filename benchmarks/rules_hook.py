"""Time the hook after an edit, with the rules of a settings file and with none.

python benchmarks/rules_hook.py CHECKOUT RULES.toml [--edits 15]

Two clones get the same edits, each to another production file, and take turns. Each edit is staged with its graph, as
the `kg-stage` hook leaves it, and then committed. An edit either drops a call, or adds a field of a class in another
package, which may be a new dependency or a violation. `check, then rules` is what the pre-commit framework runs.
"""

import argparse
import random
import statistics
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

from edits import Edit, removed_calls
from history import git_text, scratch_clone
from processes import measure

from kg_action.extract.builder import Builder
from kg_action.graph.model import Graph
from kg_action.graph.paths import is_test_path
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

KG = str(Path(sys.executable).with_name("kg-action"))
FRAMEWORK = ".pre-commit-config.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--edits", type=int, default=15)
    arguments = parser.parse_args()
    with (
        scratch_clone(arguments.checkout, with_files=True) as plain,
        scratch_clone(arguments.checkout, with_files=True) as ruled,
    ):
        (ruled / SETTINGS_FILE).write_bytes(arguments.rules.read_bytes())
        (ruled / FRAMEWORK).write_text("repos: [{hooks: [{id: kg-stage}, {id: kg-rules}]}]\n")
        for clone in (plain, ruled):
            measure([KG, "extract"], clone)
            commit(clone)
        measure([KG, "map"], ruled)
        project = find_project(plain)
        graph = Builder(project.cache_folder).build(WorkTree(project)).graph()
        kinds = {"drops a call": (each for each in removed_calls(graph, plain) if not is_test_path(each.path))}
        kinds["uses another package"] = added_fields(graph)
        for kind, edits in kinds.items():
            for is_framework in (False, True):
                times = defaultdict(list)
                for edit in islice(edits, arguments.edits):
                    times[plain].append(timed(plain, edit, is_framework=False))
                    times[ruled].append(timed(ruled, edit, is_framework=is_framework))
                without, within = ([each[0] for each in times[clone]] for clone in (plain, ruled))
                ratios = [one / other for one, other in zip(within, without, strict=True)]
                print(
                    f"{kind}, {'check, then rules' if is_framework else 'one process'}: {statistics.median(without):.2f} s with none,"
                    f" {statistics.median(within):.2f} s with rules; median ratio {statistics.median(ratios):.2f}, worst {max(ratios):.2f};"
                    f" {sum(each[1] for each in times[ruled])} of {len(ratios)} blocked",
                    flush=True,
                )


def added_fields(graph: Graph):
    chance = random.Random(0)
    classes = [
        node for node in graph.nodes() if node.kind == "class" and not node.owner and not is_test_path(node.file)
    ]
    public = [node for node in classes if node.is_public]
    for node in chance.sample(classes, len(classes)):
        yield Edit(node.file, node.last_line, f"{chance.choice(public).id} addedField; ")


def timed(clone: Path, edit: Edit, *, is_framework: bool) -> tuple[float, bool]:
    """Return the seconds, and whether the commit was blocked."""
    edit.apply(clone)
    git_text(clone, "add", edit.path)
    variables = {"GIT_INDEX_FILE": ".git/index"} | ({"PRE_COMMIT": "1"} if is_framework else {})
    hooks = ("stage", "rules") if is_framework else ("stage",)
    runs = [measure([KG, "hook", each], clone, variables=variables, expect=None) for each in hooks]
    commit(clone)
    return sum(each.seconds for each in runs), any("error:" in each.output for each in runs)


def commit(clone: Path) -> None:
    git_text(clone, "add", "--all")
    git_text(clone, "commit", "--quiet", "--no-verify", "--message", "Edit")


if __name__ == "__main__":
    main()
