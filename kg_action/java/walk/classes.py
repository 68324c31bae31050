"""Walk the declarations of a class (JLS 8, 9), and make a node of each."""

from functools import partial

from kg_action.graph import ids
from kg_action.graph.flags import ANONYMOUS, CONSTANT, FINAL, IMPLICIT, LOCAL, STATIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node
from kg_action.graph.references import PROJECT, SIGNATURE
from kg_action.java.binding.implicit_calls import record_effects
from kg_action.java.binding.scope import ClassContext, Resolution, Scope, Source
from kg_action.java.model.declared import DeclaredClass, FieldSymbol, MethodSymbol
from kg_action.java.model.type_scopes import TypeScope
from kg_action.java.model.types import ClassSymbol, ClassType, Primitive, Type
from kg_action.java.syntax import tree
from kg_action.java.walk import creation, expressions, inheritance, statements, written_types

_CALLED = (METHOD, CONSTRUCTOR)
_new_node = partial(tuple.__new__, Node)  # This spares a call in Python for each declaration.


def walk_class(context: ClassContext, cls: DeclaredClass, name: str = "") -> None:
    resolution, declaration = context.resolution, cls.declaration
    nodes: list[Node] = []
    resolution.nodes_by_class.append(nodes)
    if not cls.flags & IMPLICIT:
        _walk_header(context, cls)
    owner = context.around.source.id if context.around else context.outer.cls.id if context.outer else ""
    flags = cls.flags | (ANONYMOUS if name else 0)
    nodes.append(_node(context, cls.id, cls.kind, name or cls.name, declaration.span, flags, owner))
    inheritance.record_inheritance(resolution, cls)
    _walk_fields(context, cls)
    nodes += _walk_initializers(context, cls)
    nodes += [_walk_method(context, method) for method in cls.all_methods]
    resolution.describer.saw_class(Scope(context, cls.body_scope, Source(cls.id), {}), cls)
    if resolution.checker:
        resolution.checker.saw_class(resolution, cls)
    for nested in cls.nested:
        walk_class(ClassContext(resolution, nested, context), nested)


def walk_local_class(scope: Scope, declaration: tree.ClassDeclaration) -> None:
    if not scope.has_local_classes:
        scope.types, scope.has_local_classes = TypeScope(scope.types.file, scope.types), True
    cls = _declare_in(scope, declaration, declaration.name)
    scope.types.declare(cls)
    walk_class(ClassContext(scope.resolution, cls, scope.context, scope), cls)


def walk_anonymous_class(scope: Scope, declaration: tree.ClassDeclaration, supertype: ClassType) -> ClassType:
    base = supertype.cls.name
    cls = _declare_in(scope, declaration, ids.ANONYMOUS_PREFIX + base)
    cls.extend([supertype.captured if supertype.has_wildcards else supertype])
    walk_class(ClassContext(scope.resolution, cls, scope.context, scope), cls, f"new {base}")
    return cls.raw


def _declare_in(scope: Scope, declaration: tree.ClassDeclaration, name: str) -> DeclaredClass:
    cls = DeclaredClass(declaration, scope.source.local_class_id(name), PROJECT, scope.types)
    cls.top_level = scope.context.cls.top_level
    return cls


def _node(context: ClassContext, node_id: str, kind: str, name: str, span: tree.Span, flags: int, owner: str) -> Node:
    """Make the node once its declaration has been walked, which finds its annotations."""
    resolution, flags = context.resolution, flags | LOCAL if context.is_local else flags
    path, annotations = resolution.file.path, tuple(resolution.annotations.get(node_id, ()))
    listed = node_id[len(owner) + len(name if kind is METHOD else tree.CONSTRUCTOR) + 2 : -1] if kind in _CALLED else ""
    parameters = tuple(listed.split(",")) if listed else ()
    return _new_node(
        (node_id, kind, name, path, span.line, span.first_line, span.last_line, flags, owner, parameters, annotations)
    )


def _walk_header(context: ClassContext, cls: DeclaredClass) -> None:
    declaration, source = cls.declaration, Source(cls.id)
    if declaration.annotations:
        # A class's own members are not in scope in its annotations.
        around = context.outer or ClassContext(context.resolution, context.resolution.table.object.cls)
        scope = Scope(around, cls.around, source, {}, context.around)
        written_types.walk_declaration_annotations(scope, declaration.annotations)
        context.extension_providers += _extension_providers(scope, declaration.annotations)
    scope = Scope(context, cls.header_scope, source, {})
    written_types.walk_type_parameters(scope, declaration.type_parameters)
    for written in (*cls.written_supertypes, *declaration.permits):
        written_types.walk(scope, written)


def _extension_providers(scope: Scope, annotations: tuple[tree.Annotation, ...]) -> tuple[ClassSymbol, ...]:
    values: list[tree.Expression] = []
    for annotation in annotations:
        if annotation.type.name.endswith("ExtensionMethod") and scope.types.class_of(annotation.type).is_library:
            for element in annotation.elements:
                values += element.value.elements if type(element.value) is tree.ArrayInitializer else [element.value]
    return tuple([scope.types.class_of(value.type) for value in values if type(value) is tree.ClassLiteral])


