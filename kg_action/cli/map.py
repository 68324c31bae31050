"""`kg-action map`: what depends on what, as text or as a page."""

import argparse
import json
from pathlib import Path

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.maps import Map, divide, map_of
from kg_action.analysis.view import View, view_of
from kg_action.answers.answer import FOUND, JSON_FORMAT, Answer
from kg_action.answers.lookup.scopes import files_meant
from kg_action.answers.questions.overview import map_headline, map_sections
from kg_action.answers.request import BY_CHOICES, TEST_CHOICES, Request, RowFilter
from kg_action.answers.text.pages import render_page
from kg_action.cli.common import make_builder
from kg_action.errors import OK, UserError, printable
from kg_action.files import write_atomically
from kg_action.snapshot.fork_point import find_fork_point
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scope", nargs="?", metavar="SCOPE", help="a package, a module or a folder (default: all)")
    parser.add_argument("--repo", metavar="DIR", help="the project's folder (default: this repository)")
    parser.add_argument("--tests", choices=TEST_CHOICES, default="exclude", help="what to do with test sources")
    parser.add_argument("--by", choices=BY_CHOICES, help="the parts to show (default: the largest that are several)")
    parser.add_argument("--base", metavar="REV", help="mark what was added since HEAD left REV")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the map as JSON")
    output.add_argument("--html", type=Path, metavar="FILE", help="write a page to explore, which needs no network")


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo)
    builder, tree = make_builder(project), WorkTree(project, tolerant=True)
    view = view_of(tree, builder.build(tree))
    paths = _paths_in(view, arguments.scope or ".", arguments.tests)
    base = None
    if arguments.base:
        commit = Commit(project, find_fork_point(project.require_repository("--base"), arguments.base).commit)
        base = view_of(commit, builder.build(commit), view)
    if arguments.html:
        from kg_action.map_page.page import map_page

        write_atomically(arguments.html, map_page(view, paths, base=base, violations=[], new_violations=[]).encode())
        print(printable(f"wrote {arguments.html}"))
        return OK
    code = Codebase(view.store.records, view.store.modules)
    found = map_of(code, divide(code, paths, arguments.by))
    if arguments.json:
        print(json.dumps(_as_json(found), indent=1))
    else:
        print(
            render_page(
                Answer(FOUND, None, map_headline(found), [], {}, map_sections(code, found)), unlimited=True
            ).text
        )
    return OK


def _paths_in(view: View, scope: str, tests: str) -> list[str]:
    _, paths = files_meant(view, scope)
    if not paths:
        raise UserError(f"no Java sources in {scope}", "name a package, a module or a folder")
    return list(filter(RowFilter(view, Request("map", tests=tests)).shows, paths))


def _as_json(found: Map) -> dict[str, object]:
    layers, tangles = found.layering
    return {
        "format": JSON_FORMAT,
        "by": found.division.kind,
        "layers": [[{"name": part, "files": found.sizes[part]} for part in layer] for layer in layers],
        "dependencies": [{"from": a, "to": b, "weight": weight} for (a, b), weight in sorted(found.weights.items())],
        "cycles": [
            {"parts": parts, "breaks": [{"from": a, "to": b} for a, b in breaks], "fewest": is_least}
            for parts, breaks, is_least in tangles
        ],
    }
