"""What several commands share."""

import argparse
import os
import sys
import time
from pathlib import Path

from kg_action.errors import UserError, printable
from kg_action.extract.builder import Build, Builder
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Project

_QUIET_SECONDS = 1.0
MOST_WARNINGS = 20


def add_repo_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("repo", nargs="?", metavar="REPO", help="the project's folder (default: this repository)")


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


def warn_about_sources(snapshot: Snapshot, build: Build) -> None:
    if not snapshot.sources:
        warn(f"no Java files in {snapshot.project.root}, so the graph is empty")
    problems = [(path, problem) for path, found in build.problems.items() for problem in found]
    for path, (line, message) in problems[:MOST_WARNINGS]:
        warn(f"{path}:{line}: {message}")
    if len(problems) > MOST_WARNINGS:
        warn(f"{len(problems) - MOST_WARNINGS:,} more like these")


def make_builder(project: Project, *, quiet: bool = False) -> Builder:
    cache = os.environ.get("KG_ACTION_CACHE")
    builder = Builder(
        Path(os.path.expanduser(cache)) if cache else project.cache_folder,
        workers=chosen_workers(),
        progress=_TerminalProgress() if sys.stderr.isatty() and not quiet else None,
    )
    if cache and not builder.cache.is_on_disk:
        warn(f"KG_ACTION_CACHE is {cache}, which cannot be written, so this run keeps no cache")
    return builder


def chosen_workers() -> int | None:
    workers = os.environ.get("KG_ACTION_WORKERS")
    if workers and not (workers.isdecimal() and len(workers) < 10 and int(workers) > 0):
        raise UserError(f"KG_ACTION_WORKERS is {workers!r}", "set it to a whole number of 1 or more, or unset it")
    return int(workers) if workers else None


class _TerminalProgress:
    """One line that rewrites itself, shown only once a run has proved to be long."""

    def __init__(self) -> None:
        self._visible_from = time.monotonic() + _QUIET_SECONDS

    def __call__(self, phase: str, done: int, total: int) -> None:
        if time.monotonic() >= self._visible_from:
            line = f"{phase} {done:,} of {total:,} files" if done < total else ""
            print(f"\r{line:48}\r", end="", file=sys.stderr, flush=True)
