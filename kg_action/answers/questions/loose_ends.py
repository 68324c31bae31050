"""Name the members on the way to some code that may be run from where no chain shows it."""

import re
from itertools import islice

from kg_action.analysis.names import plain_name
from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import node_of
from kg_action.analysis.unresolved import unresolved_ends
from kg_action.analysis.view import View
from kg_action.frameworks.libraries import is_passive
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph.model import Node
from kg_action.link.facts import IS_ENTRY_POINT, IS_IN_DOUBT, IS_LINKED, IS_MARKED, IS_METHOD
from kg_action.store.files import grouped
from kg_action.wording import listed

_MOST_ENDS = 40
_DOUBTS_NAMED = 2
_FOLDERS = re.compile(r"(?<= )\S+/(?=[^\s/]+\.java:)")


def loose_ends(view: View, reach: Reach) -> list[str]:
    return [*_entered_by_frameworks(view, reach), *_doubts_on_the_way(view, reach), *_unresolved_ends(view, reach)]


def _unresolved_ends(view: View, reach: Reach) -> list[str]:
    found = [f"{plain_name(node.id)} from {plain_name(use.caller)}" for node, use in unresolved_ends(view, reach)]
    return [f"Unresolved calls may lead to a chain's start: {listed(found)}."] if found else []


def _entered_by_frameworks(view: View, reach: Reach) -> list[str]:
    """Name the other annotations at which paths end, since some framework may run the code from there."""
    ends = _with_flags(view, reach, IS_MARKED, IS_ENTRY_POINT | IS_LINKED)
    passed = {trail.toward.fact for trail in reach.trails if trail.toward} if ends else ()
    ends = [fact for fact in ends if fact not in passed]
    annotations = (
        listed(active_annotations(_without_passive(node_of(view, fact)) for fact in ends)) if reach.is_whole else ""
    )
    return [f"Some paths end at methods that a framework may run, for {annotations}."] if annotations else []


def _without_passive(node: Node) -> Node:
    return node._replace(annotations=tuple(each for each in node.annotations if not is_passive(each)))


def _doubts_on_the_way(view: View, reach: Reach) -> list[str]:
    nodes = islice((node_of(view, fact) for fact in _with_flags(view, reach, IS_METHOD | IS_IN_DOUBT)), _MOST_ENDS)
    doubts = ((each, plain_name(node.id)) for node in nodes for each in view.wiring.doubts(node, outward=False))
    found = [f"{listed(names)}: {_FOLDERS.sub('', doubt)}" for doubt, names in grouped(doubts).items()]
    return [f"More may lead to {listed(found, ' And to ', _DOUBTS_NAMED)}"] if found else []


def _with_flags(view: View, reach: Reach, wanted: int, unwanted: int = 0) -> list[int]:
    """Return such of the application's declarations as were reached."""
    flags = view.graph.columns.flags
    facts = [fact for fact in reach.facts if flags[fact] & (wanted | unwanted) == wanted]
    return [fact for fact in facts if not view.is_test(view.graph.path_of(fact))]
