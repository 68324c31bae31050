"""Hold what stands around a name: its variables (JLS 6.3), its classes, and the declaration that it belongs to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from msgspec import Struct

from kg_action.graph.model import Edge, Function, Node, Problem
from kg_action.graph.references import Binding
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.file_names import FileNames
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.table import SymbolTable
from kg_action.java.model.type_scopes import TypeScope
from kg_action.java.model.types import ClassSymbol, Type
from kg_action.java.model.unknowns import Unknown
from kg_action.java.rules.inference import Value, settle
from kg_action.java.rules.overloads import Match
from kg_action.java.rules.signatures import Call
from kg_action.java.rules.subtyping import Subtyping
from kg_action.java.syntax import tree

_MOST_REMEMBERED = 100_000


class MethodChoice(Struct):
    """This holds the methods that a call may mean. There are several only if the provenance is AMBIGUOUS."""

    matches: Sequence[Match]
    provenance: str
    returns: Type | None = None  # This is set where the call's type needs no more work.


class Memos:
    """These results are shared between files. None of them rests on a question to the symbol table."""

    def __init__(self) -> None:
        self.selections: dict[tuple[object, ...], MethodChoice | None] = {}
        self.class_bindings: dict[ClassSymbol, list[Binding]] = {}
        self.call_bindings: dict[tuple[object, ...], Binding] = {}
        self.library_results: dict[tuple[object, ...], Unknown] = {}
        self.unknowns: dict[tuple[object, ...], Unknown] = {}
        self.spellings: dict[Type, str] = {}

    def limit_size(self) -> None:
        for memo in (self.selections, self.call_bindings, self.library_results, self.spellings):
            if len(memo) > _MOST_REMEMBERED:
                memo.clear()


class Observer(Protocol):
    """A walk tells one of these what it has just finished. `before` is the head or the step ahead of a step."""

    def saw_call(
        self,
        scope: Scope,
        before: tree.Expression | tree.Step | None,
        step: tree.MethodCall | tree.New | tree.ConstructorCall,
        call: Call,
    ) -> None: ...

    def saw_field(
        self, scope: Scope, before: tree.Expression | tree.Step | None, step: tree.FieldAccess, receiver: Type
    ) -> None: ...

    def saw_annotation(self, scope: Scope, written: tree.Annotation) -> None: ...

    def saw_local(self, scope: Scope, local: tree.LocalVariable) -> None: ...

    def saw_assignment(self, scope: Scope, assignment: tree.Assignment) -> None: ...

    def saw_return(self, scope: Scope, value: tree.Expression) -> None: ...

    def saw_class(self, scope: Scope, cls: DeclaredClass) -> None: ...

    def saw_anonymous_class(self, creation: tree.New, cls: ClassSymbol) -> None: ...

    def saw_element(self, scope: Scope, before: tree.Expression | tree.Step | None, step: tree.ArrayAccess) -> None: ...

    def saw_lambda(self, scope: Scope, written: tree.Lambda) -> int: ...

    def saw_method_reference(
        self, scope: Scope, written: tree.MethodReference, receiver: Type, names_type: bool
    ) -> int: ...

    def saw_target(self, function: int, interface: str) -> None: ...

    def saw_yield(self, scope: Scope, value: tree.Expression) -> None: ...

    def enter_lambda(self, inner: Scope, function: int) -> None: ...

    def enter_loop(self, inner: Scope, loop: tree.ForEach) -> None: ...

    def enter_case(self, inner: Scope, switch: tree.Switch, case: tree.Case, *, has_value: bool) -> None: ...

    def leave_case(self) -> None: ...


class Checker(Protocol):
    """A walk that looks for flaws tells one of these what the compiler would check."""

    def saw_choice(self, scope: Scope, choice: MethodChoice, call: Call, line: int) -> None: ...

    def saw_call(self, scope: Scope, name: str, call: Call, line: int, *, names_type: bool = False) -> None: ...

    def saw_no_method(self, scope: Scope, name: str, searched: ClassSymbol | None, call: Call, line: int) -> None: ...

    def saw_no_variable(self, scope: Scope, name: tree.Name) -> None: ...

    def saw_value(self, scope: Scope, expression: tree.Expression, value: Value, target: Type) -> None: ...

    def saw_switch_expression(self, scope: Scope, switch: tree.Switch, selector: Type) -> None: ...

    def saw_arithmetic(self, scope: Scope, operands: Iterable[Type], line: int) -> None: ...

    def saw_method(self, scope: Scope, method: MethodSymbol) -> None: ...

    def saw_class(self, resolution: Resolution, cls: DeclaredClass) -> None: ...


class Resolution:
    """This is the work on one file, and what it has found so far."""

    def __init__(
        self,
        table: SymbolTable,
        memos: Memos,
        file: FileNames,
        bodies: Sequence[tree.Statement],
        describer: Observer,
        checker: Checker | None,
    ) -> None:
        self.checker = checker
        self.describer = describer
        self.table = table
        self.memos = memos
        self.file = file
        self.bodies = bodies
        self.subtyping = Subtyping(table)
        self.references: defaultdict[Binding, list[tuple[str, int]]] = defaultdict(list)
        self.nodes_by_class: list[list[Node]] = []
        self.other_nodes: list[Node] = []
        self.inheritance: list[Edge] = []
        self.outside: list[Edge] = []
        self.functions: list[Function] = []
        self.annotations: dict[str, list[str]] = {}
        self.views: dict[str, list[str]] = {}
        self.problems: list[Problem] = []


class Source:
    """This is a declaration in which names stand: a member, a field's initializer, or the header of a class."""

    __slots__ = ("calls_constructor", "calls_project", "id", "local_classes", "naming")

    def __init__(self, source_id: str) -> None:
        self.id = source_id
        self.local_classes: Counter[str] | None = None
        self.calls_constructor = False  # A constructor does so with `this(...)` or `super(...)`.
        self.calls_project = False
        self.naming = ""  # This is `LITERAL` or `SIGNATURE` while such a part is walked.

    def local_class_id(self, name: str) -> str:
        uses = self.local_classes = self.local_classes or Counter()
        uses[name] += 1
        return f"{self.id}/{name}" if uses[name] == 1 else f"{self.id}/{name}~{uses[name]}"


