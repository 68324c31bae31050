"""Where an expression stands: its variables (JLS 6.3), the classes around it, and the member that makes its calls."""

from __future__ import annotations

from collections.abc import Iterator

from kg_action.java.resolve.findings import Caller, Findings
from kg_action.java.resolve.inference import Value, settle
from kg_action.java.resolve.members import Lookup, find_field, find_methods
from kg_action.java.resolve.names import FileScope, TypeScope
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.symbols import ClassSymbol
from kg_action.java.resolve.types import Type
from kg_action.java.syntax.model import Statement


class Resolution:
    """The work on one file."""

    def __init__(self, file: FileScope, bodies: list[Statement]) -> None:
        self.file = file
        self.index = file.index
        self.bodies = bodies
        self.subtyping = Subtyping(file.index)
        self.findings = Findings(file.path)
        self.lookups: set[Lookup] = set()

    def methods(self, cls: ClassSymbol, name: str) -> Lookup:
        lookup = cls.lookups.get(name) or find_methods(cls, name)
        self.lookups.add(lookup)
        return lookup

    def field_type(self, receiver: Type, cls: ClassSymbol, name: str) -> Type | None:
        lookup = find_field(cls, name)
        self.lookups.add(lookup)
        return lookup.field_type_in(receiver)

    def static_imports(self, name: str) -> tuple[list[ClassSymbol], list[ClassSymbol]]:
        """The classes that a static member of that name is imported from: by name, and on demand."""
        file = self.file
        by_name = [file.qualified_class(owner) for owner in file.imports.static_single.get(name, ())]
        return by_name, [file.qualified_class(owner) for owner in file.imports.static_on_demand]


class ClassContext:
    """A class whose body is being walked. `captured` holds the variables around a local or anonymous one."""

    def __init__(
        self, resolution: Resolution, cls: ClassSymbol, outer: ClassContext | None, captured: dict[str, Type]
    ) -> None:
        self.resolution = resolution
        self.cls = cls
        self.outer = outer
        self._captured = captured
        self._variables: dict[str, Type | None] = {}

    def outward(self) -> Iterator[ClassSymbol]:
        context: ClassContext | None = self
        while context:
            yield context.cls
            context = context.outer

    def variable(self, name: str) -> Type | None:
        if name not in self._variables:
            self._variables[name] = (
                self.resolution.field_type(self.cls.this_type, self.cls, name)
                or self._captured.get(name)
                or (self.outer.variable(name) if self.outer else self._imported_field(name))
            )
        return self._variables[name]

    def _imported_field(self, name: str) -> Type | None:
        by_name, on_demand = self.resolution.static_imports(name)
        for cls in by_name if any(cls.is_library for cls in by_name) else by_name + on_demand:
            found = self.resolution.field_type(cls.raw, cls, name)
            if found and find_field(cls, name).field_is_static:
                return found
        return None


class Scope:
    __slots__ = ("caller", "context", "resolution", "returned", "types", "variables", "yielded")

    def __init__(self, context: ClassContext, types: TypeScope, caller: Caller, variables: dict[str, Type]) -> None:
        self.resolution = context.resolution
        self.context = context
        self.types = types
        self.caller = caller
        self.variables = variables
        self.returned: Type | list[Value] | None = None  # A method's return type, or a lambda's results so far.
        self.yielded: list[Value] | None = None

    def nested(self, bindings: dict[str, Type] | None = None) -> Scope:
        """A copy, because a lambda keeps its scope until its target type is known."""
        scope = Scope(
            self.context, self.types, self.caller, self.variables | bindings if bindings else self.variables.copy()
        )
        scope.returned = self.returned
        scope.yielded = self.yielded
        return scope

    def settle(self, value: Value, target: Type | None = None) -> Type:
        return value if isinstance(value, Type) else settle(self.resolution.subtyping, value, target)
