"""Draw random pairs of a method and an entry point that is said to reach it, and print each chain with its lines.

    python benchmarks/chains.py CHECKOUT [--pairs 30] [--seed 1] [--weighted]

A method is drawn first, and then one of its entry points. With --weighted, every pair is as likely, so the methods
that many entry points reach count for more. A reader then judges whether each chain can really happen.
"""

import argparse
import random

from kg_action.analysis.entry_points import entry_points_reached
from kg_action.analysis.names import plain_name
from kg_action.analysis.reach import find_reach
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.workspace import Workspace
from kg_action.cli.common import make_builder
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import METHOD

METHODS_PER_PAIR = 10


def drawn(view: View, number: int, chance: random.Random, *, is_weighted: bool) -> list[tuple[EntryPoint, Trail]]:
    files = (view.store.file(path) for path in sorted(view.store.paths) if not view.is_test(path))
    methods = [node.id for file in files for node in file.outline.nodes if node.kind == METHOD and not node.implicit]
    chance.shuffle(methods)
    found = []
    for method in methods:
        reached = entry_points_reached(view, find_reach(view, [method], skips_tests=True).arrivals)
        if pairs := [(entry, trail) for entry, trail in reached.items() if trail.distance]:
            found.append(pairs)
        if len(found) == number * (METHODS_PER_PAIR if is_weighted else 1):
            break
    if is_weighted:
        return chance.sample([pair for pairs in found for pair in pairs], number)
    return list(map(chance.choice, found))


def show(view: View, trail: Trail | None) -> None:
    while trail:
        step = Step(view, trail)
        line = min(step.lines(), default=0) if trail.toward else 0
        text = view.require_sources().lines(step.node.file)[line - 1].strip() if line else ""
        print(f"  {plain_name(step.node.id)}:{line or step.node.line}  {trail.convention or text[:150]}")
        trail = trail.toward


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout")
    parser.add_argument("--pairs", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--weighted", action="store_true")
    arguments = parser.parse_args()
    workspace = Workspace(arguments.checkout, None, make_builder)
    view = workspace.load(workspace.find_project())
    pairs = drawn(view, arguments.pairs, random.Random(arguments.seed), is_weighted=arguments.weighted)
    for number, (entry, trail) in enumerate(pairs, 1):
        print(f"{number}. {entry.kind} {entry.trigger}")
        show(view, trail)


if __name__ == "__main__":
    main()
