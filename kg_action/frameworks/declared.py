"""Find the entry points that bear a team's own annotations, which the settings name."""

from collections.abc import Iterator

from kg_action.frameworks.container.jobs import trigger_of
from kg_action.frameworks.findings import ANY_VERB, EntryPoint, Family, Finding, Gap, Route
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import shown
from kg_action.frameworks.web.spring_web import join
from kg_action.frameworks.web.url_patterns import VERBS
from kg_action.graph import ids
from kg_action.graph.flags import PUBLIC, STATIC
from kg_action.graph.model import METHOD, Node
from kg_action.settings import HTTP, SETTINGS_FILE


def _find_declared(code: Code) -> Iterator[Finding]:
    for written, kind in code.settings.entry_points:
        known = (*code.store.named(ids.type_name(written)), *code.store.outside_named(ids.type_name(written)))
        names = (
            written,
            *sorted(ids.qualified_name(node.id) for node in known if "." not in written and not node.is_member),
        )
        found = [
            entry for method, use in _declared_methods(code, names) for entry in _declared(code, method, use, kind)
        ]
        yield from found or [Gap(kind, f"No method bears @{written}, which {SETTINGS_FILE} names.")]


def _declared_methods(code: Code, names: tuple[str, ...]) -> Iterator[tuple[Node, Use]]:
    """On a class whose methods do not bear it, the annotation means all the public ones."""
    for method in code.annotated_methods(names):
        yield from ((method, use) for use in code.annotations.nearest(code.declarations_of(method), names))
    for cls in (node for node in code.annotations.bearers(names) if node.kind == "class"):
        methods = [each for each in code.store.members(cls.id) if each.kind == METHOD and not each.implicit]
        if not any(code.annotations.on(method.id, names) for method in methods):
            public = (each for each in methods if each.flags & (PUBLIC | STATIC) == PUBLIC)
            yield from ((method, use) for method in public for use in code.annotations.on(cls.id, names))


def _declared(code: Code, method: Node, use: Use, kind: str) -> list[Finding]:
    paths = code.texts(use.first("path", "value")) if kind == HTTP else []
    if not paths:
        return [EntryPoint(method.id, kind, trigger_of(code, use))]
    of_class = [each for each in code.annotations.on(method.owner, (use.name,)) if each.line != use.line]
    prefixes = [text for each in of_class for text in code.texts(each.first("path", "value"))] or [""]
    verbs = [
        each for each in (*code.spelt(use.first("method")).upper().split(","), use.label[1:].upper()) if each in VERBS
    ]
    return [
        Route(method.id, verb, shown(join(prefix, path)))
        for verb in verbs or [ANY_VERB]
        for prefix in prefixes
        for path in paths
    ]


DECLARED = Family("declared", _find_declared, has_routes=True)
