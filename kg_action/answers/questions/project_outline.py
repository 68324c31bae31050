"""Outline the whole project. Nothing is outside it, so its map stands in place of what it uses and what uses it."""

from collections import Counter

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.maps import divide, map_of
from kg_action.analysis.view import View
from kg_action.answers.answer import FLAT, NAMES, Row, Section, declaration_row
from kg_action.answers.questions.overview import map_headline, map_sections
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.java.model import jdk
from kg_action.wording import count

_MOST_USED = 5


def of_whole_project(view: View, paths: list[str]) -> tuple[str, list[Section]]:
    """Return a sentence for the headline, and the sections."""
    code = Codebase(view.store.records, view.store.modules)
    # Tests use everything, and would hide the layers.
    mapped = [path for path in paths if not view.is_test(path)] or paths
    found = map_of(code, divide(code, mapped))
    users, libraries = Counter[str](), Counter[str]()
    for path, used in code.types_used(mapped):
        users.update(cls for cls in used.certain if code.path_of(cls) not in ("", path))
        libraries.update(
            sorted({ids.package_of(cls) for cls in used.certain if not code.path_of(cls)} - jdk.packages() - {""})
        )
    main = [declaration_row(view.store.node(cls)) for cls, _ in users.most_common(_MOST_USED)]
    outside = [
        Row(Node(package, "package", package, ""), (), None, f"{package}, used by {count(files, 'file')}")
        for package, files in libraries.most_common(_MOST_USED)
    ]
    sections = [
        *map_sections(code, found, is_brief=True),
        Section("main_types", "Most used types", main, NAMES),
        Section("libraries", "Most used in libraries", outside, FLAT),
    ]
    return "Outside the tests: " * (len(mapped) < len(paths)) + map_headline(found), sections