def _walk_fields(context: ClassContext, cls: DeclaredClass) -> None:
    resolution = context.resolution
    for field in cls.fields.values():
        declaration = field.declaration
        scope = Scope(context, cls.body_scope, Source(field.id), {})
        if field.flags & IMPLICIT:
            record_effects(scope, declaration.effects, declaration.span.line)
        else:
            written_types.walk_declaration_annotations(scope, declaration.annotations)
            written_types.walk(scope, declaration.type)
        flags = field.flags | CONSTANT if _is_constant(resolution, field) else field.flags
        resolution.other_nodes.append(_node(context, field.id, FIELD, field.name, declaration.span, flags, cls.id))


def _is_constant(resolution: Resolution, field: FieldSymbol) -> bool:
    """Say whether a field looks like a constant variable (JLS 4.12.4). Other names in its value are taken for such."""
    body = field.declaration.body
    if (
        body is None
        or not field.flags & FINAL
        or not (type(field.type) is Primitive or field.type is resolution.table.string)
    ):
        return False
    initializer = resolution.bodies[body]
    parts = [initializer.value] if type(initializer) is tree.Return else []
    for part in parts:
        if type(part) is tree.Operation:
            parts += part.operands
        elif isinstance(part, tree.Unary | tree.Cast):
            parts.append(part.operand)
        elif type(part) is tree.Chain and all(type(step) is tree.FieldAccess for step in part.steps):
            parts.append(part.head)
        elif not isinstance(part, tree.Literal | tree.StringLiteral | tree.Name):
            return False
    return True


def _walk_initializers(context: ClassContext, cls: DeclaredClass) -> list[Node]:
    """A field's initializer, all static blocks, or all instance blocks make a node.

    Return those that the graph file mentions. The index gets the others too, if a name stands in them.
    """
    resolution = context.resolution
    parts: list[tuple[int, str, tree.Span, int, Type | None]] = [
        (field.body, field.name, field.span, field.flags & STATIC, cls.body_scope.resolve(field.type))
        for field in cls.declaration.fields
        if field.body is not None
    ]
    for block in cls.declaration.blocks:
        name = ids.STATIC_BLOCK if block.is_static else ids.INSTANCE_BLOCK
        parts.append((block.body, name, block.span, STATIC if block.is_static else 0, None))
    sources: dict[str, Source] = {}
    nodes: dict[str, Node] = {}
    for body, name, span, flags, field_type in sorted(parts, key=lambda part: part[0]):
        statement = resolution.bodies[body]
        if type(statement) is tree.Return and isinstance(statement.value, tree.Literal | tree.StringLiteral):
            continue
        if name in nodes:
            nodes[name] = nodes[name]._replace(last_line=span.last_line)
        else:
            sources[name] = Source(f"{cls.id}#{name}=" if field_type else f"{cls.id}#{name}")
            nodes[name] = _node(context, sources[name].id, INITIALIZER, name, span, flags, cls.id)
        scope = Scope(context, cls.body_scope, sources[name], {})
        scope.returned = field_type
        statements.walk(scope, statement)
    in_graph = {name for name, source in sources.items() if source.calls_project or source.local_classes}
    resolution.other_nodes += [node for name, node in nodes.items() if name not in in_graph]
    return [node for name, node in nodes.items() if name in in_graph]


def _walk_method(context: ClassContext, method: MethodSymbol) -> Node:
    resolution, declaration = context.resolution, method.declaration
    scope = Scope(context, method.scope, Source(method.id), {})
    if not method.flags & IMPLICIT:
        _walk_signature(scope, declaration)
    if declaration.effects:
        record_effects(scope, declaration.effects, declaration.span.line)
    if declaration.body is not None:
        scope.variables = {
            each.name: known for each, known in zip(declaration.parameters, method.parameters, strict=True)
        }
        scope.returned = method.returns
        statements.walk(scope, resolution.bodies[declaration.body])
    if method.name == tree.CONSTRUCTOR and not scope.source.calls_constructor:
        creation.implicit_super_call(scope, declaration.span.line)
    if resolution.checker:
        resolution.checker.saw_method(scope, method)
    if method.name != tree.CONSTRUCTOR:
        return _node(context, method.id, METHOD, method.name, declaration.span, method.flags, context.cls.id)
    name = ids.type_name(context.cls.id)
    return _node(context, method.id, CONSTRUCTOR, name, declaration.span, method.flags, context.cls.id)


def _walk_signature(scope: Scope, declaration: tree.MethodDeclaration) -> None:
    written_types.walk_declaration_annotations(scope, declaration.annotations)
    if declaration.type_parameters:
        written_types.walk_type_parameters(scope, declaration.type_parameters)
    scope.source.naming = SIGNATURE
    written_types.walk(scope, declaration.returns)
    for parameter in declaration.parameters:
        if parameter.annotations:
            written_types.walk_declaration_annotations(scope, parameter.annotations)
        written_types.walk(scope, parameter.type)
    scope.source.naming = ""
    for thrown in declaration.throws:
        written_types.walk(scope, thrown)
    if declaration.default_value:
        expressions.type_of(scope, declaration.default_value)
