"""Find the lines on which Kotlin, Groovy, Scala or excluded Java may use a declaration."""

import re
from collections.abc import Iterator

from kg_action.analysis.unkeyed import files_with
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import ACCESS, PRIVATE
from kg_action.graph.model import AMBIGUOUS, FIELD, METHOD, Node
from kg_action.store.store import Store
from kg_action.store.text_search import Form, Occurrence

_ACCESSOR = re.compile(r"(?:get|is|set)([A-Z].*)")
_LEADING_CAPITALS = re.compile(r"\A[A-Z](?:[A-Z]+(?![a-z]))?")
_ON_EVERYTHING = ("java.lang.Object#", "java.lang.Iterable#", "java.util.")
_WITH_PROPERTIES = ("record", "annotation")
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]")


def property_of(method: Node) -> str | None:
    match = _ACCESSOR.fullmatch(method.name)
    if match and not method.is_static and len(method.parameters) == method.name.startswith("set"):
        return match[1][0].lower() + match[1][1:]
    return None


def unread_uses(view: View, subject: Node) -> dict[str, list[int]]:
    """Give each file that is not read the lines on which it may use a declaration. Those that name its class are first.

    Such code may use a value whose class it never names, and Kotlin and Groovy use accessors as properties.
    """
    search, found = view.require_sources().in_other_code, dict[str, set[int]]()
    cls = ids.type_name(subject.owner) if subject.is_member else subject.name
    for name, member in _spellings(view, subject):
        for path in files_with(view.store, search, name):
            if _may_reach(view, path, subject) and name in (names := search.names_in(path)):
                uses = []
                if cls in names or _may_be_on_any_value(view, member, path):
                    forms = _forms_of_use(view.store, member, name, path, names_class=cls in names)
                    uses = _uses_among(search.occurrences(path, name), forms, names_class=cls in names)
                if uses:
                    found.setdefault(path, set()).update(each.line for each in uses)
    paths = sorted(found, key=lambda path: (cls not in search.names_in(path), path))
    return {path: sorted(found[path]) for path in paths}


def _spellings(view: View, subject: Node) -> Iterator[tuple[str, Node]]:
    """Yield the names under which other code may use a declaration, each with the member that it then means."""
    members = [subject]
    if subject.kind == FIELD and subject.file:
        generated = (each for each in view.store.members(subject.owner) if each.implicit and each.kind == METHOD)
        members += [each for each in generated if subject.name in (each.name, property_of(each))]
    for member in members:
        yield member.name, member
        if member.kind == METHOD and property_of(member) and not member.name.startswith("is"):
            # Kotlin lowers all of a leading acronym, and pairs `setOpen` with `isOpen`.
            rest = member.name[len("get") :]
            names = {_LEADING_CAPITALS.sub(lambda found: found[0].lower(), rest), rest[0].lower() + rest[1:]}
            yield from ((name, member) for name in (*names, *[f"is{rest}"] * member.name.startswith("set")))


def _may_reach(view: View, path: str, subject: Node) -> bool:
    """A call of what a method overrides may run it, though its own module is out of sight."""
    store = view.store
    if not subject.file or store.modules.can_see(path, subject.file):
        return True
    above = view.hierarchy.all_above(subject.id) if subject.kind == METHOD else ()
    return any(store.modules.can_see(path, store.node(each).file) for each in above)


def _may_be_on_any_value(view: View, member: Node, path: str) -> bool:
    """Say whether a file may use a member without naming its class.

    Nearly every use of the name of a method of Object or of a collection is on some other class.
    """
    if member.kind not in (METHOD, FIELD) or member.is_static or member.flags & PRIVATE or not member.file:
        return False
    outside = view.hierarchy.overridden_outside(member.id)
    if any(target.startswith(_ON_EVERYTHING) and how != AMBIGUOUS for target, how in outside.items()):
        return False
    names = view.require_sources().in_other_code.names_in(path)
    return bool(member.flags & ACCESS) or names.issuperset(filter(None, ids.package_of(member.id).split(".")))


def _forms_of_use(store: Store, member: Node, name: str, path: str, *, names_class: bool) -> set[Form]:
    if member.kind == FIELD:
        return {Form.REFERRED_TO, Form.READ, Form.ASSIGNED, Form.UPDATED}
    if member.kind != METHOD:
        return set(Form)
    as_property = {Form.REFERRED_TO, Form.UPDATED, Form.ASSIGNED if member.parameters else Form.READ}
    if name != member.name:
        return set() if path.endswith(".java") else as_property
    if names_class:  # It may be imported, overridden, or called without parentheses.
        return set(Form) - {Form.DECLARED, Form.PARAMETER}
    if member.parameters:
        return {Form.REFERRED_TO, Form.CALLED, *[Form.CALLED_WITH_NOTHING] * member.parameters[-1].endswith("...")}
    is_property = name.startswith("is") or path.endswith(".scala") or store.node(member.owner).kind in _WITH_PROPERTIES
    return {Form.REFERRED_TO, Form.CALLED_WITH_NOTHING, *(as_property if is_property else ())}


def _uses_among(occurrences: list[Occurrence], forms: set[Form], *, names_class: bool) -> list[Occurrence]:
    if names_class:
        return [each for each in occurrences if each.form in forms]
    # Without a dot, a name is that of a variable, or of a function that the file declares or imports if there is one.
    is_own = any(each.form in (Form.IMPORTED, Form.DECLARED_AS_METHOD) for each in occurrences)
    bare = (Form.REFERRED_TO, *(() if is_own else (Form.CALLED, Form.CALLED_WITH_NOTHING)))
    return [
        each
        for each in occurrences
        if each.form in forms
        and (each.form in bare if each.qualifier is None else not _CLASS_NAME.match(each.qualifier))
    ]
