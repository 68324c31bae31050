"""Time the hook after an edit, with the rules of a settings file and with none.

python benchmarks/rules_hook.py CHECKOUT RULES.toml [--edits 15]

Two clones get the same edits, each to another production file, and take turns. Each edit is staged, checked and
committed. It adds a comment, drops a call, or adds a field of a random public class, which is often a new dependency
between packages and a violation. The hook runs as the plain script runs it, and through real pre-commit, where
`kg-rules` is a second process. The first look at a package's dependencies fills the cache, and is not timed.
"""

import argparse
import json
import random
import statistics
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from edits import Edit, removed_calls
from history import git_text, scratch_clone
from processes import Run, measure

from kg_action.extract.builder import Builder
from kg_action.graph.model import Graph, Node
from kg_action.graph.paths import is_test_path
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

KG = str(Path(sys.executable).with_name("kg-action"))
COMMANDS = {"plain script": [KG, "hook", "check"], "pre-commit": [sys.executable, "-m", "pre_commit", "run"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--edits", type=int, default=15)
    arguments = parser.parse_args()
    checkout = arguments.checkout
    with scratch_clone(checkout, with_files=True) as plain, scratch_clone(checkout, with_files=True) as ruled:
        (ruled / SETTINGS_FILE).write_bytes(arguments.rules.read_bytes())
        set_up(plain, "check")
        set_up(ruled, "check", "rules")
        measure([KG, "map"], ruled)
        for kind, edits in edits_of(plain).items():
            for label, command in COMMANDS.items():
                chosen = islice(edits, arguments.edits)
                show(
                    f"{kind}, {label}", [(timed(plain, each, command), timed(ruled, each, command)) for each in chosen]
                )


def set_up(clone: Path, *hooks: str) -> None:
    common = {"language": "system", "always_run": True, "pass_filenames": False}
    listed = [{"id": f"kg-{each}", "name": each, "entry": f"{KG} hook {each}", **common} for each in hooks]
    (clone / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": listed}]}))
    commit(clone)


def edits_of(clone: Path) -> dict[str, Iterator[Edit]]:
    project, chance = find_project(clone), random.Random(0)
    graph: Graph = Builder(project.cache_folder).build(WorkTree(project)).graph()
    classes = [
        each for each in graph.nodes() if each.kind == "class" and not each.owner and not is_test_path(each.file)
    ]
    public = [each for each in classes if each.is_public]
    edited: Iterator[Node] = iter(chance.sample(classes, len(classes)))
    return {
        "a comment": (Edit(each.file, each.last_line, "/* Edited. */ ") for each in edited),
        "a dropped call": (each for each in removed_calls(graph, clone) if not is_test_path(each.path)),
        "a new field": (Edit(each.file, each.last_line, f"{chance.choice(public).id} added; ") for each in edited),
    }


def timed(clone: Path, edit: Edit, command: list[str]) -> Run:
    edit.apply(clone)
    git_text(clone, "add", edit.path)
    run = measure(command, clone, expect=None)
    commit(clone)
    return run


def commit(clone: Path) -> None:
    measure([KG, "check", "--fix"], clone)
    git_text(clone, "add", "--all")
    git_text(clone, "commit", "--quiet", "--no-verify", "--message", "Edit")


def show(label: str, pairs: list[tuple[Run, Run]]) -> None:
    without, within = (statistics.median(each.seconds for each in side) for side in zip(*pairs, strict=True))
    ratios = [ruled.seconds / plain.seconds for plain, ruled in pairs]
    print(f"{label}: {without:.2f} s with none and {within:.2f} s with rules;", end=" ")
    print(f"median ratio {statistics.median(ratios):.2f}, worst {max(ratios):.2f};", end=" ")
    print(f"{sum('violation' in ruled.output for _, ruled in pairs)} of {len(pairs)} broke a rule", flush=True)


if __name__ == "__main__":
    main()
