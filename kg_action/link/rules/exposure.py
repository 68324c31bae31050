"""Say what unseen code may do with a file's classes: look at them, and run some of their members."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kg_action.frameworks.libraries import Conduct, conduct_of, is_passive
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.flags import ABSTRACT, IMPLICIT, LOCAL, STATIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, FILE, IMPLEMENTS, METHOD, Node
from kg_action.graph.references import DIRECT, PROJECT, READS, SIGNATURE, USES, References
from kg_action.link import facts
from kg_action.link.facts import (
    CREATABLE,
    EXISTS,
    EXPOSED,
    FOR_SAFETY,
    HELD,
    NAMED,
    UNSEEN,
    WORD,
)
from kg_action.link.rows import Rows
from kg_action.link.rules.conventions import ConventionRules
from kg_action.link.rules.creation import BINDING, REFLECTION, rows_of_creation
from kg_action.store.files import File

_ACCESSORS = (re.compile(r"(?:get|is|has)[A-Z_]"), re.compile(r"(?:set|with)[A-Z_]"))  # These are by arity.
_ENDS_OF_NAME = re.compile(r"\A[a-z]+(?=[A-Z_])|[A-Z][a-z]+\Z")
_FILLED_BY_SPRING = ("Autowired", "Qualifier", "Value", "Resource", "Lazy")
_REQUESTING = re.compile(r"GET|PUT|POST|PATCH|DELETE|Get|Put|Post|Patch|Delete|RequestLine|\w+(?:Mapping|Exchange)")


class ExposureRules:
    def __init__(self, code: Code, conventions: ConventionRules) -> None:
        self._code = code
        self._store = code.store
        self._conventions = conventions
        self._rows = Rows()
        self._held: dict[str, list[str]] = {}

    def add(self, rows: Rows, file: File, references: References) -> None:
        self._rows, self._held = rows, _types_in_heads(file, references)
        for initializer in _initializers_that_read(file, references):
            if file.nodes[ids.field_of_initializer(initializer.id)].is_constant:
                self._add(EXPOSED + initializer.owner, initializer.id, label=REFLECTION)  # No code need read it.
        for node in file.nodes.values():
            if node.is_type:
                self._add_class(file, node)
            elif node.kind == FILE:  # The annotations of a package hold for all its classes.
                self._add(facts.seen(self._store.modules, file.path), node.id, UNSEEN)

    def _add(self, cause: str, effect: str, condition: str = "", label: str = "") -> None:
        self._rows.rows.append((cause, effect, condition, FOR_SAFETY, 0, label))

    def _add_class(self, file: File, cls: Node) -> None:
        members, fields = file.members.get(cls.id, []), file.fields.get(cls.id, [])
        exposed, is_test = EXPOSED + cls.id, self._code.is_test(file.path)
        self._add(EXISTS + cls.id, exposed, UNSEEN)
        if cls.kind == "annotation":
            for part in (cls, *members):
                self._add(NAMED + cls.id, part.id)
        above = [edge.target for edge in self._store.above(cls.id)]
        for effect in (*(EXPOSED + each for each in above), *[cls.id] * bool(cls.annotations)):
            self._add(exposed, effect)
        self._add_created(exposed, (each for each in self._held.get(cls.id, ()) if each not in above))
        for field in fields:
            if marks := [each for each in field.annotations if not is_passive(each)]:
                self._add(exposed, field.id)
                if is_test or not all(ids.type_name(each) in _FILLED_BY_SPRING for each in marks):
                    self._add_created(exposed, self._held.get(field.id, ()))
        in_fields = [each for field in fields if not field.flags & STATIC for each in self._held.get(field.id, ())]
        self._add_held(cls, [*in_fields, *above])
        self._add_inherited(cls, above)
        constructors = [each for each in members if each.kind == CONSTRUCTOR]
        for constructor in constructors if len(constructors) > 1 else ():
            if not constructor.parameters:  # To copy or restore an object, a library first makes a blank one.
                self._add(exposed, constructor.id, label=BINDING)
        is_served = any(map(_may_serve_methods, cls.annotations)) and not self._conventions.suites.is_for_tests(cls)
        names = {field.name for field in fields}
        for member in members:
            if member.kind == METHOD and cls.kind != "annotation":
                self._add_method(member, names, is_served and member.is_public)
        if not cls.flags & LOCAL:
            self._rows.rows += rows_of_creation(self._store, cls, members, self._held, in_fields)

    def _add_held(self, cls: Node, types: list[str]) -> None:
        if cls.kind != "interface" and types:
            self._add(EXPOSED + cls.id, HELD + cls.id)
            for each in dict.fromkeys(types):
                self._add(HELD + cls.id, HELD + each)

    def _add_inherited(self, cls: Node, above: list[str]) -> None:
        """A class may implement a library's interface with methods of a superclass that knows nothing of it."""
        outside = (edge for edge in self._store.above_outside(cls.id) if edge.relation == IMPLEMENTS)
        if above and any(not edge.target.startswith("java.") for edge in outside):
            for method in self._code.hierarchy.methods(cls.id):
                if method.owner != cls.id and method.is_public and not method.flags & (STATIC | ABSTRACT):
                    self._add(EXPOSED + cls.id, method.id, label=REFLECTION)

    def _add_created(self, cause: str, classes: Iterable[str], condition: str = "") -> None:
        for cls in dict.fromkeys(classes):
            self._add(cause, CREATABLE + cls, condition, BINDING)

    def _add_method(self, method: Node, field_names: set[str], is_served: bool) -> None:
        exposed, arity, conventions = EXPOSED + method.owner, len(method.parameters), self._conventions
        if conventions.has_role(method):
            self._add_created(method.id, self._held.get(method.id, ()))  # A runner converts and injects its arguments.
            return
        above = self._store.above(method.id) if (overrides := self._store.overrides_anything(method)) else ()
        written = self._code.annotations.inherited_by(method) if above else method.annotations
        if mark := written and min((each for each in written if not is_passive(each)), default=""):
            self._add_created(method.id, self._held.get(method.id, ()), UNSEEN)
            if ids.type_name(mark).startswith("Json") and not self._store.below(method.owner):
                self._add(method.id, WORD + method.name)  # A mix-in marks its namesakes in another class.
            if method.flags & ABSTRACT:
                if not _REQUESTING.fullmatch(ids.type_name(mark)):
                    self._add(exposed, method.id, label=f"@{ids.type_name(mark)}")  # Its annotations are read.
                elif not self._store.below(method.id):
                    self._add(method.id, facts.NETWORK)
            elif not conventions.is_handler(method):
                cause = exposed if method.flags & STATIC else EXISTS + method.owner
                self._add(cause, method.id, label=f"@{ids.type_name(mark)}")
                return
        if method.flags & ABSTRACT or conventions.is_handler(method):
            return
        is_accessor = arity < len(_ACCESSORS) and _ACCESSORS[arity].match(method.name)
        if not method.flags & STATIC and (is_accessor or (not arity and method.name in field_names)):
            self._add(exposed, method.id, label=BINDING)
        elif is_served or (above and any(ids.owner_of(edge.target).endswith(("MBean", "MXBean")) for edge in above)):
            self._add(exposed, method.id, label=REFLECTION)
        elif not method.flags & IMPLICIT:
            self._add(WORD + method.name, method.id, exposed, "its name in a string")
            if not (overrides and self._code.dispatch.overridden(method.id)):
                self._add_uncalled(method)

    def _add_uncalled(self, method: Node) -> None:
        """A method that the application never calls was written for someone else to, perhaps under a computed name."""
        store = self._store
        if method.name == "main":  # A script may name its class in any way.
            self._add(facts.SPAWNING_ANY, method.id, facts.seen(store.modules, method.file), "another process")
        elif not (users := store.files_referring_to(method.id)):
            self._add(EXPOSED + method.owner, method.id, facts.INVOKING, REFLECTION)
        elif all(map(store.is_test, users)) and not store.is_test(method.file):
            self._add(EXPOSED + method.owner, method.id, facts.BY_CONVENTION, REFLECTION)
            for word in dict.fromkeys(_ENDS_OF_NAME.findall(method.name)):
                self._add(facts.PART_OF_NAME + word, method.id, EXPOSED + method.owner, REFLECTION)


def _types_in_heads(file: File, references: References) -> dict[str, list[str]]:
    """Give each declaration the project's types that reflection can read from it."""
    held = defaultdict[str, list[str]](list)
    bodiless = {node.id for node in file.nodes.values() if node.kind == FIELD or node.is_type}
    for binding, places in references.items():
        if binding.use == USES and binding.origin == PROJECT:
            for source, _ in places:
                is_in_head = binding.dispatch == SIGNATURE or (binding.dispatch == DIRECT and source in bodiless)
                if is_in_head and binding.target not in file.nodes[source].annotations:
                    held[source].append(binding.target)
    return held


def _initializers_that_read(file: File, references: References) -> list[Node]:
    reads = (places for binding, places in references.items() if binding.use == READS and binding.origin == PROJECT)
    sources = dict.fromkeys(source for places in reads for source, _ in places)
    return [file.nodes[each] for each in sources if ids.field_of_initializer(each)]


def _may_serve_methods(annotation: str) -> bool:
    """A class's annotation may make an operation of each public method, as @WebService does."""
    return (conduct_of(annotation) or Conduct.INERT) >= Conduct.UNKNOWN and not is_passive(annotation)
