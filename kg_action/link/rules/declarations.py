"""Say what, other than a name in the code, makes a declaration run, an object exist or a class be initialized."""

from kg_action.extract.mentions import REFERS_TO
from kg_action.frameworks.container.callbacks import OF_EVERY_OBJECT
from kg_action.frameworks.outside_calls import is_generated
from kg_action.frameworks.testing import containers
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.flags import LOCAL, PRIVATE, STATIC
from kg_action.graph.model import (
    AMBIGUOUS,
    CONSTRUCTOR,
    DOUBT,
    FIELD,
    INFERRED,
    INITIALIZER,
    METHOD,
    Node,
    weakest,
)
from kg_action.graph.references import ON_THIS, unresolved_target
from kg_action.link import facts
from kg_action.link.facts import (
    BOTH,
    BY_CONTAINER,
    BY_READS,
    BY_USES,
    CONTAINER,
    DESERIALIZING,
    DISPATCH,
    ENCLOSES,
    EXISTS,
    EXPLAINS,
    EXPLAINS_START,
    EXPOSED,
    INITIALIZED,
    IS_DECLARATION,
    IS_EXIT,
    IS_IMPLICIT,
    IS_METHOD,
    MAKES_OBJECT,
    NAMED,
    OWN_DISPATCH,
    SAFE,
    THROUGH_CONTAINER,
)
from kg_action.link.rows import Rows
from kg_action.link.rules.conventions import ConventionRules
from kg_action.link.rules.references import ReferenceRules
from kg_action.store.files import File
from kg_action.store.reads import Memo
from kg_action.store.store import on_unknown_class

_SERIALIZATION = frozenset(("readObject", "readObjectNoData", "writeObject", "readResolve", "writeReplace"))
_SERIALIZABLE = ("java.io.Serializable",)


