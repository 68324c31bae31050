"""Keep the project's objects: their fields, the methods that they run, and the beans that a container injects."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import filterfalse

from kg_action.frameworks.container.beans import BEAN
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.things import (
    Bag,
    Call,
    Constant,
    Frame,
    Instance,
    Runner,
    Scope,
    Thing,
    by_name,
    distinct,
    known,
)
from kg_action.graph import ids
from kg_action.graph.description import Annotation, Assignment, FieldValue
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import UPPER_BOUND, simple_name, split_type

_VALUE = ("org.springframework.beans.factory.annotation.Value",)
_HOLDING_BEANS = ("List", "Set", "Collection", "Iterable", "Map", "ObjectProvider", "Optional")
_LIBRARY_BEANS = ("RouterFunction", "HandlerFunction")


class Objects:
    def __init__(self, code: Code, runner: Runner) -> None:
        self._code = code
        self._store = code.store
        self._runner = runner
        self._shared = cache(Instance)  # This is a class's one bean, which also holds its static fields.
        self._made_by: dict[str, list[Thing]] = {}
        self._methods = cache(lambda cls: grouped((each.name, each) for each in code.hierarchy.methods(cls)))
        self._assignments = cache(self._find_assignments)
        self._bean_methods_in = cache(self._find_bean_methods_in)
        self.beans = cache(self._find_beans)

    def run_alone(self, member: Node, this: Thing | None = None) -> list[Thing]:
        """Run a member as a container would."""
        parameters = self._store.described(member.id).parameters
        arguments = [cache(partial(self._injected, member.file, *each)) for each in parameters]
        return self._runner.run(Frame(member.file, member.id, this or self._shared(member.owner), arguments))

    def made_by(self, method: Node) -> list[Thing]:
        """Return what a @Bean method gives. A class that inherits it may fill its gaps, as by giving a prefix."""
        if method.id not in self._made_by:
            self._made_by[method.id] = []
            below = self._code.hierarchy.at_or_below(method.owner) if self._code.is_abstract(method.owner) else []
            owners = [self._shared(cls) for cls in below if not self._code.is_abstract(cls)]
            owners = owners or [self._shared(method.owner)]
            self._made_by[method.id] = [each for owner in owners for each in self.run_alone(method, owner)]
        return self._made_by[method.id]

    def create(self, call: Call, number: int) -> list[Thing]:
        """Take `new`, and a constructor's call of another."""
        frame, cls = call.scope.frame, split_type(call.written.receiver)[0]
        anonymous, node = self._store.flow_of(frame.path).anonymous_classes.get(number), self._store.node(frame.member)
        if not (anonymous or self._store.declares(cls)):
            return []
        goes_on = (
            node.kind == CONSTRUCTOR
            and not anonymous
            and cls in (node.owner, *self._code.hierarchy.parents(node.owner))
        )
        made = frame.this if goes_on and frame.this else Instance(anonymous or cls, is_made=True, around=call.scope)
        targets = [each for each in call.written.targets if ids.owner_of(each) == cls and self._store.declares(each)]
        for target in map(self._store.node, targets[:1]):
            self._runner.run(self.frame_for(target, made, call))
            if type(made) is Instance and target.implicit and self._store.node(cls).kind == "record":
                components = (each for each in self._store.fields(cls) if not each.is_static)
                made.stored |= {each.id: [given] for each, given in zip(components, call.arguments, strict=False)}
        return [made]

    def frame_for(self, member: Node, this: Thing | None, call: Call) -> Frame:
        arguments, count = list(call.arguments), len(member.parameters)
        if count and member.parameters[-1].endswith("..."):
            rest = call._replace(arguments=arguments[count - 1 :])
            arguments[count - 1 :] = [lambda: [Bag(rest.spread())]]
        around = this.around if type(this) is Instance and self._store.node(member.owner).is_local else None
        return Frame(member.file, member.id, this, arguments, around=around)

    def methods_run(self, cls: str, call: Call) -> list[Node]:
        """Return what a call runs on an object of the class. Its target is unknown where the receiver's type is."""
        named, targets = self._methods(cls).get(call.written.name, []), set(call.written.targets)
        overriding = [
            each for each in named if not targets.isdisjoint((each.id, *self._code.hierarchy.all_above(each.id)))
        ]
        found = overriding or [each for each in named if len(each.parameters) == len(call.arguments)]
        return [each for each in found if not each.is_abstract]

    def enclosing(self, scope: Scope, cls: str) -> Thing:
        """Return the object that code means when it names a member of the class with no receiver."""
        current: Scope | None = scope
        while current:
            this = current.frame.this
            if type(this) is not Instance:
                return this or self._shared(cls)
            if self._code.hierarchy.is_subtype(this.cls, cls):
                return this
            current = this.around
        return self._shared(cls)

    def note_assignments(self, scope: Scope) -> None:
        for each in self._assignments(scope.frame.path).get(scope.frame.member, ()):
            for holder in self._holders(scope, each.field):
                holder.writers.add(each.source)
                holder.stored.setdefault(each.field.field, []).append(partial(self._runner.evaluate, scope, each.value))

    def read(self, scope: Scope, field: FieldValue) -> list[Thing]:
        name = ids.member_key(field.field)
        if self._store.declares(field.field):
            held = (each for holder in self._holders(scope, field) for each in self._held(holder, field.field))
            return distinct(held)
        if name == "length":
            return [
                len(each.items) if type(each) is Bag else UNKNOWN for each in self._runner.evaluate(scope, field.on)
            ]
        return [Constant(name) if name.isupper() else UNKNOWN]

    def _holders(self, scope: Scope, field: FieldValue) -> list[Instance]:
        owner = ids.owner_of(field.field)
        if not self._store.declares(field.field):
            return []
        if self._store.node(field.field).is_static:
            return [self._shared(owner)]
        things = [self.enclosing(scope, owner)] if field.on is None else self._runner.evaluate(scope, field.on)
        return [each if type(each) is Instance else self._shared(owner) for each in things]

    def _held(self, holder: Instance, field_id: str) -> Iterator[Thing]:
        field, declaration = self._store.node(field_id), self._store.described(field_id)
        if field_id not in holder.fields_read:
            holder.fields_read.add(field_id)
            assigned = self._assignments(field.file).get(field_id, [])
            frame = Frame(
                field.file, ids.initializer_of(field_id), holder, around=holder.around if field.is_local else None
            )
            later = Counter(repr(each.value) for each in assigned)
            initial = Counter(map(repr, declaration.values)) - later
            values = [each for each in declaration.values if repr(each) in initial]
            self._runner.run(frame)
            found = [thing for value in values for thing in self._runner.evaluate(Scope(frame, {}), value)]
            for constant in found if field.is_static and self._store.node(field.owner).kind == "enum" else ():
                if type(constant) is Instance:
                    constant.name = field.name
            if self._code.annotations.on(field_id, _VALUE) or not (holder.is_made or declaration.values):
                found = self._injected(field.file, field.name, declaration.type, declaration.annotations)
            holder.stored.setdefault(field_id, []).append(known(found))
            if assigned and not holder.is_made:
                self._run_writers(holder, [each.source for each in assigned], is_inherited=holder.cls != field.owner)
        # While a field's own assignments are worked out, it holds nothing.
        stored, holder.stored[field_id] = holder.stored.get(field_id, []), []
        things = [thing for lazy in stored for thing in lazy()]
        holder.stored[field_id] += [known(things)]
        return iter(things)

    def _run_writers(self, bean: Instance, writers: list[str], *, is_inherited: bool) -> None:
        """The bean's own constructors go first, since they give its superclass's their arguments."""
        own = [each.id for each in self._store.members(bean.cls) if each.kind == CONSTRUCTOR] if is_inherited else []
        for member in (*own, *writers):
            if member not in bean.writers:
                bean.writers.add(member)
                self.run_alone(self._store.node(member), bean)

    def _injected(self, path: str, name: str, spelt: str, annotations: list[Annotation]) -> list[Thing]:
        if uses := self._code.annotations.among(path, annotations, _VALUE):
            return list(self._code.texts(uses[0].first("value")))
        cls, arguments = split_type(spelt)
        if simple_name(cls) in _LIBRARY_BEANS:
            named = filter(self._is_bean_method, self._store.named(name))
            return [thing for method in named for thing in self.made_by(method)] or [UNKNOWN]
        if cls.endswith("[]"):
            return [Bag(list(self.beans(cls.removesuffix("[]"))))]
        if arguments and simple_name(cls) in _HOLDING_BEANS:
            beans = list(self.beans(arguments[-1].removeprefix(UPPER_BOUND)))
            return [by_name(beans) if simple_name(cls) == "Map" else Bag(beans)]
        return self.beans(cls)

    def _find_beans(self, spelt: str) -> list[Thing]:
        """Stand in for every object that the application may have of a class."""
        cls, code = split_type(spelt)[0], self._code
        if not self._store.declares(cls) or self._store.node(cls).kind == "enum":
            return [UNKNOWN]
        nodes = [each for each in map(self._store.node, code.hierarchy.at_or_below(cls)) if not each.is_local]
        methods = (method for node in nodes for method in self._bean_methods(node.id))
        made = [thing for method in methods for thing in self.made_by(method) if thing != UNKNOWN]
        covered = {each.cls for each in made if type(each) is Instance}
        classes = [
            each.id
            for each in nodes
            if not code.is_abstract(each.id) and (each.id == cls or not code.is_test(each.file))
        ]
        return [*made, *(self._shared(each) for each in classes if each not in covered)] or [UNKNOWN]

    def _bean_methods(self, cls: str) -> Iterator[Node]:
        for path in filterfalse(self._code.is_test, self._store.files_referring_to(cls)):
            yield from self._bean_methods_in(path).get(cls, ())

    def _find_bean_methods_in(self, path: str) -> dict[str, list[Node]]:
        methods = filter(self._is_bean_method, self._store.file(path).annotated)
        return grouped((split_type(self._store.described(each.id).type)[0], each) for each in methods)

    def _is_bean_method(self, node: Node) -> bool:
        return node.kind == METHOD and not self._code.is_test(node.file) and self._code.annotations.may_bear(node, BEAN)

    def _find_assignments(self, path: str) -> dict[str, list[Assignment]]:
        """List a file's assignments under their members, and under their fields."""
        assignments = self._store.description_of(path).assignments
        return grouped((key, each) for each in assignments for key in (each.source, each.field.field))
