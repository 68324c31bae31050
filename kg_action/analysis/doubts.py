"""Give the concrete reasons why a symbol may be used although no use of it was found."""

import re
from collections.abc import Callable, Iterable, Iterator

from kg_action.analysis.annotation_roles import AnnotationRoles
from kg_action.analysis.names import short_name
from kg_action.analysis.names_in_resources import NamesInResources
from kg_action.analysis.names_in_strings import NamesInStrings
from kg_action.analysis.reflection import Reflection, is_launched
from kg_action.analysis.unkeyed import WiringAnswers, files_with
from kg_action.analysis.unread_uses import property_of, unread_uses
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE, VARARGS
from kg_action.graph.model import AMBIGUOUS, CALLS, CONSTRUCTOR, INFERRED, METHOD, Node
from kg_action.store.hierarchy import OBJECT
from kg_action.store.store import Store
from kg_action.wording import count, listed

# A library's signatures are unknown, but these common types are known to declare only the methods that fit.
_DECLARED_BY = {
    r"org\.springframework\.data\..*\w(?:Repository|Executor)": (
        r"(?:save|insert|find|exists|count|delete|get|getReference)(?:All|One)?(?:By|ById)?(?:AndFlush|InBatch)?|flush"
    ),
    r"org\.springframework\.data\.domain\.(?:Persistable|Auditable)": r"getId|isNew|[gs]et(?:Created|LastModified)\w+",
    r"org\.springframework\..*\.(?:InitializingBean|DisposableBean|Ordered)": "afterPropertiesSet|destroy|getOrder",
    r"org\.springframework\..*\.ApplicationListener": "onApplicationEvent|supportsAsyncExecution",
    r"org\.springframework\.(?:beans|context)\..*Aware": r"set\w+",
    r"org\.springframework\.security\..*\.(?:UserDetails|GrantedAuthority)": r"(?:get|is)\w+",
}


def doubts_about(view: View, subject: Node) -> list[str]:
    return [*(Doubts(view, WiringAnswers(view)).about(subject) if subject.file else ()), *not_searched(view)]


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


