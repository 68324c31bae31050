"""Watch the walk of one file, and gather its flaws."""

from collections.abc import Iterable

from kg_action.graph import ids
from kg_action.graph.flags import IMPLICIT, STATIC
from kg_action.graph.flaws import Cause, Flaw
from kg_action.graph.model import CALLS
from kg_action.graph.references import JDK, ON_THIS, READS, UNRESOLVED, WRITES
from kg_action.java.binding.recording import NO_SUCH_FIELD
from kg_action.java.binding.scope import MethodChoice, Resolution, Scope
from kg_action.java.checking import bodies, calls, classes
from kg_action.java.checking.conversions import is_closed, may_be_misjudged, may_be_number, may_fit, shown
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.types import BYTE, CHAR, INT, SHORT, VOID, ClassSymbol, Primitive, Type
from kg_action.java.rules.inference import Alternatives, Value
from kg_action.java.rules.signatures import Call
from kg_action.java.rules.subtyping import unboxed
from kg_action.java.syntax import tree

_NARROW = (BYTE, SHORT, CHAR)
_MIXING = (tree.Conditional, tree.Switch, tree.Operation)


class FlawFinder:
    def __init__(self) -> None:
        self._flaws: list[Flaw] = []
        self._chosen: dict[tuple[str, int], MethodSymbol] = {}  # These are by name and line, until the call is seen.
        self._thrown: dict[str, list[tuple[int, ClassSymbol]]] = {}

    def saw_choice(self, scope: Scope, choice: MethodChoice, call: Call, line: int) -> None:
        methods = [match.method for match in choice.matches]
        if not any("@" in each.id for each in methods):
            for cause, subject in calls.check_choice(scope, methods, call):
                is_sure = cause is not Cause.ARGUMENTS or calls.is_exact(methods, call)
                self._flaws.append(Flaw(scope.source.id, line, cause, subject, is_sure))
        if len(methods) == 1:
            self._chosen[methods[0].name, line] = methods[0]

    def saw_call(self, scope: Scope, name: str, call: Call, line: int, *, names_type: bool = False) -> None:
        if type(call.receiver) is Primitive:
            self._add(scope, line, [(Cause.WRONG_TYPE, f"{call.receiver.name} for an object")])
        if method := self._chosen.pop((name, line), None):
            if name != tree.CONSTRUCTOR:
                self._add(scope, line, calls.check_qualifier(scope, method, call, names_type=names_type))
            if not scope.function:
                thrown = ((line, each) for each in bodies.checked_exceptions(method))
                self._thrown.setdefault(scope.source.id, []).extend(thrown)

    def saw_no_method(self, scope: Scope, name: str, searched: ClassSymbol | None, call: Call, line: int) -> None:
        if type(call.receiver) is not Primitive and (searched is None or "@" not in searched.id):
            is_known = searched.origin is not JDK and not searched.library_ancestors if searched else True
            is_sure = name == tree.CONSTRUCTOR or (is_known and call.receiver is not _object(scope))
            self._flaws.append(Flaw(scope.source.id, line, *calls.why_unbound(scope, name, searched, call), is_sure))

    def saw_no_variable(self, scope: Scope, name: tree.Name) -> None:
        resolution = scope.resolution
        imported = (cls for group in resolution.table.static_imports(resolution.file, name.name) for cls in group)
        if all(map(is_closed, (*scope.context.enclosing, *imported))):
            self._add(scope, name.line, [(Cause.MISSING, name.name)])

    def saw_value(self, scope: Scope, expression: tree.Expression, value: Value, target: Type) -> None:
        subtyping = scope.resolution.subtyping
        for each in value.values if isinstance(value, Alternatives) else [value]:
            # A constant may be assigned to a narrower type (JLS 5.2), and no call is one.
            is_call = type(expression) is tree.Chain and type(expression.steps[-1]) is tree.MethodCall
            may_narrow = not is_call and each in (INT, *_NARROW) and unboxed(target) in _NARROW
            if not may_narrow and (target is VOID or not may_fit(subtyping, each, target)):
                # An operand of unknown type may have widened a choice or a sum.
                is_mixed = type(each) is Primitive and isinstance(expression, _MIXING)
                is_sure = shown(each) != shown(target) and not (
                    is_mixed or may_be_misjudged(each) or may_be_misjudged(target)
                )
                subject = f"{shown(each)} for {shown(target)}"
                self._flaws.append(
                    Flaw(scope.source.id, bodies.line_of(expression), Cause.WRONG_TYPE, subject, is_sure)
                )

    def saw_arithmetic(self, scope: Scope, operands: Iterable[Type], line: int) -> None:
        wrong = (each for each in operands if not may_be_number(each))
        self._add(scope, line, [(Cause.WRONG_TYPE, f"{shown(each)} for a number") for each in wrong])

    def saw_switch_expression(self, scope: Scope, switch: tree.Switch, selector: Type) -> None:
        line = bodies.line_of(switch.selector)
        self._add(scope, line, ((Cause.NO_CASE, each) for each in bodies.uncovered(switch, selector)))

    def saw_method(self, scope: Scope, method: MethodSymbol) -> None:
        resolution, cls = scope.resolution, method.owner
        if method.name == tree.CONSTRUCTOR and not scope.source.calls_constructor and type(cls) is DeclaredClass:
            self._add(scope, 0, classes.check_implicit_super(resolution, cls))
        if method.declaration.body is None or method.flags & IMPLICIT:
            return
        body = resolution.bodies[method.declaration.body]
        for placed in (*bodies.check_result(method, body), *bodies.check_static(scope, method, body)):
            self._flaws.append(Flaw(method.id, *placed))
        if thrown := self._thrown.pop(method.id, None):
            handled = bodies.handled_in(scope, method, body)
            found = ((line, each) for line, each in thrown if not bodies.may_cover(handled, each))
            self._flaws += [Flaw(method.id, line, Cause.UNHANDLED, each.name) for line, each in found]

    def saw_class(self, resolution: Resolution, cls: DeclaredClass) -> None:
        # The type arguments of `new Base<>() {}` are inferred.
        is_inferred = not cls.name and any(each.cls.parameters for each in cls.supertypes)
        self._flaws += (each._replace(is_sure=not is_inferred) for each in classes.check_class(resolution, cls))

    def finish(self, resolution: Resolution) -> list[Flaw]:
        """Add what the references show by themselves. A flaw with no line of its own gets its declaration's."""
        nodes = {node.id: node for own in (*resolution.nodes_by_class, resolution.other_nodes) for node in own}
        for binding, places in resolution.references.items():
            if binding.origin is UNRESOLVED and binding.use in (READS, WRITES) and binding.reason == NO_SUCH_FIELD:
                subject = f"{binding.receiver.partition('<')[0].rpartition('.')[2]}#{binding.name}"
                is_sure = not binding.receiver.startswith("java") and "@" not in binding.receiver
                self._flaws += [Flaw(*place, Cause.MISSING, subject, is_sure) for place in places]
            elif binding.use == CALLS and binding.dispatch == ON_THIS and binding.target in nodes:
                static = (each for each in places if each[0] in nodes and nodes[each[0]].flags & STATIC)
                subject = f"{nodes[nodes[binding.target].owner].name}#{binding.target.rpartition('#')[2]}"
                self._flaws += [Flaw(*place, Cause.NO_INSTANCE, subject) for place in static]
        for source, thrown in self._thrown.items():
            if ids.field_of_initializer(source) and source in nodes and nodes[source].flags & STATIC:
                self._flaws += [Flaw(source, line, Cause.UNHANDLED, each.name) for line, each in thrown]
        placed = (
            each._replace(line=each.line or nodes[each.source].line) for each in self._flaws if each.source in nodes
        )
        return list(dict.fromkeys(placed))

    def _add(self, scope: Scope, line: int, findings: Iterable[calls.Finding]) -> None:
        self._flaws += [Flaw(scope.source.id, line, *each) for each in findings]


def _object(scope: Scope) -> Type:
    """This is also what inference gives where it finds nothing."""
    return scope.resolution.table.object
