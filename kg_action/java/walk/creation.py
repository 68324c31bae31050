"""Walk instance creation (JLS 15.9) and the calls of one constructor by another (JLS 8.8.7)."""

from collections.abc import Callable
from functools import partial

from kg_action.java.binding import calls
from kg_action.java.binding.recording import record_class
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import VOID, ClassType, Type, substitute, upper_bound
from kg_action.java.model.unknowns import UNKNOWN
from kg_action.java.rules.inference import Inference, PendingCall, Value, fresh_variables
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree
from kg_action.java.walk import classes, expressions, written_types


def new_instance(scope: Scope, expression: tree.New) -> Value:
    outer, body = expression.outer, expression.body
    created, is_diamond = _created_type(scope, expression.type, expressions.type_of(scope, outer) if outer else None)
    for written in expression.type_arguments:
        written_types.walk(scope, written)
    call = Call(created, expressions.values_of(scope, expression.arguments), (), is_diamond, body is not None)
    scope.resolution.describer.saw_call(scope, None, expression, call)
    if type(created) is ClassType and created.cls.is_interface:
        value = _implemented(scope, created, is_diamond)
    else:
        value = _construct(scope, call, expression.line)
    if body is None or type(created) is not ClassType:
        return value
    if isinstance(value, PendingCall):
        return _AnonymousDiamond(value, partial(_walk_body, scope, expression, body), created)
    return _walk_body(scope, expression, body, value if type(value) is ClassType else created)


def constructor_call(scope: Scope, expression: tree.ConstructorCall) -> Value:
    scope.source.calls_constructor = True
    if expression.outer:
        expressions.type_of(scope, expression.outer)
    cls = scope.context.cls
    created = cls.superclass if expression.is_super else cls.this_type
    call = Call(created, expressions.values_of(scope, expression.arguments), is_from_subclass=True)
    scope.resolution.describer.saw_call(scope, None, expression, call)
    scope.settle(_construct(scope, call, expression.line))
    return VOID


def implicit_super_call(scope: Scope, line: int) -> None:
    """A constructor that calls no other starts with `super()` (JLS 8.8.7). It is recorded if it is the project's."""
    cls = scope.context.cls
    superclass = cls.superclass
    if (
        cls.writes_superclass
        and superclass.cls.is_in_project
        and scope.resolution.table.methods(superclass.cls, tree.CONSTRUCTOR).taking(0).methods
    ):
        scope.settle(_construct(scope, Call(superclass, (), is_from_subclass=True), line))


def _construct(scope: Scope, call: Call, line: int) -> Value:
    value = calls.construct(scope, call, line)
    if scope.resolution.checker:
        scope.resolution.checker.saw_call(scope, tree.CONSTRUCTOR, call, line)
    return value


def _walk_body(scope: Scope, expression: tree.New, body: tree.ClassDeclaration, supertype: ClassType) -> ClassType:
    created = classes.walk_anonymous_class(scope, body, supertype)
    scope.resolution.describer.saw_anonymous_class(expression, created.cls)
    return created


def _created_type(scope: Scope, written: tree.Type, outer: Type | None) -> tuple[Type, bool]:
    """Return the type and whether it has the diamond. If it has, it has only the arguments of its outer instance."""
    types = scope.types
    if type(written) is not tree.NamedType:
        return written_types.resolve(scope, written), False
    is_diamond = written.arguments == ()
    if outer is None:
        if not is_diamond:
            return written_types.resolve(scope, written), False
        written_types.walk(scope, written)
        cls = types.class_of(written)
    elif type(owner := upper_bound(outer)) is ClassType:
        cls = types.file.member_or_library(owner.cls, [written.name])
        written_types.walk_annotations(scope, written.annotations)
        record_class(scope, cls, written.line)
    else:
        return UNKNOWN, False
    own = tuple([written_types.resolve(scope, each) for each in written.arguments or ()])
    arguments = types.outer_arguments(cls, outer) + own
    if is_diamond and (cls.parameters or cls.is_library):
        return cls.of(arguments), True
    return cls.of(arguments) if len(arguments) == len(cls.all_parameters) else cls.raw, False


def _implemented(scope: Scope, interface: ClassType, is_diamond: bool) -> Value:
    if not is_diamond:
        return interface
    subtyping = scope.resolution.subtyping
    variables = fresh_variables(subtyping, interface.cls.parameters, {})
    return PendingCall(Inference(subtyping), substitute(interface.cls.this_type, variables))


class _AnonymousDiamond(PendingCall):
    """The body of `new Base<>() { ... }` can be walked only once the arguments of Base are inferred."""

    def __init__(self, pending: PendingCall, walk: Callable[[ClassType], ClassType], written: ClassType) -> None:
        super().__init__(pending.inference, pending.returns)
        self._class: Type = written

        def walk_body(inference: Inference) -> None:
            supertype = inference.instantiate(self.returns)
            self._class = walk(supertype if type(supertype) is ClassType else written)

        self.inference.afterwards.append(walk_body)

    def final_type(self, inference: Inference) -> Type:
        return self._class
