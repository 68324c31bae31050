"""`kg-action synth`: write a synthetic Java repository with known edges."""

import argparse
from pathlib import Path

from kg_action.errors import OK, printable
from kg_action.synth.known_truth import KNOWN_TRUTH_FILE
from kg_action.synth.repository import write_repository


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--files", type=int, required=True, metavar="N", help="how many Java files to write")
    parser.add_argument("--noise", action="store_true", help="add comments, strings and dead code that name symbols")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the same seed gives the same files")


def run(arguments: argparse.Namespace) -> int:
    truth = write_repository(arguments.folder, arguments.files, seed=arguments.seed, noise=arguments.noise)
    print(printable(f"wrote {len(truth.files):,} Java files and {KNOWN_TRUTH_FILE} to {arguments.folder}"))
    print(f"hub: {truth.hub} has {truth.hub_callers:,} callers")
    return OK
