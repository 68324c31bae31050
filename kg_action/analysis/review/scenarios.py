"""Find the scenarios that a feature file gained or lost."""

import re
from collections.abc import Iterator

from kg_action.analysis.review.model import Aspect, Detail, Shape, differences, file_node
from kg_action.analysis.view import View
from kg_action.graph.model import Node
from kg_action.java.syntax.decoding import decode_source
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.differences import differing_in_project

_SCENARIO = re.compile(r"^[ \t]*Scenario(?: Outline)?:[ \t]*(.+)", re.MULTILINE)


def changed_scenarios(*, base: View, head: View) -> Iterator[tuple[Node, list[Detail]]]:
    old, new = (view.require_sources().snapshot for view in (base, head))
    for path in (each for each in differing_in_project(old, new) if each.endswith(".feature")):
        if details := list(differences(_scenarios_in(old, path), _scenarios_in(new, path), lambda _: False)):
            yield file_node(path), details


def _scenarios_in(snapshot: Snapshot, path: str) -> Shape:
    [content] = snapshot.read_others([path])
    text = decode_source(content, None).text if isinstance(content, bytes) else ""
    return {(Aspect.SCENARIO, name): name for name in map(str.strip, _SCENARIO.findall(text))}
