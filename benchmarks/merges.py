"""Replay real pairs of commits as parallel branches, and see whether git's own merge of the graph is fresh.

    python benchmarks/merges.py CHECKOUT [--pairs 200] [--history 1000] [--window 20] [--seed 0]

A pair is two commits of the main line that change Java sources, at most `window` such commits apart. One branch is the
earlier commit; the other is the later commit's change, cherry-picked onto the earlier one's parent. Pairs are drawn at
random until enough of them merge cleanly as sources. Needs git 2.38 or later.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from history import git_text, java_commits, scratch_clone

from kg_action.gate.verdict import State, judge_content
from kg_action.indexer.builder import Builder
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Tree

FRESH = "merged cleanly and fresh"
# The least indented line of a conflict tells what both sides changed.
CONFLICT_BY_INDENT = {
    2: "conflict: both changed the list of files at one place",
    3: "conflict: both changed a file's types at one place",
    4: "conflict: both changed a type's members at one place",
    5: "conflict: both changed neighbouring edges of one member",
}


class Pair(NamedTuple):
    first: str
    second: str
    base: str
    theirs: str  # The second commit's change alone.
    merged: str


class Outcome(NamedTuple):
    result: str
    both_changed_graph: bool = True
    where: str = ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--pairs", type=int, default=200, help="pairs in each of the two samples")
    parser.add_argument("--history", type=int, default=1000, help="how many recent commits to draw from")
    parser.add_argument("--window", type=int, default=20, help="the greatest distance within a pair")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with scratch_clone(arguments.checkout, with_files=False) as clone:
        git(clone, "config", "core.looseCompression", "0")
        commits = java_commits(clone, arguments.history)
        samples = draw_samples(clone, commits, arguments)
        # In the order of history, so that each build starts from a similar one.
        pairs = sorted(
            {pair for sample in samples.values() for pair in sample}, key=lambda pair: (commits.index(pair.first), pair)
        )
        outcomes = {}
        for pair in pairs:
            outcomes[pair] = outcome = merge_graphs(clone, pair)
            if outcome.result != FRESH:
                print(f"{pair.first[:8]} {pair.second[:8]} {outcome.result} ({outcome.where})", flush=True)
    for name, sample in samples.items():
        print_sample(name, [outcomes[pair] for pair in sample])
    return 0


def draw_samples(clone: Path, commits: list[str], arguments: argparse.Namespace) -> dict[str, list[Pair]]:
    edited = {
        commit: set(
            git_text(clone, "diff-tree", "-r", "--name-only", f"{commit}^", commit, "--", "*.java").splitlines()
        )
        for commit in commits
    }
    candidates = [
        (first, second)
        for position, first in enumerate(commits)
        for second in commits[position + 1 : position + 1 + arguments.window]
    ]
    random.Random(arguments.seed).shuffle(candidates)
    same_file = [(first, second) for first, second in candidates if edited[first] & edited[second]]
    print(f"{len(candidates):,} pairs among {len(commits):,} commits; {len(same_file):,} edit a common Java file")
    populations = {"all pairs": candidates, "same-file pairs": same_file}
    return {name: list(islice(clean_pairs(clone, pairs), arguments.pairs)) for name, pairs in populations.items()}


def clean_pairs(clone: Path, candidates: Iterable[tuple[str, str]]) -> Iterator[Pair]:
    for first, second in candidates:
        base = f"{first}^"
        theirs, picked = merge(clone, base=f"{second}^", ours=base, theirs=second)
        if not picked or theirs == git_text(clone, "rev-parse", f"{base}^{{tree}}"):
            continue
        merged, clean = merge(clone, base=base, ours=first, theirs=theirs)
        if clean:
            yield Pair(first, second, base, theirs, merged)


def merge(clone: Path, *, base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """Git's ordinary three-way merge of trees: the resulting tree, and whether it is free of conflicts."""
    parent = git_text(clone, "commit-tree", "-m", "Base", f"{base}^{{tree}}")
    sides = [git_text(clone, "commit-tree", "-m", "Side", "-p", parent, f"{side}^{{tree}}") for side in (ours, theirs)]
    done = subprocess.run(["git", "merge-tree", "--write-tree", *sides], cwd=clone, capture_output=True, check=False)
    if done.returncode > 1 or not done.stdout:
        sys.exit(f"git merge-tree failed: {done.stderr.decode(errors='replace')}")
    return done.stdout.split()[0].decode(), done.returncode == 0


def merge_graphs(clone: Path, pair: Pair) -> Outcome:
    project = find_project(clone)
    builder = Builder(project.cache_folder)
    base, theirs, ours = (builder.build(Tree(project, side)).text() for side in (pair.base, pair.theirs, pair.first))
    both_changed = base != ours and base != theirs
    content, clean = (
        merge_texts(clone, base, ours, theirs) if both_changed else (theirs if base == ours else ours, True)
    )
    if not clean:
        return classify_conflict(content)
    verdict = judge_content(content, builder.build(Tree(project, pair.merged)), "graph.json")
    if verdict.fresh:
        return Outcome(FRESH, both_changed)
    if verdict.state is State.DAMAGED:
        return Outcome("merged cleanly into invalid JSON", both_changed, verdict.cause)
    # The graph numbers a second declaration of one signature. Such sources merge cleanly and do not compile.
    twice = any(re.search(r"\)~\d+$", node.id) for change in verdict.changes for node in change.added_nodes)
    cause = "the merged sources declare a method twice" if twice else "the two changes together bind differently"
    return Outcome(f"stale: {cause}", both_changed, Path(verdict.changes[0].path).name)


def merge_texts(clone: Path, *versions: bytes) -> tuple[bytes, bool]:
    blobs = [git_text(clone, "hash-object", "-w", "--stdin", stdin=version) for version in versions]
    base, ours, theirs = (
        git_text(clone, "mktree", stdin=f"100644 blob {blob}\tgraph.json\n".encode()) for blob in blobs
    )
    tree, clean = merge(clone, base=base, ours=ours, theirs=theirs)
    merged = git_text(clone, "rev-parse", f"{tree}:graph.json")
    content = git(clone, "cat-file", "blob", merged)
    for blob in (*blobs, merged):  # Hundreds of large graphs would fill the disk.
        (clone / ".git/objects" / blob[:2] / blob[2:]).unlink(missing_ok=True)
    return content, clean


def classify_conflict(content: bytes) -> Outcome:
    start = content.index(b"\n<<<<<<<")
    hunk = content[start : content.index(b"\n>>>>>>>", start)]
    indent = min((len(spaces) for spaces in re.findall(rb'\n( +)"', hunk)), default=4)
    section = content[content.rfind(b'\n  "', 0, start + len(hunk)) :].split(b'"', 2)
    return Outcome(CONFLICT_BY_INDENT[max(indent, 2)], where=Path(section[1].decode()).name if section[1:] else "")


def print_sample(name: str, outcomes: list[Outcome]) -> None:
    print(f"\n{name}: {len(outcomes)} whose sources merge cleanly")
    for result, count in Counter(outcome.result for outcome in outcomes).most_common():
        print(f"  {count:4} {count / len(outcomes):6.1%}  {result}")
    contested = [outcome.result for outcome in outcomes if outcome.both_changed_graph]
    print(f"  both branches changed the graph in {len(contested)}, of which {contested.count(FRESH)} came out fresh")


if __name__ == "__main__":
    sys.exit(main())
