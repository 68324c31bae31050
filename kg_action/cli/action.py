"""`kg-action action`: the container's default job."""

import argparse
import os

from kg_action.action.job import run_job
from kg_action.cli.common import chosen_workers


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It takes no arguments: the runner's variables drive it. See docs/action.md."


def run(arguments: argparse.Namespace) -> int:
    return run_job(os.environ, chosen_workers())