class Doubts:
    """Keep what is worked out about one class for its other members. Only files that `counts` accepts give doubts."""

    def __init__(self, view: View, wired: WiringAnswers, counts: Callable[[str], bool] = bool) -> None:
        self._view = view
        self._store = view.store
        self._counts = counts
        self._wired = wired
        self.roles = AnnotationRoles(view.store)
        self._reflection = Reflection(view, self.roles, counts)
        self._resources = NamesInResources(view)
        self._strings = NamesInStrings(view, counts)
        self._on_missing_classes = view.store.reads.cache(
            lambda name, root: self._places(_calls_on_missing_classes(view.store, name, root))
        )

    def about(self, subject: Node) -> Iterator[str]:
        """Those that cost least to find come first."""
        yield from self._of_type(subject) if subject.is_type else self._of_member(subject)
        yield from self._from_text(subject)
        if subject.kind == METHOD and (overrides := [each for each in self._overrides(subject) if self._may_run(each)]):
            yield f"It is overridden, as by {listed([short_name(each.id) for each in overrides])}."

    def _of_type(self, cls: Node) -> Iterator[str]:
        store, lineage = self._store, [cls.id, *self._view.hierarchy.all_above(cls.id)]
        members = [*store.members(cls.id), *store.fields(cls.id)]
        if own := listed(self.roles.finding([cls, *members])):
            yield f"A framework may use it for its annotations, or those of its members: {own}."
        elif inherited := self.roles.finding(
            part for each in lineage[1:] for part in (store.node(each), *store.members(each))
        ):
            yield f"A framework may use it for the annotations that it inherits: {listed(inherited)}."
        # The JDK finds a class only by its name, which a resource or a string then holds.
        above = (ids.qualified_name(edge.target) for each in lineage for edge in store.above_outside(each))
        if outside := [each for each in above if not each.startswith("java.")]:
            yield f"It is a subtype of {listed(outside)}, which is outside the project."
        if any(map(is_launched, members)):
            yield "The JVM starts a program with it."

    def _of_member(self, member: Node) -> Iterator[str]:
        store = self._store
        # A framework that knows an interface's method runs the implementation.
        if own := listed(self.roles.finding([member, *map(store.node, self._view.hierarchy.all_above(member.id))])):
            yield f"A framework may use it for its annotations: {own}."
        guessed = self._view.hierarchy.overridden_outside(member.id).items() if member.kind == METHOD else ()
        outside = [ids.qualified_name(target) for target, provenance in guessed if provenance == AMBIGUOUS]
        if outside := [each for each in outside if _may_declare(each, member)]:
            yield f"It may override a method of {listed(outside)}, which is outside the project."
        yield from self._reflection.reasons(member)
        if member.kind in (METHOD, CONSTRUCTOR):
            yield from self._from_namesakes(member)

    def _overrides(self, method: Node) -> list[Node]:
        return list(map(self._store.node, self._view.hierarchy.at_or_below(method.id)[1:]))

    def _may_run(self, override: Node) -> bool:
        view = self._view
        if any(map(self._counts, self._store.files_referring_to(override.id))):
            return True
        if not self._counts(override.file):
            return False
        is_called, _ = self._wired.about(override)
        return bool(is_called or outside_override(view, override) or next(self._of_member(override), None))

    def _from_namesakes(self, method: Node) -> Iterator[str]:
        store = self._store
        lineage = {method.owner} if method.kind == CONSTRUCTOR else self._view.hierarchy.ancestors_of(method.owner)
        files = (store.file(store.node(each).file) for each in lineage if store.declares(each))
        named = {each for file in files for each in file.named.get(method.name, ()) if each.owner in lineage}
        namesakes = [each for each in named if each != method and each.kind == method.kind]
        # JUnit takes a parameterized test's arguments from the method of the same name.
        if any(each.endswith("MethodSource") for node in namesakes for each in node.annotations):
            yield "A test of the same name bears @MethodSource, and may take its arguments from it."
        overloads = (each for each in namesakes if _may_take_as_many(each, method))
        guessed = [
            edge for overload in overloads for edge in store.calls_to(overload.id) if edge.provenance == INFERRED
        ]
        if places := self._places((store.node(edge.source).file, edge.lines[0]) for edge in guessed):
            yield f"Calls were bound to another overload by a guess about a library's types: {places}."

    def _from_text(self, subject: Node) -> Iterator[str]:
        if resources := list(filter(self._counts, self._resources.naming(subject))):
            yield f"Resources hold its name: {listed(resources)}."
        if code := [path for path in self._other_code_holding(subject) if self._counts(path)]:
            yield f"Code that is not read holds its name: {listed(code)}."
        if strings := self._places(self._strings.naming(subject)):
            yield f"Strings hold its name, as for reflection or in an annotation: {strings}."
        is_inherited = subject.kind == METHOD and not subject.is_static and not subject.flags & PRIVATE
        if is_inherited and (places := self._on_missing_classes(subject.name, _root_of(subject.id))):
            yield f"Calls of that name are made on a library's values, or on a class without sources: {places}."

    def _other_code_holding(self, subject: Node) -> list[str]:
        """`gaps` lists the uses in other code. What is left may hand the name to reflection."""
        search, name = self._view.require_sources().in_other_code, subject.name
        cls = name if subject.is_type else ids.type_name(subject.owner)
        holding = {
            path
            for word in filter(None, (name, property_of(subject)))
            for path in files_with(self._store, search, word)
            if search.has_word(path, cls) and search.is_outside_comments(path, word)
        }
        unlisted = holding - unread_uses(self._view, subject).keys() if holding else holding
        return sorted(path for path in unlisted if self._store.modules.can_see(path, subject.file))

    def _places(self, places: Iterable[tuple[str, int]]) -> str:
        return listed([f"{path}:{line}" for path, line in sorted(places) if self._counts(path)])


def _may_declare(library_class: str, method: Node) -> bool:
    known = (names for cls, names in _DECLARED_BY.items() if re.fullmatch(cls, library_class))
    return bool(re.fullmatch(next(known, ".*"), method.name))


def _may_take_as_many(one: Node, other: Node) -> bool:
    return len(one.parameters) == len(other.parameters) or bool((one.flags | other.flags) & VARARGS)


def _calls_on_missing_classes(store: Store, name: str, root: str) -> Iterator[tuple[str, int]]:
    """A class that is missing although its name is local may be generated, and may extend one of the project's."""
    places = [(call.caller, call.line) for call in store.calls_on_unknown_classes(name)]
    for node in store.outside_named(name):
        if _root_of(node.id) in ("", root):
            places += [place for _, found in store.references_to(node.id, CALLS) for place in found]
    return ((store.node(source).file, line) for source, line in places)


def _root_of(node_id: str) -> str:
    return ".".join(ids.package_of(node_id).split(".")[:2])
