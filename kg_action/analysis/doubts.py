"""Give the concrete reasons why a symbol may be used although no use of it was found."""

import re
from collections.abc import Iterator

from kg_action.analysis.names import short_name
from kg_action.analysis.view import View
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph import ids
from kg_action.graph.flags import ACCESS, PRIVATE
from kg_action.graph.model import AMBIGUOUS, CALLS, CONSTRUCTOR, FIELD, INFERRED, INITIALIZER, METHOD, Node
from kg_action.graph.references import READS, WRITES
from kg_action.store.hierarchy import OBJECT
from kg_action.store.store import Store
from kg_action.store.text_search import Form, Occurrence
from kg_action.wording import count, listed

_SERIALIZATION = frozenset(
    (
        "serialVersionUID",
        "serialPersistentFields",
        "readObject",
        "readObjectNoData",
        "writeObject",
        "readResolve",
        "writeReplace",
    )
)
_FACTORIES = ("valueOf", "fromString", "of", "from")
_ACCESSOR = re.compile(r"(?:get|is|set)([A-Z].*)")
_LEADING_CAPITALS = re.compile(r"\A[A-Z](?:[A-Z]+(?![a-z]))?")
_ON_EVERYTHING = ("java.lang.Object#", "java.lang.Iterable#", "java.util.")
_WITH_PROPERTIES = ("record", "annotation")
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]")


def doubts_about(view: View, subject: Node) -> list[str]:
    doubts = [*_from_declaration(view, subject), *_from_text(view, subject)] if subject.file else []
    return doubts + not_searched(view)


def not_searched(view: View) -> list[str]:
    """Name the places that could hold anything, because not even their text was searched."""
    skipped = view.require_sources().skipped
    return [f"Nested repositories and links are skipped: {listed(skipped)}."] if skipped else []


def outside_override(view: View, subject: Node) -> list[str]:
    """Say so if a method is known to override one of the JDK or a library, whose code may then run it."""
    store = view.store
    if subject.kind != METHOD or not subject.file:
        return []
    if ids.is_library_member(subject.id):
        return ["It is inherited from a library: overloads are merged, and calls on the library's own type not seen."]
    overridden = view.hierarchy.overridden_outside([subject.id, *view.hierarchy.all_above(subject.id)])
    certain = [target for target, provenance in overridden.items() if provenance != AMBIGUOUS]
    if not certain:
        return []
    owners = listed([ids.owner_of(target) for target in certain], " or ")
    sentence = f"It overrides a method of {owners}, so JDK or library code may run it."
    of_object = f"{OBJECT}#{subject.name}{ids.LIBRARY_PARAMETERS}"
    found = store.references_to(of_object, CALLS) if of_object in certain else []
    if calls := sum(len(places) for binding, places in found if binding.receiver == OBJECT):
        sentence += f" So may {count(calls, 'call')} on a plain Object: ask for Object.{subject.name}."
    return [sentence]


def _from_declaration(view: View, subject: Node) -> Iterator[str]:
    store, is_type = view.store, subject.is_type
    owner = subject if is_type else store.node(subject.owner)
    # A framework that knows an interface's method runs the implementation.
    bearers = [subject, *map(store.node, () if is_type else view.hierarchy.all_above(subject.id))]
    if own := listed(active_annotations([*bearers, *(store.members(subject.id) if is_type else ())])):
        yield f"A framework may use it for its annotations{', or those of its members' if is_type else ''}: {own}."
    elif not is_type and (around := listed(active_annotations([owner]))):
        yield f"A framework may use it for the annotations of its class: {around}."
    above = store.above_outside(subject.id)
    if outside := [ids.qualified_name(edge.target) for edge in above if is_type or edge.provenance == AMBIGUOUS]:
        relation = "is a subtype" if is_type else "may override a method"
        yield f"It {relation} of {listed(outside)}, which is outside the project."
    if subject.kind == METHOD and (overrides := store.below(subject.id)):
        yield f"It is overridden, as by {listed([short_name(edge.source) for edge in overrides])}."
    if reason := _convention(view, subject) or _reflective_creation(store, subject, owner):
        yield reason
    if subject.kind in (METHOD, CONSTRUCTOR):
        yield from _from_namesakes(view, subject, owner)


def _from_namesakes(view: View, method: Node, owner: Node) -> Iterator[str]:
    store = view.store
    lineage = [owner.id, *view.hierarchy.all_above(owner.id)] if method.kind == METHOD else [owner.id]
    namesakes = [each for cls in lineage for each in store.members(cls) if each.name == method.name and each != method]
    # JUnit takes a parameterized test's arguments from the method of the same name.
    if any(each.endswith("MethodSource") for node in namesakes for each in node.annotations):
        yield "A test of the same name bears @MethodSource, and may take its arguments from it."
    arity = len(method.parameters)
    overloads = (each for each in namesakes if len(each.parameters) == arity)
    guessed = [edge for overload in overloads for edge in store.calls_to(overload.id) if edge.provenance == INFERRED]
    if places := sorted(f"{store.node(edge.source).file}:{edge.lines[0]}" for edge in guessed):
        yield f"Calls were bound to another overload by a guess about a library's types: {listed(places)}."


