"""Find the types and members whose names fit a pattern with stars, in the project and in what it uses of libraries."""

import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from glob import escape

from kg_action.analysis.view import View
from kg_action.answers.lookup.symbols import look_up
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.graph.references import UNKNOWN_CLASS


def fitting(view: View, pattern: str) -> list[Node]:
    """A last name with a capital is a type's, as in `*Exception`. Any other is a member's, as in `*Dao.save*`."""
    qualifier, _, name = re.sub("::|#", ".", pattern.partition("(")[0].strip()).rpartition(".")
    if name.lstrip("*")[:1].isupper() and (types := _types(view, f"{qualifier}.{name}".lstrip("."))):
        return types
    fits_name, fits_type = _test(name), _type_test(qualifier or "*")
    if "*" in name:
        members = (each for cls in _types(view, qualifier or "*") for each in view.store.members(cls.id))
        found = [each for each in members if fits_name(each.name) and (each.kind != CONSTRUCTOR or name == "*")]
        # `shop.store.*` means the types of a package.
        return found or (_types(view, f"{qualifier}.{name}") if qualifier else [])
    named = (*view.store.named(name), *view.store.outside_named(name))
    return [each for each in named if each.kind == METHOD and fits_type(each.owner)]


def _types(view: View, pattern: str) -> list[Node]:
    if "*" not in pattern:
        return [node for node in look_up(view, pattern) if node.is_type]
    return list(map(view.store.node, sorted(filter(_type_test(pattern), set(_all_types(view))))))


def _all_types(view: View) -> Iterator[str]:
    for path in view.store.paths:
        yield from (node.id for node in view.store.file(path).outline.nodes if node.is_type and not node.is_local)
        members = (each for each in view.store.references_of(path).targets if ids.is_member(each))
        yield from (ids.named_type(each) for each in members if not each.startswith(UNKNOWN_CLASS))


def _type_test(pattern: str) -> Callable[[str], bool]:
    """A pattern with a dot may begin at any part of the qualified name. One without fits the simple name."""
    if "." not in pattern:
        fits = _test(pattern)
        return lambda type_id: fits(ids.type_name(type_id))
    fits = _test(f"*.{pattern}")
    return lambda type_id: fits(f".{ids.qualified_name(type_id)}")


def _test(pattern: str) -> Callable[[str], bool]:
    compiled = re.compile(translate("*".join(map(escape, pattern.split("*")))))
    return lambda name: compiled.match(name) is not None
