"""Give the concrete reasons why a test may run some code although it was not selected."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from kg_action.analysis.doubts import strings_naming
from kg_action.analysis.names import plain_name
from kg_action.analysis.selection.search import Search, Starts
from kg_action.analysis.trails import node_of
from kg_action.analysis.view import View
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.graph.parts import part_paths
from kg_action.link.solver import SCENARIOS_BIT
from kg_action.snapshot.differences import differing_paths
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
    # Reports of earlier releases may hold these two.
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

# A change to one of these cannot decide a test. Under `src`, only the folders of Maven's site are taken for such.
_DOCUMENT = re.compile(
    r"(?:.*/)?src/(?:site|changes|docs?)/.*"
    r"|(?!(?:.*/)?src/)(?:.*\.(?:md|adoc|rst|png|jpe?g|gif|svg)|(?:.*/)?(?:LICENSE|NOTICE|CODEOWNERS|README)[^/]*"
    r"|(?:.*/)?\.(?:gitignore|ignore|editorconfig|mailmap|kg-action\.toml|mcp\.json|pre-commit-config\.yaml))",
    re.DOTALL,
)
_DESCRIPTORS = ("module-info.java", "package-info.java")


class SelectionDoubt(NamedTuple):
    reason: Reason
    examples: list[str]

    @property
    def sentence(self) -> str:
        return f"{EXPLANATIONS[self.reason]}: {listed(self.examples)}."


def doubts_about_none(starts: Starts) -> Iterator[SelectionDoubt]:
    """No test was found. With no doubt either, no known way remains. The cheapest come first."""
    view, sources = starts.view, starts.view.require_sources()
    yield from _if_any(Reason.SKIPPED, sources.skipped)
    if not any(map(view.is_test, chain(view.store.paths, sources.other_code))):
        return
    search = Search(starts, ~SCENARIOS_BIT, passes_dead_code=True)
    deque(search.levels(), maxlen=0)
    ends = [node for fact in search.dead_ends() if view.store.declares((node := node_of(view, fact)).id)]
    in_tests = (node for node in ends if node.kind == METHOD and view.is_test(node.file) and not node.implicit)
    yield from _if_any(Reason.UNKNOWN_RUNNER, (plain_name(node.id) for node in in_tests))
    unexplained = [node for node in ends if not view.is_test(node.file) and not view.wiring.entry_points_of(node)]
    marks = ((listed(active_annotations([node])), node) for node in unexplained if node.kind == METHOD)
    yield from _if_any(Reason.ANNOTATION, (f"{mark} {plain_name(node.id)}" for mark, node in marks if mark))
    passed = [node for fact in search.declarations() if view.store.declares((node := node_of(view, fact)).id)]
    unlinked = (node for node in passed if node.kind == METHOD and view.wiring.doubts(node, outward=False))
    yield from _if_any(Reason.UNKNOWN_LINK, (plain_name(node.id) for node in unlinked))
    yield from unread_users(view, passed, in_tests_too=True)
    never_made = (node_of(view, fact) for fact in search.objects_never_made())
    yield from _from_text(view, [*starts.nodes, *unexplained, *never_made])


def scenario_steps(starts: Starts) -> list[SelectionDoubt]:
    """Name the steps of Cucumber and the like. They belong to no test class, because text files call them."""
    levels = Search(starts, starts.classes & SCENARIOS_BIT).levels()
    steps = (node_of(starts.view, found.fact) for level in levels for found in level.found)
    return _if_any(Reason.SCENARIO_STEPS, (plain_name(node.id) for node in steps))


def unread_users(view: View, nodes: Sequence[Node], *, in_tests_too: bool = False) -> list[SelectionDoubt]:
    """Name the code that is missing from the graph, and through which a test may get to one of the declarations."""
    names = _with_classes(nodes)
    other_code = view.require_sources().in_other_code.holding(names)
    paths = [
        *(path for path in other_code if in_tests_too or not view.is_test(path)),
        *view.in_damaged_files.holding(names),
    ]
    return _if_any(Reason.UNREAD_CODE, [*paths, *(sorted(view.store.unread_files) if nodes else ())])


def changes_unseen(*, base: View, head: View) -> list[SelectionDoubt]:
    """Name the changed files of which the graph cannot say whom they concern."""
    old, new = base.require_sources().snapshot, head.require_sources().snapshot

    def is_new_descriptor(path: str) -> bool:
        return path.endswith(_DESCRIPTORS) and _descriptor_digest(base, path) != _descriptor_digest(head, path)

    damaged = {*base.store.problems, *head.store.problems}
    read = (
        path
        for path, _ in old.sources.items() ^ new.sources.items()
        if path not in damaged and not is_new_descriptor(path)
    )
    graphs = (path for each in (old, new) for path in (each.settings.graph, *part_paths(each.settings.graph)))
    unchanged = (path for path, _ in old.sources.items() & new.sources.items())
    known = {new.project.prefix + path for path in (*read, *unchanged, *graphs)}
    paths = (path for path in differing_paths(old, new) if path not in known and not _DOCUMENT.fullmatch(path))
    return _if_any(Reason.OTHER_FILES, paths)


def _descriptor_digest(view: View, path: str) -> int | None:
    return view.store.description_of(path).descriptor_digest if path in view.store.paths else None


def _from_text(view: View, nodes: list[Node]) -> Iterator[SelectionDoubt]:
    names = dict.fromkeys(node.name for node in nodes)
    yield from _if_any(Reason.STRING, next(filter(None, (strings_naming(view, name) for name in names)), ()))
    yield from _if_any(Reason.RESOURCE, view.require_sources().in_resources.holding(_with_classes(nodes)))


def _if_any(reason: Reason, examples: Iterable[str]) -> list[SelectionDoubt]:
    found = list(dict.fromkeys(examples))
    return [SelectionDoubt(reason, found)] if found else []


def _with_classes(nodes: Sequence[Node]) -> set[tuple[str, str]]:
    return {(node.name, node.name if node.is_type else ids.type_name(ids.named_type(node.id))) for node in nodes}
