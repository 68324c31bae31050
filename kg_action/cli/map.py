"""`kg-action map`: what depends on what, as text or as a page."""

import argparse
import json
from pathlib import Path

from kg_action.analysis.architecture.layers import Pair
from kg_action.analysis.architecture.maps import Map, divide, divide_like, map_of
from kg_action.analysis.rules.idle import Vocabulary
from kg_action.analysis.rules.patterns import Name
from kg_action.analysis.rules.version import Version
from kg_action.answers.answer import FOUND, JSON_FORMAT, Answer
from kg_action.answers.lookup.scopes import files_meant
from kg_action.answers.questions.overview import map_headline, map_sections
from kg_action.answers.request import BY_CHOICES, TEST_CHOICES, Request, RowFilter
from kg_action.answers.text.pages import render_page
from kg_action.cli.common import make_builder, warn_about_sources
from kg_action.errors import OK, UserError, printable
from kg_action.files import write_atomically
from kg_action.snapshot.fork_point import base_commit
from kg_action.snapshot.project import find_project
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
    builder, tree = make_builder(project), WorkTree(project)
    head, scope = Version(tree, builder.build(tree)), arguments.scope or "."
    base = head.base_at(base_commit(project, arguments.base)[0], builder) if arguments.base is not None else None
    warn_about_sources(tree, head.build)
    if arguments.scope and not _files_in(head, scope, "include"):
        near = Vocabulary(head.code).nearest(Name(scope, head.code))
        hint = f"did you mean `{near}`?" if near else "name a package, a module or a folder"
        raise UserError(f"no Java sources in {scope}", hint)
    paths = _files_in(head, scope, arguments.tests)
    if arguments.html:
        from kg_action.map_page.page import map_page

        write_atomically(arguments.html, map_page(head, base, paths, arguments.by).encode())
        print(printable(f"wrote {arguments.html}"))
        return OK
    found, added = map_of(head.code, divide(head.code, paths, arguments.by)), set[Pair]()
    if base:
        earlier = divide_like(base.code, _files_in(base, scope, arguments.tests), found.division)
        added = found.weights.keys() - map_of(base.code, earlier).weights.keys()
    if arguments.json:
        print(json.dumps(_as_json(found, added), indent=1))
    else:
        answer = Answer(FOUND, None, map_headline(found), [], {}, map_sections(head.code, found, added))
        print(render_page(answer, unlimited=True).text)
    return OK


def _files_in(version: Version, scope: str, tests: str) -> list[str]:
    """A module may also go by its name in the build."""
    view = version.view
    paths = files_meant(view, scope)[1] or list(filter(Name(scope, version.code).module_around, view.store.paths))
    return list(filter(RowFilter(view, Request("map", tests=tests)).shows, paths))


def _as_json(found: Map, added: set[Pair]) -> dict[str, object]:
    layers, tangles = found.layering
    return {
        "format": JSON_FORMAT,
        "by": found.division.kind,
        "layers": [[{"name": part, "files": found.sizes[part]} for part in layer] for layer in layers],
        "dependencies": [
            {"from": a, "to": b, "weight": weight, "new": (a, b) in added}
            for (a, b), weight in sorted(found.weights.items())
        ],
        "cycles": [
            {"parts": parts, "breaks": [{"from": a, "to": b} for a, b in breaks], "fewest": is_least}
            for parts, breaks, is_least in tangles
        ],
    }
