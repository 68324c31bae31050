"""A method's parameter and return types at one call (JLS 15.12.2.6)."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.java.resolve.inference import Value, fresh_variables
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import ArrayType, ClassType, Type, as_super, erasure, substitute
from kg_action.java.syntax import model as m


class Call(NamedTuple):
    receiver: Type  # For a constructor, the type being created.
    arguments: Sequence[Value]
    type_arguments: tuple[Type, ...] = ()
    is_diamond: bool = False  # Then `receiver` has only the arguments that come from an outer instance.
    is_from_subclass: bool = False  # Through `super`, or for an anonymous class.


class Signature(NamedTuple):
    parameters: Sequence[Type]
    returns: Type

    def expanded(self, count: int) -> list[Type]:
        """The parameter types of a variable arity call with `count` arguments (JLS 15.12.2.4)."""
        *fixed, last = self.parameters
        return (fixed + [last.element if type(last) is ArrayType else last] * count)[:count]


def signature_at(subtyping: Subtyping, method: MethodSymbol, call: Call, *, infer: bool = True) -> Signature:
    """With fresh inference variables for the type arguments that are not given."""
    owner = method.owner
    returns = method.returns
    bindings: dict[Type, Type] = {}
    to_infer = method.type_parameters
    if call.is_diamond and type(call.receiver) is ClassType:
        bindings = call.receiver.bindings
        to_infer += owner.parameters
        returns = owner.this_type
    else:
        if method.name == m.CONSTRUCTOR:
            returns = call.receiver
        if owner.all_parameters and not method.flags & m.STATIC:
            view = as_super(call.receiver, owner)
            if view is None or not view.arguments:
                return Signature(method.erased, erasure(returns))  # A member of a raw type (JLS 4.8).
            bindings = view.bindings
    if to_infer and len(call.type_arguments) == len(to_infer):
        bindings = {**bindings, **dict(zip(to_infer, call.type_arguments, strict=True))}
    elif to_infer and infer:
        bindings = fresh_variables(subtyping, to_infer, bindings)
    if not bindings:
        return Signature(method.parameters, returns)
    if returns is not call.receiver or method.name != m.CONSTRUCTOR:
        returns = substitute(returns, bindings)
    return Signature([substitute(parameter, bindings) for parameter in method.parameters], returns)
