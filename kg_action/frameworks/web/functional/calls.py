"""Decide what a call runs: one of the project's methods, or the model of a library's."""

import itertools
from collections.abc import Iterator

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Term
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional import containers, routers
from kg_action.frameworks.web.functional.objects import Objects
from kg_action.frameworks.web.functional.strings import STRING_HELPERS, is_string_method, string_result
from kg_action.frameworks.web.functional.things import (
    AnnotationObject,
    Bag,
    Call,
    ClassObject,
    Frame,
    Function,
    Instance,
    Lazy,
    Predicate,
    Router,
    Runner,
    Scope,
    Table,
    Thing,
    by_name,
    distinct,
    known,
)
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, DescribedFunction, FieldValue, FunctionParameter
from kg_action.graph.model import Node
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.store.hierarchy import simple_name, spellings, split_type

_FUNCTIONAL_METHODS = ("accept", "apply", "get", "call")
_FINDING_BEANS = ("getBeansOfType", "getBeanProvider", "load")
_MOST_COMBINATIONS = 10_000


class Calls:
    def __init__(self, code: Code, runner: Runner) -> None:
        self._code = code
        self._store = code.store
        self._runner = runner
        self.objects = Objects(code, runner)
        self.routers = routers.Routers(runner)

    def make(self, call: Call, number: int = -1, receivers: list[Thing] | None = None) -> list[Thing]:
        """`number` is that of the call in its file. A method reference has none."""
        scope, written = call.scope, call.written
        if written.name == ids.CONSTRUCTOR_NAME:
            return self.objects.create(call, number) or self._static(split_type(written.receiver)[0], call)
        target = self._target(written)
        if target and target.is_static:
            return self._run_static(target, call)
        if receivers is None and not target and (cls := self._library_class(call)):
            return self._static(cls, call)
        if receivers is None and written.on is None:
            if written.receiver and not self._is_super_call(call):
                return self._on(UNKNOWN, call)  # The receiver is an expression that has no description.
            this = self.objects.enclosing(scope, target.owner) if target else scope.frame.this or UNKNOWN
            return self._invoke(target, this, call) if target and written.receiver else self._on(this, call)
        receivers = self._runner.evaluate(scope, written.on) if receivers is None else receivers
        if not receivers and written.name == "or":  # A predicate that nothing meets has no alternatives.
            return call.argument(0)
        return distinct([thing for receiver in receivers for thing in self._on(receiver, call)])

    def apply_reference(self, function: Function, reference: DescribedFunction, arguments: list[Lazy]) -> list[Thing]:
        """`Type::method` takes its receiver from the arguments, unless the method is static."""
        call = Call(function.scope, self._store.description_of(function.scope.frame.path).call_in(reference), arguments)
        target, cls = self._target(call.written), split_type(reference.receiver)[0]
        is_static = target.is_static if target else cls in spellings((*routers.PREDICATES, *routers.FACTORIES))
        is_on_parameter = type(reference.on) is FunctionParameter and reference.on.function == function.number
        needs_receiver = not is_static and reference.name != ids.CONSTRUCTOR_NAME
        if arguments and needs_receiver and (is_on_parameter or _class_named(call.written)):
            return self.make(call._replace(arguments=arguments[1:]), receivers=arguments[0]())
        return self.make(call)

    def apply_object(self, function: Instance, arguments: list[Lazy]) -> list[Thing]:
        methods = self._code.hierarchy.methods(function.cls, _FUNCTIONAL_METHODS)
        frames = (Frame(each.file, each.id, function, arguments, around=function.around) for each in methods)
        return [thing for frame in frames for thing in self._runner.run(frame)]

    def texts_of(self, scope: Scope, things: list[Thing]) -> list[str]:
        call = Call(scope, DescribedCall(scope.frame.member, 0, "toString", "", None, [], [], []), ())
        texts = [each for thing in things for each in (self._on(thing, call) if type(thing) is Instance else [thing])]
        return [str(each) if isinstance(each, str | int) else UNKNOWN for each in texts] or [UNKNOWN]

    def _target(self, call: DescribedCall) -> Node | None:
        """Spring's own routers are modelled even where the project holds their sources."""
        own = (
            each for each in call.targets if not ids.is_library_member(each) and not each.startswith(routers.PACKAGES)
        )
        return next((self._store.node(each) for each in own if self._store.declares(each)), None)

    def _is_super_call(self, call: Call) -> bool:
        ancestors = self._code.hierarchy.ancestors_of(ids.owner_of(call.scope.frame.member))
        return split_type(call.written.receiver)[0] in ancestors

    def _library_class(self, call: Call) -> str:
        """Return the class of a static method of a library."""
        written = call.written
        if written.on is not None or written.receiver or not written.targets:
            return _class_named(written)
        if not written.targets[0].startswith(UNKNOWN_CLASS):
            return "" if written.name == "getClass" else ids.owner_of(written.targets[0])
        wanted = routers.FACTORIES if written.name in routers.FACTORY_METHODS else routers.PREDICATES
        imported = self._store.description_of(call.scope.frame.path).wildcard_imports
        return next((each for each in imported if each in wanted), "")

    def _static(self, cls: str, call: Call) -> list[Thing]:
        name, simple = call.written.name, simple_name(cls)
        if cls in spellings(routers.FACTORIES) and name in routers.FACTORY_METHODS:
            return self.routers.from_factory(cls, call)
        if cls in spellings(routers.PREDICATES) and name in routers.PREDICATE_METHODS:
            return self.routers.new_predicate(call)
        if simple in routers.SERVING:
            return self.routers.serve(call.argument(0))
        if simple in STRING_HELPERS and is_string_method(name, len(call.arguments)):
            return string_result(name, [self.texts_of(call.scope, each()) for each in call.arguments])
        if name == "requireNonNull":
            return call.argument(0)
        return containers.new_container(simple, call) or self._on_unknown(call)

    def _run_static(self, method: Node, call: Call) -> list[Thing]:
        if method.implicit and method.name == "values":
            fields = (each for each in self._store.fields(method.owner) if each.is_static)
            things = (thing for each in fields for thing in self.objects.read(call.scope, FieldValue(each.id)))
            return [Bag([each for each in things if type(each) is Instance and each.name])]
        return self._invoke(method, None, call)

    def _on(self, receiver: Thing, call: Call) -> list[Thing]:
        name = call.written.name
        match receiver:
            case Router():
                return self.routers.on_router(receiver, call)
            case Bag():
                return containers.on_bag(self._runner, receiver, call)
            case Table():
                return containers.on_table(self._runner, receiver, call)
            case Instance() if methods := self.objects.methods_run(receiver.cls, call):
                return [thing for method in methods for thing in self._invoke(method, receiver, call)]
            case Instance() if name in ("getClass", "name", "toString"):
                return [ClassObject(receiver.cls) if name == "getClass" else receiver.name or UNKNOWN]
            case Predicate() | Function() | Instance() if name in ("and", "or", "negate"):
                return self.routers.on_predicate(receiver, call)
            case Function():
                return self._on_function(receiver, call)
            case ClassObject() | AnnotationObject():
                return list(self._reflected(receiver, call))
            case str() if receiver != UNKNOWN and is_string_method(name, len(call.arguments) + 1):
                return string_result(
                    name, [[receiver], *(self.texts_of(call.scope, each()) for each in call.arguments)]
                )
            case str() if receiver == UNKNOWN:
                return self._on_unknown(call)
        return [UNKNOWN]

    def _on_function(self, function: Function, call: Call) -> list[Thing]:
        """A lambda that implements one of the project's interfaces has its default methods too."""
        interface = self._store.description_of(function.scope.frame.path).functions[function.number].interface
        methods = self.objects.methods_run(interface, call) if self._store.declares(interface) else []
        found = [thing for method in methods for thing in self._invoke(method, function, call)]
        return found if methods else self._runner.apply([function], *(each() for each in call.arguments))

    def _on_unknown(self, call: Call) -> list[Thing]:
        name, cls = call.written.name, split_type(call.written.receiver)[0]
        if builder := self.routers.for_type(cls):
            return self.routers.on_router(builder, call)
        if self._target(call.written):
            beans = [each for each in self.objects.beans(cls) if each != UNKNOWN]
            return [thing for bean in beans for thing in self._on(bean, call)] if beans else [UNKNOWN]
        if name in routers.SERVING:
            given = [thing for argument in call.arguments for thing in argument()]
            return self.routers.serve(given + self._runner.apply([each for each in given if type(each) is Function]))
        if name in _FINDING_BEANS and (classes := [each.cls for each in call.argument(0) if type(each) is ClassObject]):
            beans = [bean for each in classes for bean in self.objects.beans(each)]
            return [by_name(beans) if name == "getBeansOfType" else Bag(beans)]
        if name in ("and", "andOther", "andRoute", "andNest", "or") and call.arguments:
            # What is joined to an unknown router or predicate still counts.
            is_router = name not in ("and", "or") or any(type(each) is Router for each in call.argument(0))
            return self.routers.on_router(Router(), call) if is_router else self.routers.on_predicate(UNKNOWN, call)
        return containers.on_unknown(self._runner, call)

    def _reflected(self, receiver: ClassObject | AnnotationObject, call: Call) -> Iterator[Thing]:
        name, store = call.written.name, self._store
        if isinstance(receiver, AnnotationObject):
            member = f"{receiver.annotation.type}#{name}()"
            defaults = [Term(store.node(member).file, each) for each in store.described(member).values]
            elements = receiver.annotation.elements
            terms = [Term(receiver.path, elements[name])] if name in elements else defaults
            yield from [text for term in terms for text in self._code.texts(term)] or [UNKNOWN]
        elif name == "getAnnotation":
            wanted = [each.cls for each in call.argument(0) if type(each) is ClassObject]
            classes = self._code.hierarchy.lineage(receiver.cls)
            found = ((cls, each) for cls in classes for each in store.described(cls).annotations if each.type in wanted)
            yield next((AnnotationObject(store.node(cls).file, each) for cls, each in found), UNKNOWN)
        else:
            yield ids.type_name(receiver.cls) if name == "getSimpleName" else UNKNOWN

    def _invoke(self, method: Node, this: Thing | None, call: Call) -> list[Thing]:
        """Run a method once for each object that a parameter of an abstract class may be, so that its uses agree."""
        frame = self.objects.frame_for(method, this, call)
        choices: list[list[Lazy]] = [[each] for each in frame.arguments]
        for place, parameter in enumerate(self._store.described(method.id).parameters[: len(choices)]):
            if self._store.declares(cls := split_type(parameter.type)[0]) and self._code.is_abstract(cls):
                things = (
                    each
                    for thing in frame.arguments[place]()
                    for each in (self.objects.beans(cls) if thing == UNKNOWN else [thing])
                )
                choices[place] = [known([each]) for each in things] or choices[place]
        combinations = itertools.islice(itertools.product(*choices), _MOST_COMBINATIONS)
        frames = (Frame(frame.path, frame.member, this, each, around=frame.around) for each in combinations)
        return distinct([thing for each in frames for thing in self._runner.run(each)])


def _class_named(call: DescribedCall) -> str:
    """Return the class on whose name a call is made. Each part of that name is described as a field."""
    parts, on = list[str](), call.on
    while type(on) is FieldValue:
        parts.insert(0, ids.member_key(on.field))
        on = on.on
    if parts and call.receiver == UNKNOWN_CLASS:
        return name if (name := ".".join(parts)) in (*routers.FACTORIES, *routers.PREDICATES) else ""
    return split_type(call.receiver)[0] if parts[-1:] == [simple_name(call.receiver)] else ""
