"""Hold INFERRED edges to account where libraries are everywhere and javac still sees them all.

    python benchmarks/inferred.py CHECKOUT FOLDER... [--classpath CP] [--truth FILE] [--misses N]

javac reads the whole checkout. kg-action reads one FOLDER at a time, so that to it the rest is a library.
"""

import argparse
import os
from pathlib import Path

from kg_action.extract.builder import Builder
from kg_action.extract.export import site_rows
from kg_action.graph.model import INFERRED
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.verify.jdk import find_jdk
from kg_action.verify.oracle import truth_of_folder
from kg_action.verify.scoring import score_sites, spread
from kg_action.verify.truth import read_truth


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--classpath", default="")
    parser.add_argument("--truth", type=Path, help="the oracle's output for the checkout, to save running javac")
    parser.add_argument("--misses", type=int, default=0)
    arguments = parser.parse_args()
    jars = [Path(entry) for entry in arguments.classpath.split(os.pathsep) if entry]
    if arguments.truth:
        truth = read_truth(arguments.truth)
    else:
        truth = truth_of_folder(arguments.checkout, find_jdk(os.environ), jars)
    every_pair = truth.pairs
    for folder in arguments.folders:
        prefix = folder.strip("/") + "/"
        truth.pairs = {
            pair: line for pair, line in every_pair.items() if all(end.file.startswith(prefix) for end in pair)
        }
        graph = Builder(None).build(WorkTree(find_project(arguments.checkout / folder))).graph()
        rows = [(prefix + file, line, prefix + target, *rest) for file, line, target, *rest in site_rows(graph)]
        score = score_sites(truth, rows)
        guessed = score.by_provenance[INFERRED]
        print(
            f"{folder:32} precision {score.exact.precision:7.2%}  recall {score.exact.recall:7.2%}  "
            f"AMBIGUOUS {score.ambiguous_share:5.2%}  INFERRED right {guessed.right:,} of {guessed.claimed:,}"
        )
        for label, misses in (("wrong", score.wrong), ("missing", score.missing)):
            for miss in spread(misses, arguments.misses):
                print(f"{label}: {miss}")


if __name__ == "__main__":
    main()
