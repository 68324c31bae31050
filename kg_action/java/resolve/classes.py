"""Walk class bodies (JLS 8): make a node of each member, and visit every place where a call can stand."""

from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, EXTENDS, IMPLEMENTS, INITIALIZER, METHOD, Node
from kg_action.java.resolve import creation, expressions, statements
from kg_action.java.resolve.findings import Caller
from kg_action.java.resolve.names import TypeScope
from kg_action.java.resolve.overrides import add_overrides
from kg_action.java.resolve.scope import ClassContext, Scope
from kg_action.java.resolve.symbols import PROJECT, ClassSymbol, MethodSymbol
from kg_action.java.resolve.types import ClassType
from kg_action.java.syntax import model as m
from kg_action.java.syntax.model import ClassDecl, FieldDecl


def walk_class(context: ClassContext, name: str = "") -> None:
    cls, findings = context.cls, context.resolution.findings
    nodes = [
        Node(cls.id, cls.decl.kind, name or cls.name, findings.path, *cls.decl.span, bool(cls.decl.flags & m.IMPLICIT))
    ]
    findings.classes.append(nodes)
    for supertype in dict.fromkeys(each.cls for each in cls.supertypes):
        if supertype.is_ours:
            findings.add_edge(
                cls.id, IMPLEMENTS if supertype.is_interface > cls.is_interface else EXTENDS, supertype.id
            )
    add_overrides(context.resolution, cls)
    nodes += _walk_initializers(context)
    nodes += [_walk_method(context, method) for method in cls.all_methods]
    for nested in cls.nested:
        walk_class(ClassContext(context.resolution, nested, context, {}))


def walk_local_class(scope: Scope, packed: m.Packed) -> None:
    decl = ClassDecl(*packed)
    scope.types = TypeScope(scope.types, scope.types.file)
    cls = scope.types.declared[decl.name] = _symbol_in(scope, decl, decl.name)
    walk_class(ClassContext(scope.resolution, cls, scope.context, scope.variables))


def walk_anonymous_class(scope: Scope, packed: m.Packed, supertype: ClassType) -> ClassType:
    base = supertype.cls.name
    cls = _symbol_in(scope, ClassDecl(*packed), ids.ANONYMOUS_PREFIX + base)
    cls.extend([supertype.captured if supertype.has_wildcards else supertype])
    walk_class(ClassContext(scope.resolution, cls, scope.context, scope.variables), f"new {base}")
    return cls.raw


def _symbol_in(scope: Scope, decl: ClassDecl, name: str) -> ClassSymbol:
    cls = ClassSymbol(scope.resolution.index, decl, scope.caller.local_class_id(name), PROJECT, scope.types)
    cls.top_level = scope.context.cls.top_level
    return cls


def _walk_method(context: ClassContext, method: MethodSymbol) -> Node:
    resolution, cls, decl = context.resolution, context.cls, method.decl
    is_constructor = method.name == m.CONSTRUCTOR
    if decl.body != m.NO_BODY or is_constructor:
        caller = Caller(method.id)
        scope = Scope(context, method.scope, caller, dict(zip(decl.parameter_names, method.parameters, strict=False)))
        scope.returned = method.returns
        if decl.body != m.NO_BODY:
            statements.walk(scope, resolution.bodies[decl.body])
        if is_constructor and not caller.chains_constructor:
            creation.implicit_super_call(scope, decl.span[0])
        resolution.findings.add_calls_of(caller)
    kind, name = (CONSTRUCTOR, ids.type_name(cls.id)) if is_constructor else (METHOD, method.name)
    return Node(method.id, kind, name, resolution.findings.path, *decl.span, bool(method.flags & m.IMPLICIT))


def _walk_initializers(context: ClassContext) -> list[Node]:
    """A field's initializer, all static blocks or all instance blocks make a node, if the graph mentions it."""
    resolution, cls = context.resolution, context.cls
    findings = resolution.findings
    callers: dict[str, Caller] = {}
    nodes: dict[str, Node] = {}
    for packed in cls.decl.fields:
        field = FieldDecl(*packed)
        if field.body == m.NO_BODY or resolution.bodies[field.body][0] == m.LITERAL:
            continue
        name = field.name or (ids.STATIC_BLOCK if field.flags & m.STATIC else ids.INSTANCE_BLOCK)
        member_id = f"{cls.id}#{name}=" if field.name else f"{cls.id}#{name}"
        scope = Scope(context, cls.body_scope, callers.setdefault(member_id, Caller(member_id)), {})
        if field.name:
            expressions.type_of(scope, resolution.bodies[field.body], cls.body_scope.resolve(field.type))
        else:
            statements.walk(scope, resolution.bodies[field.body])
        earlier = nodes.get(member_id) or Node(member_id, INITIALIZER, name, findings.path, *field.span)
        nodes[member_id] = earlier._replace(last_line=field.span[2])
    for caller in callers.values():
        findings.add_calls_of(caller)
    return [nodes[caller.id] for caller in callers.values() if caller.calls or caller.local_classes]
