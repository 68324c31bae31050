"""Give the concrete reasons why a symbol may be used although no use of it was found."""

import re
from collections.abc import Iterator

from kg_action.analysis.names import short_name
from kg_action.analysis.unread_uses import property_of, unread_uses
from kg_action.analysis.view import View
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, CONSTRUCTOR, FIELD, INFERRED, INITIALIZER, METHOD, Node
from kg_action.graph.references import READS, WRITES
from kg_action.store.hierarchy import OBJECT
from kg_action.store.store import Store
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
    overridden = view.hierarchy.overridden_outside(subject.id)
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
    if subject.kind == METHOD and property_of(subject):
        return (
            f"Serializers, mappers and templates may call it by reflection, for the property `{property_of(subject)}`."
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
    named = {(name, name), (property_of(subject) or name, cls)}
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
