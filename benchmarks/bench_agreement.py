"""Compare the direct callers in the benchmark's default answers with javac's.

    python benchmarks/bench_agreement.py CHECKOUT TRUTH

TRUTH comes from `java kg_action/verify/CallOracle.java CHECKOUT TRUTH < classpath.txt`.
As in `verify`, a caller is an outermost member,
and one with a call of that name which javac could not bind is left unjudged.

For the published figures the classpath had Debian's test libraries and, for Spring, the Jakarta Servlet API, without
which javac can judge no call of one of the eight methods.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from kg_action.analysis.view import view_of
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.bench.questions import most_called
from kg_action.cli.common import make_builder
from kg_action.graph.model import AMBIGUOUS
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.verify.truth import read_truth

LIMIT = 0.01


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("truth", type=Path)
    arguments = parser.parse_args()
    project = find_project(arguments.checkout)
    tree = WorkTree(project)
    view = view_of(tree, make_builder(project).build(tree))
    truth = read_truth(arguments.truth)
    true_callers = defaultdict(set)
    for caller, target in truth.pairs:
        true_callers[target].add(caller)

    print(f"{'javac':>6}{'missing':>9}{'wrong':>7}{'unjudged':>10}{'differ':>8}  symbol")
    worst = 0.0
    for question in most_called(view):
        answer = ask(view, Request("callers", question.symbol))
        target = truth.target(answer.subject.file, answer.subject.line, question.name)
        rows = [row for section in answer.sections if section.kind == "direct" for row in section.rows]
        ours = {truth.caller(row.node.file, line) for row in rows if row.provenance != AMBIGUOUS for line in row.lines}
        judged = {caller for caller in ours if truth.judges((caller, target))}
        true = true_callers[target]
        share = len(judged ^ true) / len(true) if true else 1.0
        worst = max(worst, share)
        counts = f"{len(true):6}{len(true - judged):9}{len(judged - true):7}{len(ours - judged):10}"
        print(f"{counts}{share:8.2%}  {question.symbol}")
    return 0 if worst <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