class Variable(Struct):
    """The bindings are those of reading the variable. Only a field has any."""

    type: Type
    bindings: Sequence[Binding] = ()


class ClassContext:
    """This is a class whose body is being walked. `around` is the scope that a local or anonymous class stands in."""

    def __init__(
        self, resolution: Resolution, cls: ClassSymbol, outer: ClassContext | None = None, around: Scope | None = None
    ) -> None:
        self.resolution = resolution
        self.cls = cls
        self.outer = outer
        self.around = around
        self.is_local: bool = around is not None or (outer is not None and outer.is_local)
        self.enclosing: tuple[ClassSymbol, ...] = (cls, *outer.enclosing) if outer else (cls,)
        # Lombok's @ExtensionMethod names these classes.
        self.extension_providers: tuple[ClassSymbol, ...] = outer.extension_providers if outer else ()
        self.known_variables: dict[str, Variable | None] = {}
        self.accessible_overloads: dict[tuple[OverloadSet, Type, bool], OverloadSet] = {}


class Scope:
    __slots__ = (
        "context",
        "function",
        "has_local_classes",
        "parent",
        "resolution",
        "returned",
        "source",
        "types",
        "variables",
        "yielded",
    )

    def __init__(
        self,
        context: ClassContext,
        types: TypeScope,
        source: Source,
        variables: dict[str, Type],
        parent: Scope | None = None,
    ) -> None:
        self.resolution = context.resolution
        self.context = context
        self.types = types
        self.source = source
        self.variables = variables
        self.parent = parent
        self.has_local_classes = False
        self.function: int = parent.function if parent else 0  # This is the number of the lambda around it.
        # This is a method's return type, or else the list that gathers a lambda's results.
        self.returned: Type | list[Value] | None = parent.returned if parent else None
        self.yielded: list[Value] | None = parent.yielded if parent else None

    def nested(self, variables: dict[str, Type] | None = None) -> Scope:
        return Scope(self.context, self.types, self.source, dict(variables) if variables else {}, self)

    def local_variable(self, name: str) -> Type | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return None

    def settle(self, value: Value, target: Type | None = None) -> Type:
        return value if isinstance(value, Type) else settle(self.resolution.subtyping, value, target)