def _reflective_creation(store: Store, subject: Node, owner: Node) -> str | None:
    parameters = subject.parameters if subject is not owner else ()
    is_factory = subject.kind == METHOD and subject.is_static and subject.name in _FACTORIES
    if (is_factory or subject.kind == CONSTRUCTOR) and parameters == ("String",):
        return "Serializers and web frameworks call it by reflection, to convert a string."
    if subject.kind != CONSTRUCTOR:
        return None
    if not parameters:
        return "Serializers, mappers and containers call a constructor without parameters by reflection."
    constructors = [member for member in store.members(owner.id) if member.kind == CONSTRUCTOR]
    is_never_made = not any(store.references_to(each.id, CALLS) for each in constructors)
    if is_never_made and set(store.files_referring_to(owner.id)) - {owner.file}:
        return "Other files use its class although no constructor is called, so one may be called by reflection."
    return None


def _convention(view: View, subject: Node) -> str | None:
    if subject.name in _SERIALIZATION:
        return "Java's serialization finds it by its name."
    if any(
        ids.owner_of(each).endswith(("MBean", "MXBean")) for each in (subject.id, *view.hierarchy.all_above(subject.id))
    ):
        return "JMX calls the methods of an MBean interface."
    if subject.kind == INITIALIZER:
        return "It runs when its class is initialized or instantiated: ask for its impact."
    if subject.kind == METHOD and _property_of(subject):
        return (
            f"Serializers, mappers and templates may call it by reflection, for the property `{_property_of(subject)}`."
        )
    if subject.kind == FIELD:
        generated = {
            source
            for use in (READS, WRITES)
            for _, found in view.store.references_to(subject.id, use)
            for source, _ in found
        }
        if generated:
            names = sorted({ids.member_name(member) for member in generated})
            return f"Generated members use it, which serializers and mappers call by reflection: {listed(names)}."
    return None


def _property_of(method: Node) -> str | None:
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
        for path in search.with_text(name):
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
        members += [each for each in generated if subject.name in (each.name, _property_of(each))]
    for member in members:
        yield member.name, member
        if member.kind == METHOD and _property_of(member) and not member.name.startswith("is"):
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
    declarations = [member.id, *view.hierarchy.all_above(member.id)]
    outside = view.hierarchy.overridden_outside(declarations)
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


def strings_naming(view: View, name: str) -> list[str]:
    """Return the places of the Java strings that hold a name as code does, and not as a word of a sentence."""
    if not (paths := view.store.strings.with_text(name)):
        return []
    word = re.escape(name)
    as_code = re.compile(rf'[".#:]{word}(?:"|(?=[.#(]\w))|(?<![\w$]){word}\(|[@#]{word}\b')
    places = {
        (path, line)
        for path in paths
        for text, lines in view.store.whole_file(path).string_lines.items()
        if name in text and as_code.search(text)
        for line in lines
    }
    return [f"{path}:{line}" for path, line in sorted(places)]


def _from_text(view: View, subject: Node) -> Iterator[str]:
    store, sources, name = view.store, view.require_sources(), subject.name
    cls = name if subject.is_type else ids.type_name(subject.owner)
    named = {(name, name), (_property_of(subject) or name, cls)}
    with_class = sources.in_resources.holding({(word, cls) for word, _ in named})
    if resources := list(dict.fromkeys(with_class + sources.in_resources.holding(named))):
        yield f"Resources hold its name: {listed(resources)}."
    # `gaps` has already listed the uses in other code. What is left may hand the name to reflection.
    search, known = sources.in_other_code, unread_uses(view, subject)
    holding = (
        path
        for word, other in named
        for path in search.holding({(word, other)})
        if search.is_outside_comments(path, word)
    )
    if code := sorted({path for path in holding if path not in known and store.modules.can_see(path, subject.file)}):
        yield f"Code that is not read holds its name: {listed(code)}."
    if strings := strings_naming(view, name):
        yield f"Strings hold its name, as for reflection or in an annotation: {listed(strings)}."
    if subject.kind == METHOD and not subject.is_static and (places := _calls_on_missing_classes(store, subject)):
        yield f"Calls of that name are made on a library's values, or on a class without sources: {listed(places)}."


def _calls_on_missing_classes(store: Store, method: Node) -> list[str]:
    """A class that is missing although its name is local may be generated, and may extend one of the project's."""
    places = [(call.caller, call.line) for call in store.calls_on_unknown_classes(method.name)]
    own_root = ids.package_of(method.id).split(".")[:2]
    for node in store.outside_named(method.name):
        if ids.package_of(node.id).split(".")[:2] in ([""], own_root):
            places += [place for _, found in store.references_to(node.id, CALLS) for place in found]
    return sorted(f"{store.node(source).file}:{line}" for source, line in places)
