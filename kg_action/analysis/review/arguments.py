"""Say how the annotations of a declaration differ. Arguments are shown only where they cannot be a key's value."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.values.evaluation import Term
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.model import Node

_SHOWN = (
    *("com.fasterxml.jackson.", "io.swagger.", "org.mapstruct.", "org.junit.jupiter.api.Dis"),
    *(f"{root}.{name}." for root in ("jakarta", "javax") for name in ("validation", "persistence")),
    *(f"org.springframework.{name}.annotation." for name in ("cache", "transaction", "context", "core")),
)
_PROSE = ("description", "summary", "notes", "example", "defaultValue", "message")
_IDLE = ("Override", "SafeVarargs", "Serial")
_LONGEST = 80


class _Written(NamedTuple):
    type: str
    shown: dict[str, str]
    digest: int  # This covers all its arguments.
    keys: frozenset[str]

    def spelt(self, keys: Container[str] | None = None) -> str:
        wanted = {key: text for key, text in self.shown.items() if keys is None or key in keys}
        parts = [text if key == "value" else f"{key} = {text}" for key, text in wanted.items()]
        inside = ", ".join(parts + ["…"] * (len(wanted) < len(self.keys)))
        return f"@{ids.type_name(self.type)}" + f"({inside})" * bool(inside)


def annotation_details(
    old: Node, new: Node, is_wanted: Callable[[Annotation], bool], *, base: View, head: View
) -> Iterator[Detail]:
    return _differences(_annotations(base, old, is_wanted), _annotations(head, new, is_wanted))


def parameter_annotation_details(old: Node, new: Node, *, base: View, head: View) -> Iterator[Detail]:
    """Parameters go by their names."""
    known = {each.name: each for each in base.store.described(old.id).parameters}
    for parameter in (each for each in head.store.described(new.id).parameters if each.name in known):
        before = _by_name(base, old.file, known[parameter.name].annotations)
        for detail in _differences(before, _by_name(head, new.file, parameter.annotations)):
            was, now = (text and f"{text} on {parameter.name}" for text in (detail.before, detail.after))
            yield detail._replace(before=was, after=now)


def spelt_annotations(view: View, node: Node) -> list[str]:
    return [each.spelt() for each in _annotations(view, node, bool).values()]


def _differences(before: dict[str, _Written], after: dict[str, _Written]) -> Iterator[Detail]:
    for name in {**after, **before}:
        was, now = before.get(name), after.get(name)
        if not was or not now:
            yield Detail(Aspect.ANNOTATION, was.spelt() if was else "", now.spelt() if now else "")
        elif was.digest != now.digest:
            yield _of_arguments(was, now)


def _of_arguments(was: _Written, now: _Written) -> Detail:
    """An import may hide on one side whose annotation it is."""
    differing = [key for key in {**was.shown, **now.shown} if was.shown.get(key) != now.shown.get(key)]
    if differing and was.type == now.type:
        return Detail(Aspect.ANNOTATION, was.spelt(differing), now.spelt(differing))
    return Detail(Aspect.NEW_ARGUMENTS, after=now.spelt(None if ids.type_name(now.type) == "Value" else ()))


def _annotations(view: View, node: Node, is_wanted: Callable[[Annotation], bool]) -> dict[str, _Written]:
    own = () if node.implicit else view.store.described(node.id).annotations
    return _by_name(view, node.file, filter(is_wanted, own))


def _by_name(view: View, path: str, annotations: Iterable[Annotation]) -> dict[str, _Written]:
    return {
        name: _Written(each.type, dict(_shown(view, path, each)), each.digest, frozenset(each.elements))
        for each in annotations
        if (name := ids.type_name(each.type)) not in _IDLE
    }


def _shown(view: View, path: str, annotation: Annotation) -> Iterator[tuple[str, str]]:
    is_value = ids.type_name(annotation.type) == "Value"
    for key, value in annotation.elements.items() if is_value or annotation.type.startswith(_SHOWN) else ():
        text = "" if key in _PROSE else without_defaults(view.wiring.code.spelt(Term(path, value)))
        if text and shown(UNKNOWN) not in text and (not is_value or "${" in text):
            yield key, text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
