"""Say how the annotations of a declaration differ. Arguments are shown only where they cannot be a key's value."""

from collections.abc import Callable, Iterator

from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.values.evaluation import Term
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


def annotation_details(
    old: Node | None, new: Node, is_wanted: Callable[[Annotation], bool], *, base: View, head: View
) -> Iterator[Detail]:
    before, after = _annotations(base, old, is_wanted), _annotations(head, new, is_wanted)
    for name in {**after, **before}:
        (was, old_digest), (now, new_digest) = (each.get(name, ({}, None)) for each in (before, after))
        if old_digest is None or new_digest is None:
            text = _spelt(name, was or now)
            yield Detail(Aspect.ANNOTATION, *(("", text) if old_digest is None else (text, "")))
        elif differing := [key for key in {**was, **now} if was.get(key) != now.get(key)]:
            first, second = (_spelt(name, {key: side[key] for key in differing if key in side}) for side in (was, now))
            yield Detail(Aspect.ANNOTATION, first, second)
        elif old_digest != new_digest:
            yield Detail(Aspect.NEW_ARGUMENTS, after=_spelt(name, now if name == "Value" else {}))


def spelt_annotations(view: View, node: Node, is_wanted: Callable[[Annotation], bool]) -> list[str]:
    return [_spelt(name, arguments) for name, (arguments, _) in _annotations(view, node, is_wanted).items()]


def _annotations(
    view: View, node: Node | None, is_wanted: Callable[[Annotation], bool]
) -> dict[str, tuple[dict[str, str], int | None]]:
    """Give each one's arguments that may be shown, and the digest of all."""
    found: dict[str, tuple[dict[str, str], int | None]] = {}
    for each in filter(is_wanted, view.store.described(node.id).annotations) if node and not node.implicit else ():
        name, path = ids.type_name(each.type), node.file if node else ""
        wanted = (
            key for key in each.elements if key not in _PROSE and (name == "Value" or each.type.startswith(_SHOWN))
        )
        texts = {key: without_defaults(view.wiring.code.spelt(Term(path, each.elements[key]))) for key in wanted}
        if name not in _IDLE:
            found[name] = {key: text for key, text in texts.items() if name != "Value" or "${" in text}, each.digest
    return found


def _spelt(name: str, arguments: dict[str, str]) -> str:
    texts = {key: text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for key, text in arguments.items()}
    inside = ", ".join(text if key == "value" else f"{key} = {text}" for key, text in texts.items())
    return f"@{name}" + f"({inside})" * bool(inside)
