"""Give the concrete reasons why a test may run some code although it was not selected."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from kg_action.analysis.names import plain_name
from kg_action.analysis.selector import Search
from kg_action.analysis.view import View
from kg_action.answers.questions.doubts import active_annotations
from kg_action.graph import ids
from kg_action.graph.model import METHOD, TYPE_KINDS, Node
from kg_action.graph.parts import part_paths
from kg_action.graph.paths import is_test_path
from kg_action.snapshot.differences import differing_paths
from kg_action.store.code_text import tokens_by_line
from kg_action.wording import listed


class Reason(Enum):
    OTHER_FILES = "other-files"
    UNREAD_CODE = "unread-code"
    SCENARIO_STEPS = "scenario-steps"
    SKIPPED = "skipped"
    UNKNOWN_RUNNER = "unknown-runner"
    ANNOTATION = "annotation"
    UNKNOWN_LINK = "unknown-link"
    RESOURCE = "resource"
    STRING = "string"
    NOT_SEARCHED = "not-searched"
    TOO_WIDE = "too-wide"


EXPLANATIONS = {
    Reason.OTHER_FILES: "Files changed that any test may depend on",
    Reason.UNREAD_CODE: "Code that is not read, or not fully, may use it",
    Reason.SCENARIO_STEPS: "Steps of scenarios reach it, and their runner is not known",
    Reason.SKIPPED: "Nested repositories and links are skipped",
    Reason.UNKNOWN_RUNNER: "Test code that no known runner calls reaches it",
    Reason.ANNOTATION: "In a test, a framework may run it for an annotation",
    Reason.UNKNOWN_LINK: "Events or messages that could not be worked out may lead to it",
    Reason.RESOURCE: "Resources name it, or what leads to it",
    Reason.STRING: "Strings name it, or what leads to it, as for reflection",
    Reason.NOT_SEARCHED: "Strings were not searched for these names, which reflection may use",
    Reason.TOO_WIDE: "So much of the project leads here that the search ended early, at",
}

_MOST_NAMES_SEARCHED = 20
_STEP_LIBRARIES = ("io.cucumber.", "cucumber.", "org.jbehave.", "com.thoughtworks.gauge.")
_STEP_NAMES = ("Given", "When", "Then")
# A change to one of these cannot decide a test. Under `src`, only the folders of Maven's site are taken for such.
_DOCUMENT = re.compile(
    r"(?:.*/)?src/(?:site|changes|docs?)/.*"
    r"|(?!(?:.*/)?src/)(?:.*\.(?:md|adoc|rst|png|jpe?g|gif|svg)|(?:.*/)?(?:LICENSE|NOTICE|CODEOWNERS|README)[^/]*"
    r"|(?:.*/)?\.(?:gitignore|ignore|editorconfig|mailmap|kg-action\.toml|mcp\.json|pre-commit-config\.yaml))",
    re.DOTALL,
)
_DESCRIPTORS = ("module-info.java", "package-info.java")


class Doubt(NamedTuple):
    reason: Reason
    examples: list[str]

    @property
    def sentence(self) -> str:
        return f"{EXPLANATIONS[self.reason]}: {listed(self.examples)}."


def doubts_about_none(view: View, search: Search) -> Iterator[Doubt]:
    """The search has ended without a test. With no doubt either, no known way remains. The cheapest come first."""
    index, sources = view.index, view.require_sources()
    yield from cut_short(search)
    passed = [node for node in search.declarations() if index.declares(node.id)]
    ends = [node for node in search.dead_ends() if index.declares(node.id)]
    yield from _if_any(Reason.SKIPPED, sources.snapshot.skipped)
    if any(map(is_test_path, (*sources.snapshot.sources, *sources.other_code))):
        in_tests = (node for node in ends if node.kind == METHOD and is_test_path(node.file) and not node.implicit)
        yield from _if_any(Reason.UNKNOWN_RUNNER, (plain_name(node.id) for node in in_tests))
        unexplained = [node for node in ends if not is_test_path(node.file) and not view.wiring.entry_points_of(node)]
        marks = ((active_annotations(index, [node]), node) for node in unexplained if node.kind == METHOD)
        yield from _if_any(Reason.ANNOTATION, (f"{mark} {plain_name(node.id)}" for mark, node in marks if mark))
        unlinked = (node for node in passed if node.kind == METHOD and view.wiring.doubts(node, outward=False))
        yield from _if_any(Reason.UNKNOWN_LINK, (plain_name(node.id) for node in unlinked))
        yield from unread_users(view, passed, in_tests_too=True)
        yield from _from_text(view, [*search.starts, *unexplained, *search.classes_never_made()])


def cut_short(search: Search) -> list[Doubt]:
    return _if_any(Reason.TOO_WIDE, [plain_name(search.declarations()[-1].id)] if search.was_cut_short else [])


def unknown_runners(view: View, search: Search) -> list[Doubt]:
    """Name the steps of Cucumber and the like. They belong to no test class, because text files call them."""

    def is_step(node: Node) -> bool:
        return any(each.startswith(_STEP_LIBRARIES) or each in _STEP_NAMES for each in view.index.annotations_of(node))

    return _if_any(Reason.SCENARIO_STEPS, (plain_name(node.id) for node in search.declarations() if is_step(node)))


def unread_users(view: View, nodes: Sequence[Node], *, in_tests_too: bool = False) -> list[Doubt]:
    """Name the code that is missing from the graph, and through which a test may get to one of the declarations."""
    sources, unread = view.require_sources(), set(view.index.unread_files())
    other_code = [path for path in sources.other_code if in_tests_too or not is_test_path(path)]
    damaged = [path for path in view.index.problems if path not in unread]
    paths = sources.holding([*other_code, *damaged], _with_classes(nodes)) if nodes else []
    return _if_any(Reason.UNREAD_CODE, [*paths, *(sorted(unread) if nodes else ())])


def changes_unseen(*, base: View, head: View) -> list[Doubt]:
    """Name the changed files of which the graph cannot say whom they concern."""
    old, new = base.require_sources().snapshot, head.require_sources().snapshot

    def is_new_descriptor(path: str) -> bool:
        return path.endswith(_DESCRIPTORS) and _code_of(base, path) != _code_of(head, path)

    damaged = {*base.index.problems, *head.index.problems}
    read = (
        path
        for path, _ in old.sources.items() ^ new.sources.items()
        if path not in damaged and not is_new_descriptor(path)
    )
    graphs = (path for side in (old, new) for path in (side.settings.graph, *part_paths(side.settings.graph)))
    unchanged = (path for path, _ in old.sources.items() & new.sources.items())
    known = {new.project.prefix + path for path in (*read, *unchanged, *graphs)}
    paths = (path for path in differing_paths(old, new) if path not in known and not _DOCUMENT.fullmatch(path))
    return _if_any(Reason.OTHER_FILES, paths)


def _code_of(view: View, path: str) -> list[str]:
    sources = view.require_sources()
    return list(chain.from_iterable(tokens_by_line(sources.text(path)))) if path in sources.snapshot.sources else []


def _from_text(view: View, nodes: list[Node]) -> Iterator[Doubt]:
    sources = view.require_sources()
    names = list(dict.fromkeys(node.name for node in nodes))
    if places := next(filter(None, map(sources.strings_naming, names[:_MOST_NAMES_SEARCHED])), None):
        yield Doubt(Reason.STRING, places)
    else:
        yield from _if_any(Reason.NOT_SEARCHED, names[_MOST_NAMES_SEARCHED:])
    yield from _if_any(Reason.RESOURCE, sources.holding(sources.resources, _with_classes(nodes)))


def _if_any(reason: Reason, examples: Iterable[str]) -> list[Doubt]:
    found = list(dict.fromkeys(examples))
    return [Doubt(reason, found)] if found else []


def _with_classes(nodes: Sequence[Node]) -> set[tuple[str, str]]:
    return {
        (node.name, node.name if node.kind in TYPE_KINDS else ids.type_name(ids.named_type(node.id))) for node in nodes
    }
