"""Score `search`: for a sentence that describes a method without its name, is the method among the first five?

    python benchmarks/search_quality.py score SENTENCES CHECKOUT...
    python benchmarks/search_quality.py draw SEED CHECKOUT...

`score` reads a file of search_sentences/. Each line has a checkout's folder name, a method's id and a sentence.
`draw` prints ten random production methods of each checkout, for which to write sentences. Each has a body of at least
five lines, and is no `equals`, `hashCode` or `toString`. Nothing is written to a checkout.

tuning.tsv was drawn with the seeds 1 to 4, and fresh.tsv with 5. A model wrote the sentences from the methods' bodies.
A sentence may share words with the method's name.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from kg_action.analysis.view import View, view_of
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.extract.builder import Builder
from kg_action.graph.model import METHOD
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

TARGET = 0.7
SAMPLE = 10
FEWEST_LINES = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("score", "draw"))
    parser.add_argument("given", metavar="SENTENCES|SEED")
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, help="keep a cache for each checkout in this folder")
    arguments = parser.parse_args()
    ranks: list[int | None] = []
    with tempfile.TemporaryDirectory() as scratch:
        for checkout in map(Path.resolve, arguments.checkouts):
            builder, tree = Builder(Path(arguments.cache or scratch, checkout.name)), WorkTree(find_project(checkout))
            view = view_of(tree, builder.build(tree))
            if arguments.job == "draw":
                draw(view, checkout.name, arguments.given)
            else:
                ranks += score(view, checkout.name, Path(arguments.given))
    if arguments.job == "draw":
        return 0
    if not ranks:
        parser.error("no sentence is about a checkout with such a folder name")
    within = {limit: sum(rank is not None and rank <= limit for rank in ranks) for limit in (1, 5, 8)}
    print(f"of {len(ranks)}: {within[1]} first, {within[5]} among the first five, {within[8]} on the first page")
    return 0 if within[5] >= TARGET * len(ranks) else 1


def draw(view: View, project: str, seed: str) -> None:
    methods = [
        node
        for path in view.store.paths
        if not view.is_test(path)
        for node in view.store.file(path).outline.nodes
        if node.kind == METHOD and not (node.implicit or node.is_local or node.is_abstract)
        if node.last_line - node.line > FEWEST_LINES and node.name not in ("equals", "hashCode", "toString")
    ]
    for node in random.Random(f"{seed} {project}").sample(methods, min(SAMPLE, len(methods))):
        lines = view.require_sources().lines(node.file)[node.line - 1 : node.last_line]
        print(f"{project}\t{node.id}", *lines, "", sep="\n")


def score(view: View, project: str, sentences: Path) -> list[int | None]:
    ranks = []
    for line in sentences.read_text(encoding="utf-8").splitlines():
        name, method, sentence = line.split("\t")
        if name == project:
            if not view.store.declares(method):
                sys.exit(f"{project} has no {method}: check out the commit that docs/search.md names")
            found = [row.node.id for each in ask(view, Request("search", sentence)).sections for row in each.rows]
            ranks.append(found.index(method) + 1 if method in found else None)
            print(f"{ranks[-1] or '-':>3} {project} {sentence}")
    return ranks


if __name__ == "__main__":
    sys.exit(main())
