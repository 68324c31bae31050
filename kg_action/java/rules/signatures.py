"""Work out a method's parameter and return types at one call (JLS 15.12.2.6)."""

from collections.abc import Sequence

from msgspec import Struct

from kg_action.graph.flags import STATIC
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.types import ArrayType, ClassType, Type, as_super, erasure, substitute
from kg_action.java.rules.inference import Value, fresh_variables
from kg_action.java.rules.subtyping import Subtyping
from kg_action.java.syntax import tree


class Call(Struct):
    receiver: Type  # For a constructor this is the type being created.
    arguments: Sequence[Value]
    type_arguments: tuple[Type, ...] = ()
    is_diamond: bool = False  # Then `receiver` has only the arguments that come from an outer instance.
    is_from_subclass: bool = False  # The call goes through `super`, or creates an anonymous class.
    is_on_this: bool = False


class Signature(Struct):
    parameters: Sequence[Type]
    returns: Type

    def expanded(self, count: int) -> list[Type]:
        """Return the parameter types of a variable arity call with `count` arguments (JLS 15.12.2.4)."""
        *fixed, last = self.parameters
        return (fixed + [last.element if type(last) is ArrayType else last] * count)[:count]


def signature_at(subtyping: Subtyping, method: MethodSymbol, call: Call, *, infer: bool = True) -> Signature:
    """Return the signature, with fresh inference variables for the type arguments that are not given."""
    owner = method.owner
    returns = method.returns
    known: dict[Type, Type] = {}
    to_infer = method.type_parameters
    if call.is_diamond and type(call.receiver) is ClassType:
        known = call.receiver.substitution
        to_infer += owner.parameters
        returns = owner.this_type
    else:
        if method.name == tree.CONSTRUCTOR:
            returns = call.receiver
        if owner.all_parameters and not method.flags & STATIC:
            view = as_super(call.receiver, owner)
            if view is None or not view.arguments:
                return Signature(method.erased, erasure(returns))  # The members of a raw type are erased (JLS 4.8).
            known = view.substitution
    if to_infer and len(call.type_arguments) == len(to_infer):
        known = {**known, **dict(zip(to_infer, call.type_arguments, strict=True))}
    elif to_infer and infer:
        known = fresh_variables(subtyping, to_infer, known)
    if not known:
        return Signature(method.parameters, returns)
    if returns is not call.receiver or method.name != tree.CONSTRUCTOR:
        returns = substitute(returns, known)
    return Signature([substitute(parameter, known) for parameter in method.parameters], returns)
