"""Replay real pairs of commits as parallel branches, and see whether the merged graph is fresh.

    python benchmarks/merges.py CHECKOUT [--pairs 200] [--history 1000] [--window 20] [--seed 0]

A pair is two commits of the main line that change Java sources, at most `window` such commits apart. One branch is the
earlier commit; the other is the later commit's change, cherry-picked onto the earlier one's parent. Pairs are drawn at
random until enough of them merge cleanly as sources. Each pair's graphs are merged in three ways: by git as one
file, by git in parts, and by our merge driver. Needs git 2.38 or later.

Replayed commits can depend on each other, so that a branch or the merge would not compile. Such pairs still count.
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

from kg_action.extract.builder import Build, Builder
from kg_action.gate.verdict import State, judge_content
from kg_action.graph.merge import merge_graphs as merge_by_facts
from kg_action.graph.parts import divided, part_pieces
from kg_action.graph.sections import cut_into_sections
from kg_action.graph.writer import file_pieces
from kg_action.java import EXTRACTOR_REVISION
from kg_action.snapshot.git import git
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Tree

FRESH, CONFLICT = "merged cleanly and fresh", "conflict"
WAYS = ("git, one file", "git, in parts", "the driver")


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
            outcomes[pair] = merge_graphs(clone, pair)
            for way, outcome in zip(WAYS, outcomes[pair], strict=True):
                if outcome.result != FRESH:
                    print(f"{pair.first[:8]} {pair.second[:8]} {way}: {outcome.result} {outcome.where}", flush=True)
    for name, sample in samples.items():
        for number, way in enumerate(WAYS):
            print_sample(f"{name}, {way}", [outcomes[pair][number] for pair in sample])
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


def merge_graphs(clone: Path, pair: Pair) -> list[Outcome]:
    project = find_project(clone)
    builder = Builder(project.cache_folder)
    builds = [builder.build(Tree(project, side)) for side in (pair.base, pair.first, pair.theirs)]
    base, ours, theirs = texts = [build.text() for build in builds]
    truth, both_changed = builder.build(Tree(project, pair.merged)), base not in (ours, theirs)
    if not both_changed:
        return [judged(theirs if base == ours else ours, truth, both_changed)] * len(WAYS)
    parts = [[b"".join(part_pieces(part)) for part in divided(build.sections())] for build in builds]
    merged_parts = [merge_texts(clone, *versions) for versions in zip(*parts, strict=True)]
    results = merge_texts(clone, *texts), joined(merged_parts), b"".join(merge_by_facts(*texts))
    return [judged(content, truth, both_changed) for content in results]


def joined(parts: list[bytes | None]) -> bytes | None:
    """Put the merged parts into one file, to be judged as the others are."""
    if None in parts:
        return None
    sections = {path: each for part in parts for path, each in cut_into_sections(part or b"").by_path.items()}
    return b"".join(file_pieces((sections[path] for path in sorted(sections)), EXTRACTOR_REVISION))


def judged(content: bytes | None, truth: Build, both_changed: bool) -> Outcome:
    if content is None:
        return Outcome(CONFLICT)
    verdict = judge_content(content, truth, "graph.json")
    if verdict.fresh:
        return Outcome(FRESH, both_changed)
    if verdict.state is State.DAMAGED:
        return Outcome("merged cleanly into invalid JSON", both_changed, verdict.cause)
    # The graph numbers a second declaration of one signature. Such sources merge cleanly and do not compile.
    twice = any(re.search(r"\)~\d+$", node.id) for change in verdict.changes for node in change.added_nodes)
    cause = "the merged sources declare a method twice" if twice else "other"
    return Outcome(f"stale: {cause}", both_changed, Path(verdict.changes[0].path).name)


def merge_texts(clone: Path, *versions: bytes) -> bytes | None:
    """Merge a base, ours and theirs as git does. None is a conflict."""
    if versions[0] in versions[1:]:
        return versions[2] if versions[0] == versions[1] else versions[1]
    blobs = [git_text(clone, "hash-object", "-w", "--stdin", stdin=version) for version in versions]
    base, ours, theirs = (
        git_text(clone, "mktree", stdin=f"100644 blob {blob}\tgraph.json\n".encode()) for blob in blobs
    )
    tree, clean = merge(clone, base=base, ours=ours, theirs=theirs)
    merged = git_text(clone, "rev-parse", f"{tree}:graph.json")
    content = git(clone, "cat-file", "blob", merged)
    for blob in (*blobs, merged):  # Hundreds of large graphs would fill the disk.
        (clone / ".git/objects" / blob[:2] / blob[2:]).unlink(missing_ok=True)
    return content if clean else None


def print_sample(name: str, outcomes: list[Outcome]) -> None:
    print(f"\n{name}: {len(outcomes)} whose sources merge cleanly")
    for result, count in Counter(outcome.result for outcome in outcomes).most_common():
        print(f"  {count:4} {count / len(outcomes):6.1%}  {result}")
    contested = [outcome.result for outcome in outcomes if outcome.both_changed_graph]
    print(f"  both branches changed the graph in {len(contested)}, of which {contested.count(FRESH)} came out fresh")


if __name__ == "__main__":
    sys.exit(main())
