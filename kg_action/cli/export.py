"""`kg-action export`: the work tree's graph, with lines, in a flat form."""

import argparse
import json
import sys

from kg_action.cli.common import add_repo_argument, make_builder, warn_about_sources
from kg_action.errors import OK
from kg_action.extract.export import node_link, reference_rows, site_rows
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

_CELL_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument(
        "--format",
        required=True,
        choices=("sites", "references", "node-link"),
        help="sites: a tab-separated row per call; references: one per name; node-link: JSON lists of nodes and edges",
    )


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo)
    snapshot = WorkTree(project)
    build = make_builder(project).build(snapshot)
    warn_about_sources(snapshot, build)
    if arguments.format == "references":
        for path in build.versions:
            found = reference_rows(path.translate(_CELL_ESCAPES), build.references(path).references())
            sys.stdout.write("".join("\t".join(map(str, row)) + "\n" for row in found))
        return OK
    graph = build.graph()
    if arguments.format == "node-link":
        print(json.dumps(node_link(graph), ensure_ascii=False))
        return OK
    cells = {path: path.translate(_CELL_ESCAPES) for path in graph.files}
    rows = (
        f"{cells[file]}\t{line}\t{cells[target_file]}\t{target_line}\t{name}\t{provenance}\n"
        for file, line, target_file, target_line, name, provenance in site_rows(graph)
    )
    sys.stdout.write("".join(rows))
    return OK
