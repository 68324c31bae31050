"""Infer type arguments (JLS 18), for expressions that wait for a target type."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence

from kg_action.java.model.types import (
    VOID,
    ClassType,
    InferenceVariable,
    Type,
    TypeVariable,
    erasure,
    substitute,
    variables_in,
)
from kg_action.java.model.unknowns import UNKNOWN, Guess, Unknown
from kg_action.java.rules.joins import least_upper_bound, type_of_choice
from kg_action.java.rules.subtyping import Subtyping


class Poly:  # This is no ABC, because `isinstance` on one is several times slower.
    """A poly expression takes its type from its target (JLS 15.2). It is given that target exactly once."""

    @abstractmethod
    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        """Try a target, for overload resolution. The caller undoes the bounds that this adds."""

    @abstractmethod
    def take_target(self, inference: Inference, target: Type | None) -> None:
        """Commit to the target, or to having none."""

    @abstractmethod
    def final_type(self, inference: Inference) -> Type:
        """Return the type, once the inference in which the expression got its target has been solved."""


Value = Type | Poly


class Functional(Poly):
    """A lambda or method reference needs its parameter types before the rest of it can be read."""

    result: Type = UNKNOWN  # This is what it returns when a library calls it.
    # Only an explicitly typed lambda or an exact method reference has results that weigh in overload resolution.
    known_results: list[Value] | None = None

    @abstractmethod
    def inputs(self, target: Type) -> list[InferenceVariable]:
        """Return the variables that must be resolved before this can be read (JLS 18.5.2.2)."""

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
            value.take_target(self, target)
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
        """Find the first waiting expression whose parameter types do not depend on another that still waits."""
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
        """Choose a type for the variable, once (JLS 18.4)."""
        if variable.instance is None:
            if variable.is_resolving:
                return self.subtyping.table.object
            variable.is_resolving = True
            variable.instance = self._choose(variable)
            self.subtyping.is_same(variable, variable.instance)
        return variable.instance

    def _choose(self, variable: InferenceVariable) -> Type:
        for bound in variable.equal:
            if not bound.open and not isinstance(bound, Unknown):
                return bound
        if equal := self._usable(variable.equal):
            return equal[0]
        if lower := self._usable(variable.lower):
            chosen = least_upper_bound(self.subtyping, lower)
            return self._within_bounds(chosen, variable) if isinstance(chosen, Unknown) else chosen
        for above in variable.upper[:]:
            if type(above) is InferenceVariable and _is_informed(above):
                self._resolve(above)
        recursive = [erasure(bound) for bound in variable.upper if bound.open and type(bound) is ClassType]
        return self.subtyping.table.meet(self._usable(variable.upper) + recursive)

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
        wanted = tuple(bound for bound in classes if bound.cls.is_in_project)
        return Unknown(unknown.candidates + wanted, _implied(unknown.guess)) if wanted else unknown


def _implied(guess: Guess | None) -> Guess | None:
    return guess and Guess(guess.type, is_spelt_out=False)


def _is_informed(variable: InferenceVariable) -> bool:
    return any(not bound.open for bound in variable.equal + variable.lower)


def fresh_variables(
    subtyping: Subtyping, parameters: Sequence[TypeVariable], known: dict[Type, Type]
) -> dict[Type, Type]:
    """Return `known` with an inference variable, within the declared bounds, for each parameter (JLS 18.1.3)."""
    substitution = known.copy()
    for parameter in parameters:
        substitution[parameter] = InferenceVariable()
    for parameter in parameters:
        bound = parameter.bound
        for part in bound.cls.supertypes if type(bound) is ClassType and bound.cls.is_intersection else (bound,):
            subtyping.is_subtype(substitution[parameter], substitute(part, substitution))
    return substitution


def settle(subtyping: Subtyping, value: Value, target: Type | None = None) -> Type:
    """Finish an expression whose context is complete."""
    if not isinstance(value, Poly):
        return value
    inference = Inference(subtyping)
    value.take_target(inference, target)
    inference.solve()
    return value.final_type(inference)


def fits(subtyping: Subtyping, value: Value, target: Type, *, loose: bool) -> bool:
    if isinstance(value, Poly):
        return value.fits(subtyping, target, loose=loose)
    return subtyping.is_compatible(value, target, loose=loose)


class PendingCall(Poly):
    """The method of this call is chosen, but its type arguments still depend on its target (JLS 18.5.2)."""

    def __init__(self, inference: Inference, returns: Type) -> None:
        self.inference = inference
        self.returns = returns

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        return subtyping.is_compatible(self.returns, target, loose=loose)

    def take_target(self, inference: Inference, target: Type | None) -> None:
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
    """A conditional or switch expression hands its target to each of its values."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = values

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        return all(fits(subtyping, value, target, loose=loose) for value in self.values)

    def take_target(self, inference: Inference, target: Type | None) -> None:
        for value in self.values:
            inference.constrain(value, target)

    def final_type(self, inference: Inference) -> Type:
        return type_of_choice(inference.subtyping, [final_type(inference, value) for value in self.values])


def final_type(inference: Inference, value: Value) -> Type:
    return value.final_type(inference) if isinstance(value, Poly) else value
