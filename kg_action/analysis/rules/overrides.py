"""Say which methods of supertypes a call is also a call of."""

from collections.abc import Iterator

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, OVERRIDES
from kg_action.graph.uses import Use


def overridden_by(code: Codebase, use: Use) -> Iterator[str]:
    """Outside the project only a method's name is known, so there each supertype is taken to have it."""
    key = ids.member_key(use.target)
    if key.startswith(ids.CONSTRUCTOR_NAME):
        return
    is_outside = ids.is_library_member(use.target)
    reached = [use.through if is_outside else use.target]
    for each in reached:
        reached += [above for above in _directly_above(code, each) if above not in reached]
    for each in reached[1:]:
        if ids.is_member(each):
            yield each
        elif not code.path_of(each):
            yield f"{each}#{key}"


def _directly_above(code: Codebase, node_id: str) -> list[str]:
    if path := code.path_of(node_id):
        outline = code.records.outline(path)
        edges = (each for each in (*outline.inheritance, *outline.outside) if each.source == node_id)
        return [each.target for each in edges if each.relation != OVERRIDES or each.provenance == EXTRACTED]
    from kg_action.analysis.rules.libraries import supertypes_in_jdk  # Reading the JDK's index would slow the hook.

    cls, mark, key = node_id.partition("#")
    return [each + mark + key for each in supertypes_in_jdk(cls)]
