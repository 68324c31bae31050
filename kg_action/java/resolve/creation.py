"""Instance creation (JLS 15.9) and explicit constructor invocations (JLS 8.8.7.1)."""

from kg_action.java.resolve import classes, expressions, libraries
from kg_action.java.resolve.calls import no_such_method
from kg_action.java.resolve.inference import Inference, PendingCall, Value, fresh_variables
from kg_action.java.resolve.invocation import bind, commit
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.types import UNKNOWN, VOID, ClassType, Type, Unknown, substitute, upper_bound
from kg_action.java.syntax import model as m


def new_instance(scope: Scope, expression: m.Expression) -> Value:
    _, outer, written, arguments, body, line = expression
    created, is_diamond = _created_type(scope, written, expressions.type_of(scope, outer) if outer else None)
    call = Call(created, expressions.values_of(scope, arguments), (), is_diamond, body is not None)
    if type(created) is not ClassType:
        return no_such_method(scope, "new", call, line, is_ours=False)
    value = _implemented(scope, created, is_diamond) if created.cls.is_interface else construct(scope, call, line)
    if body is None:
        return value
    if isinstance(value, PendingCall):
        return _AnonymousDiamond(scope, value, body, created)
    return classes.walk_anonymous_class(scope, body, value if type(value) is ClassType else created)


def construct(scope: Scope, call: Call, line: int) -> Value:
    created = call.receiver
    if type(created) is not ClassType:
        return no_such_method(scope, "new", call, line, is_ours=False)
    cls = created.cls
    if cls.is_library:
        scope.resolution.findings.add_external(cls.name, line)
        result = libraries.library_result(scope, cls.name, call)
        return cls.of((Unknown(result.clues),)) if call.is_diamond else created
    candidates = scope.resolution.methods(cls, m.CONSTRUCTOR).taking(len(call.arguments))
    if binding := bind(scope, candidates, call, complete=True):
        return commit(scope, binding, call, line)
    no_such_method(scope, cls.name, call, line, is_ours=cls.is_ours)
    return cls.raw if call.is_diamond else created


def constructor_call(scope: Scope, expression: m.Expression) -> Value:
    _, keyword, outer, arguments, line = expression
    scope.caller.chains_constructor = True
    if outer:
        expressions.type_of(scope, outer)
    cls = scope.context.cls
    created = cls.this_type if keyword == "this" else cls.superclass
    scope.settle(construct(scope, Call(created, expressions.values_of(scope, arguments), is_from_subclass=True), line))
    return VOID


def implicit_super_call(scope: Scope, line: int) -> None:
    """JLS 8.8.7: a constructor that calls no other starts with super(). Object's does nothing, and gets no edge."""
    cls = scope.context.cls
    superclass = cls.superclass
    if (
        cls.decl.superclass
        and superclass.cls.is_ours
        and scope.resolution.methods(superclass.cls, m.CONSTRUCTOR).taking(0)
    ):
        scope.settle(construct(scope, Call(superclass, (), is_from_subclass=True), line))


def _created_type(scope: Scope, written: m.TypeRef, outer: Type | None) -> tuple[Type, bool]:
    """With the diamond, the type has only the arguments of its outer instance."""
    types = scope.types
    is_generic = not isinstance(written, str) and written[0] == m.GENERIC
    is_diamond = is_generic and not written[2]
    if outer is None:
        if not is_diamond:
            return types.resolve(written), False
        cls = types.class_of(written)
    elif type(owner := upper_bound(outer)) is ClassType and (is_generic or isinstance(written, str)):
        cls = types.file.member_or_library(owner.cls, [written[1] if is_generic else written])
    else:
        return UNKNOWN, False
    arguments = types.outer_arguments(cls, outer) + tuple(map(types.resolve, written[2] if is_generic else ()))
    if is_diamond and (cls.parameters or cls.is_library):
        return cls.of(arguments), True
    return cls.of(arguments) if len(arguments) == len(cls.all_parameters) else cls.raw, False


def _implemented(scope: Scope, interface: ClassType, is_diamond: bool) -> Value:
    if not is_diamond:
        return interface
    subtyping = scope.resolution.subtyping
    bindings = fresh_variables(subtyping, interface.cls.parameters, {})
    return PendingCall(Inference(subtyping), substitute(interface.cls.this_type, bindings))


class _AnonymousDiamond(PendingCall):
    """`new Base<>() { ... }`: the body can be read only once the supertype's arguments are inferred."""

    def __init__(self, scope: Scope, pending: PendingCall, body: m.Packed, written: ClassType) -> None:
        super().__init__(pending.inference, pending.returns)
        self._class: Type = written

        def walk_body(inference: Inference) -> None:
            supertype = inference.instantiate(self.returns)
            self._class = classes.walk_anonymous_class(
                scope, body, supertype if type(supertype) is ClassType else written
            )

        self.inference.afterwards.append(walk_body)

    def final_type(self, inference: Inference) -> Type:
        return self._class
