"""`kg-action extract`: write the graph, and say how far it can be trusted."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from kg_action.cli.common import add_repo_argument, make_builder, warn, warn_about_sources
from kg_action.errors import OK, printable
from kg_action.gate.cautions import cautions
from kg_action.gate.store import largest_file, write_graph
from kg_action.gate.stored import StoredFiles
from kg_action.graph.model import MEMBER_KINDS, PROVENANCES, TYPE_KINDS
from kg_action.graph.summary import Summary, summarize
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

_COMMONEST = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, help="where to write (default: graph.json at the root)")
    parser.add_argument("--quiet", action="store_true", help="print warnings and errors only")
    parser.add_argument("--force", action="store_true", help="replace a file that is not our graph, or a newer graph")


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo)
    snapshot = WorkTree(project)
    target = arguments.out or project.root / snapshot.settings.graph
    if (written := Path(os.path.realpath(target))) != project.root and written.is_relative_to(project.root):
        # The attributes of the file that is written decide whether it may show an encrypted source.
        snapshot.settings = snapshot.settings._replace(graph=written.relative_to(project.root).as_posix())
    build = make_builder(project, quiet=arguments.quiet).build(snapshot)
    changed = write_graph(target, build, force=arguments.force)
    StoredFiles(snapshot, snapshot.settings.graph).accept_own(build)
    warn_about_sources(snapshot, build)
    name = str(arguments.out or snapshot.settings.graph)
    for warning in cautions(snapshot, name, largest_file(build)):
        warn(warning)
    if not arguments.quiet:
        files = build.files(name).values()
        size = f"{sum(len(piece) for pieces in files for piece in pieces):,} bytes"
        parts = f" in {len(files) - 1} parts" if snapshot.settings.split else ""
        print(f"{printable(name)}: {'written' if changed else 'unchanged'}, {size}{parts}")
        print(_provenance_report(summarize(build.tallies()), list(build.problems)))
    return OK


def _provenance_report(summary: Summary, troubled: list[str]) -> str:
    external, unresolved = summary.external.total(), summary.unresolved.total()
    more = f" and {len(troubled) - _COMMONEST:,} more" if len(troubled) > _COMMONEST else ""
    rows = {
        "nodes": _counts((kind, summary.nodes[kind]) for kind in ("file", *TYPE_KINDS, *MEMBER_KINDS)),
        "edges": _counts((provenance, summary.edges[provenance]) for provenance in PROVENANCES),
        "calls": _counts([("linked", summary.linked_calls), ("external", external), ("unresolved", unresolved)]),
        "commonest external": _commonest(summary.external),
        "commonest unresolved": _commonest(summary.unresolved),
        "unresolved because": _commonest(summary.reasons),
        "files with errors": printable(", ".join(troubled[:_COMMONEST])) + more or "none",
    }
    return "\n".join(f"  {label:22}{value}" for label, value in rows.items())


def _commonest(counter: Counter[str]) -> str:
    return _counts(sorted(counter.items(), key=lambda item: (-item[1], item[0]))[:_COMMONEST]) or "none"


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{printable(name)} {count:,}" for name, count in counts)
