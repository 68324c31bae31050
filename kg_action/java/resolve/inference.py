"""Type inference (JLS 18): expressions that wait for a target type, and the variables they share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from kg_action.java.resolve.joins import least_upper_bound, type_of_choice
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.types import (
    UNKNOWN,
    VOID,
    ClassType,
    InferenceVariable,
    Type,
    TypeVariable,
    Unknown,
    erasure,
    substitute,
    variables_in,
)


class Poly(ABC):
    """A poly expression (JLS 15.2), read as far as is possible without its target. Each is bound exactly once."""

    @abstractmethod
    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        """A trial for overload resolution. The caller undoes the bounds that it adds."""

    @abstractmethod
    def bind(self, inference: Inference, target: Type | None) -> None:
        """Commit to the target, or to having none."""

    @abstractmethod
    def final_type(self, inference: Inference) -> Type:
        """Once the inference that it was bound in has been solved."""


Value = Type | Poly


class Functional(Poly):
    """A lambda or method reference: its parameter types must be known before the rest of it can be read."""

    result: Type = UNKNOWN  # What it gives, for when a library calls it.
    # What an explicitly typed lambda or an exact method reference gives. Only those weigh in overload resolution.
    known_results: list[Value] | None = None

    @abstractmethod
    def inputs(self, target: Type) -> list[InferenceVariable]:
        """JLS 18.5.2.2."""

    @abstractmethod
    def complete(self, inference: Inference, target: Type) -> None: ...

    def final_type(self, inference: Inference) -> Type:
        return UNKNOWN


class Inference:
    def __init__(self, subtyping: Subtyping) -> None:
        self.subtyping = subtyping
        self.waiting: list[tuple[Functional, Type]] = []
        self.afterwards: list[Callable[[Inference], object]] = []

    def constrain(self, value: Value, target: Type | None) -> None:
        if isinstance(value, Poly):
            value.bind(self, target)
        elif target is not None and (target.open or value.open):
            self.subtyping.is_compatible(value, target)

    def solve(self) -> None:
        while self.waiting:
            functional, target = self.waiting.pop(self._next_ready())
            if type(target) is InferenceVariable:
                target = self.instantiate(target)
            functional.complete(self, target)
        for action in self.afterwards:
            action(self)

    def _next_ready(self) -> int:
        """The first whose parameter types nothing else that waits could still tell more about."""
        if len(self.waiting) > 1:
            for position, (functional, target) in enumerate(self.waiting):
                if all(map(_is_informed, functional.inputs(target))):
                    return position
        return 0

    def instantiate(self, open_type: Type) -> Type:
        if not open_type.open:
            return open_type
        instances: dict[Type, Type] = {}
        for variable in variables_in(open_type):
            instances[variable] = self._resolve(variable)
        return substitute(open_type, instances)

    def _resolve(self, variable: InferenceVariable) -> Type:
        """JLS 18.4."""
        if variable.instance is None:
            if variable.is_resolving:
                return self.subtyping.index.object
            variable.is_resolving = True
            variable.instance = self._choose(variable)
            self.subtyping.is_same(variable, variable.instance)
        return variable.instance

    def _choose(self, variable: InferenceVariable) -> Type:
        for bound in variable.equal:
            if not bound.open and type(bound) is not Unknown:
                return bound
        if equal := self._usable(variable.equal):
            return equal[0]
        if lower := self._usable(variable.lower):
            chosen = least_upper_bound(self.subtyping, lower)
            return self._within_bounds(chosen, variable) if type(chosen) is Unknown else chosen
        for above in variable.upper[:]:
            if type(above) is InferenceVariable and _is_informed(above):
                self._resolve(above)
        recursive = [erasure(bound) for bound in variable.upper if bound.open and type(bound) is ClassType]
        return self.subtyping.index.meet(self._usable(variable.upper) + recursive)

    def _usable(self, bounds: list[Type]) -> list[Type]:
        """Bounds that are variables add nothing: incorporation has already passed on what is known of them."""
        return [
            self.instantiate(bound)
            for bound in bounds[:]
            if type(bound) is not InferenceVariable
            and not any(each.is_resolving and each.instance is None for each in variables_in(bound))
        ]

    def _within_bounds(self, unknown: Unknown, variable: InferenceVariable) -> Type:
        classes = [bound for bound in variable.upper if type(bound) is ClassType and not bound.open]
        ours = tuple(bound for bound in classes if bound.cls.is_ours)
        return Unknown(unknown.clues + ours, unknown.guess) if ours else unknown


def _is_informed(variable: InferenceVariable) -> bool:
    return any(not bound.open for bound in variable.equal + variable.lower)


def fresh_variables(
    subtyping: Subtyping, parameters: Sequence[TypeVariable], known: dict[Type, Type]
) -> dict[Type, Type]:
    """`known`, plus an inference variable with the declared bounds for each parameter (JLS 18.1.3)."""
    bindings = known.copy()
    for parameter in parameters:
        bindings[parameter] = InferenceVariable()
    for parameter in parameters:
        bound = parameter.bound
        for part in bound.cls.supertypes if type(bound) is ClassType and bound.cls.is_intersection else (bound,):
            subtyping.is_subtype(bindings[parameter], substitute(part, bindings))
    return bindings


def settle(subtyping: Subtyping, value: Value, target: Type | None = None) -> Type:
    """Finish an expression whose context is complete."""
    if not isinstance(value, Poly):
        return value
    inference = Inference(subtyping)
    value.bind(inference, target)
    inference.solve()
    return value.final_type(inference)


def fits(subtyping: Subtyping, value: Value, target: Type, *, loose: bool) -> bool:
    if isinstance(value, Poly):
        return value.fits(subtyping, target, loose=loose)
    return subtyping.is_compatible(value, target, loose=loose)


class PendingCall(Poly):
    """A call whose method is chosen, and whose type arguments its target still has a say in (JLS 18.5.2)."""

    def __init__(self, inference: Inference, returns: Type) -> None:
        self.inference = inference
        self.returns = returns

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        return subtyping.is_compatible(self.returns, target, loose=loose)

    def bind(self, inference: Inference, target: Type | None) -> None:
        inference.waiting += self.inference.waiting
        inference.afterwards += self.inference.afterwards
        if target is not None and target is not VOID:
            subtyping = inference.subtyping
            mark = len(subtyping.trail)
            if not subtyping.is_compatible(self.returns, target):
                subtyping.undo(mark)

    def final_type(self, inference: Inference) -> Type:
        return inference.instantiate(self.returns)


class Alternatives(Poly):
    """A conditional or switch expression, which hands its target to each of its values."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = values

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        return all(fits(subtyping, value, target, loose=loose) for value in self.values)

    def bind(self, inference: Inference, target: Type | None) -> None:
        for value in self.values:
            inference.constrain(value, target)

    def final_type(self, inference: Inference) -> Type:
        return type_of_choice(inference.subtyping, [final_type(inference, value) for value in self.values])


def final_type(inference: Inference, value: Value) -> Type:
    return value.final_type(inference) if isinstance(value, Poly) else value