class DeclarationRules:
    def __init__(self, code: Code, references: ReferenceRules, conventions: ConventionRules) -> None:
        self._code = code
        self._store = code.store
        self._references = references
        self._conventions = conventions
        self._is_guessed = Memo[str, bool](code.store.reads, lambda target: code.store.is_mentioned(REFERS_TO + target))

    def add(self, rows: Rows, file: File) -> None:
        for node in file.nodes.values():
            if node.is_type:
                self._add_type(rows, file, node)
            elif node.kind == FIELD:
                self._add_field(rows, node)
            elif node.kind == INITIALIZER:
                self._add_initializer(rows, file, node)
            if node.flags & LOCAL and not node.is_type:
                # An anonymous class is mostly run by library code, to which the member around it hands it.
                around = self._store.node(node.owner)
                while around.is_type and around.owner:
                    around = self._store.node(around.owner)
                rows.add(around.id, node.id, EXPLAINS | ENCLOSES, line=node.line)

    def _add_type(self, rows: Rows, file: File, cls: Node) -> None:
        store, is_managed = self._store, containers.is_managed(self._code, cls)
        exists, initialized, named = EXISTS + cls.id, INITIALIZED + cls.id, NAMED + cls.id
        members, add = store.members(cls.id), rows.rows.append
        for member in members:
            # What a class's header says, such as the start of its routes, holds for all its members.
            add((member.id, cls.id, "", SAFE, 0, ""))
            if member.kind == METHOD:
                self._add_method(rows, file, member, is_managed)
                if member.flags & STATIC:
                    add((member.id, initialized, "", BOTH, 0, ""))  # The rules for this fact are JLS 12.4.1.
            elif member.kind == CONSTRUCTOR:
                add((member.id, exists, "", BOTH, 0, ""))
                add((member.id, initialized, "", BOTH, 0, ""))
            if member.id not in file.nodes:
                flags = IS_DECLARATION | IS_METHOD | IS_IMPLICIT | IS_EXIT * is_generated(self._code, member)
                rows.declare_by_label(member.id, flags, member.id)
        self._add_constructors(rows, cls, [each for each in members if each.kind == CONSTRUCTOR], is_managed)
        for edge in store.above(cls.id):
            rows.rows += [(fact + cls.id, fact + edge.target, "", SAFE, 0, "") for fact in (EXISTS, INITIALIZED, NAMED)]
        if cls.is_anonymous:
            rows.add(cls.owner, exists, SAFE, line=cls.line)
            rows.add(exists, initialized, SAFE)
        elif cls.kind == "interface" and store.above_outside(cls.id) and not store.below(cls.id):
            rows.add(named, exists, SAFE, INFERRED)  # A library implements it, as Spring Data does.
        elif cls.kind != "enum" and self._code.hierarchy.is_one_of(cls.id, _SERIALIZABLE):
            rows.add(named, exists, SAFE, AMBIGUOUS, condition=DESERIALIZING, label="deserialization")
            sees = facts.seen(store.modules, file.path)
            rows.add(facts.RESTORING, exists, SAFE, AMBIGUOUS, condition=sees, label="deserialization")
        if cls.kind == "enum":
            rows.add(named, initialized, SAFE, INFERRED)  # EnumSet, a switch and the like ask for its values.

    def _add_field(self, rows: Rows, field: Node) -> None:
        if field.annotations:  # A framework fills it in every object.
            rows.add(EXISTS + field.owner, field.id, SAFE, INFERRED)
        if field.is_static and not field.is_constant:
            rows.add(field.id, INITIALIZED + field.owner, BOTH | BY_USES)

    def _add_initializer(self, rows: Rows, file: File, initializer: Node) -> None:
        field = file.nodes.get(ids.field_of_initializer(initializer.id))
        if field:
            # The compiler copies a constant to its readers. Those of any other field do not run its initializer.
            rows.add(field.id, initializer.id, (BOTH if field.is_constant else EXPLAINS_START) | BY_READS)
        if not (field and field.is_constant):
            rows.add((INITIALIZED if initializer.is_static else EXISTS) + initializer.owner, initializer.id, BOTH)

    def _add_method(self, rows: Rows, file: File, method: Node, is_managed: bool) -> None:
        store, is_static = self._store, method.flags & STATIC
        has_object, first = (NAMED if is_static else EXISTS) + method.owner, len(rows.rows)
        if not is_static and (store.overrides_anything(method) or method.name in _SERIALIZATION):
            self._add_override(rows, method, is_managed)
        is_overriding = any(row[3] & SAFE for row in rows.rows[first:])
        for guess in (unresolved_target(method.name), on_unknown_class(method.name))[: 1 if is_static else 2]:
            if self._is_guessed.of(guess):
                rows.add(guess, method.id, SAFE, condition=has_object)
        is_plain = self._code.is_test(file.path) and not (method.annotations or is_overriding or method.implicit)
        if is_plain and not self._is_led_to(method) and not self._conventions.suites.is_test(method):
            # A fixture's method that nothing calls was written to be found by reflection.
            rows.add(has_object, method.id, SAFE, AMBIGUOUS, label="reflection")

    def _add_override(self, rows: Rows, method: Node, is_managed: bool) -> None:
        dispatch, hierarchy, owner = self._code.dispatch, self._code.hierarchy, method.owner
        exists, outside, is_dispatched_to = EXISTS + owner, [], False
        for target, provenance in dispatch.overridden(method.id).items():
            is_outside = ids.is_library_member(target)
            outside += [provenance] if is_outside else []
            for binding in dispatch.bindings_that_may_run(target, owner):
                fits = hierarchy.may_be(binding.receiver, owner)
                way = EXPLAINS if fits and (not is_outside or dispatch.is_on_project_type(binding)) else 0
                is_dispatched_to |= bool(way)
                # A cast can give an object any type arguments, but a container injects its beans by theirs. Where the
                # override of a library's method is certain, the row for its object covers every call.
                way |= SAFE if (fits or not is_managed) and (not is_outside or provenance == AMBIGUOUS) else 0
                if way:
                    kind = OWN_DISPATCH if binding.dispatch == ON_THIS else DISPATCH
                    doubt = DOUBT[provenance if binding.target == target else weakest(provenance, INFERRED)]
                    rows.rows.append(
                        (facts.called(binding), method.id, exists, way | kind | doubt, 0, binding.receiver)
                    )
        # Code outside the project runs an override on the objects that it is given.
        is_certain = any(provenance != AMBIGUOUS for provenance in outside)
        if is_certain:
            way = SAFE if method.implicit or method.name in OF_EVERY_OBJECT else BOTH
            rows.add(exists, method.id, way | MAKES_OBJECT, INFERRED)
        elif (outside and not self._is_led_to(method)) or method.name in _SERIALIZATION:
            rows.add(exists, method.id, SAFE, INFERRED)
        elif outside and not method.flags & PRIVATE:
            rows.add(EXPOSED + owner, method.id, SAFE, AMBIGUOUS)
        if outside and not is_certain and not is_dispatched_to and not self._store.is_used(method.id):
            rows.add(exists, method.id, EXPLAINS | MAKES_OBJECT, AMBIGUOUS)

    def _add_constructors(self, rows: Rows, cls: Node, constructors: list[Node], is_managed: bool) -> None:
        guess, sees = unresolved_target(cls.name), facts.seen(self._store.modules, cls.file)
        # A test's own bean is made where the test names it, or is nested in the test, or else found by scanning.
        is_nested = self._code.is_test(cls.file) and cls.owner and self._store.node(cls.owner).is_type
        container = EXISTS + cls.owner if is_nested else CONTAINER
        for constructor in constructors:
            if self._is_guessed.of(guess):
                rows.add(guess, constructor.id, SAFE)
            if is_managed:
                way = SAFE | THROUGH_CONTAINER
                rows.add(container, constructor.id, way, INFERRED, condition=sees, label=BY_CONTAINER)
        if is_managed and not constructors:
            rows.add(container, EXISTS + cls.id, SAFE, INFERRED, condition=sees)

    def _is_led_to(self, method: Node) -> bool:
        return self._conventions.is_entered(method) or self._store.is_used(method.id)
