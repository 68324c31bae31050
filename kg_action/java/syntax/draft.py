"""Gather the members of a class: first the written ones, then Lombok's, then the compiler's."""

from collections.abc import Sequence

from kg_action.graph.flags import IMPLICIT, PUBLIC, STATIC, VARARGS
from kg_action.graph.references import READS, WRITES
from kg_action.java.syntax import tree

STRING = tree.NamedType("java.lang.String")


class ClassDraft:
    def __init__(
        self, name: str, kind: str, flags: int, span: tree.Span, type_parameters: tuple[tree.TypeParameter, ...] = ()
    ) -> None:
        self.name = name
        self.kind = kind
        self.flags = flags
        self.span = span
        self.type_parameters = type_parameters
        self.superclass: tree.Type | None = None
        self.interfaces: tuple[tree.Type, ...] = ()
        self.permits: tuple[tree.Type, ...] = ()
        self.annotations: tuple[tree.Annotation, ...] = ()
        self.fields: list[tree.FieldDeclaration] = []
        self.blocks: list[tree.InitializerBlock] = []
        self.methods: list[tree.MethodDeclaration] = []
        self.classes: list[ClassDraft] = []
        self.is_variable_arity_record = False
        self.has_constructor = False
        self._names_and_arities: set[tuple[str, int]] = set()

    @property
    def own_type(self) -> tree.NamedType:
        return tree.NamedType(self.name, tuple(tree.NamedType(each.name) for each in self.type_parameters) or None)

    @property
    def instance_fields(self) -> list[tree.FieldDeclaration]:
        return [each for each in self.fields if not each.flags & STATIC]

    def declares(self, name: str, arity: int) -> bool:
        return (name, arity) in self._names_and_arities

    def add_method(self, method: tree.MethodDeclaration) -> None:
        self.methods.append(method)
        self._names_and_arities.add((method.name, len(method.parameters)))
        self.has_constructor |= method.name == tree.CONSTRUCTOR

    def add_implicit(
        self,
        name: str,
        returns: tree.Type,
        parameter_types: Sequence[tree.Type] = (),
        *,
        flags: int = PUBLIC,
        line: int = 0,
        type_parameters: tuple[tree.TypeParameter, ...] = (),
        effects: Sequence[tree.Effect] = (),
    ) -> None:
        line = line or self.span.line
        parameters, span = tuple(map(tree.Parameter, parameter_types)), tree.Span(line, line, line)
        self.add_method(
            tree.MethodDeclaration(
                name, flags | IMPLICIT, type_parameters, parameters, returns, span, effects=tuple(effects)
            )
        )

    def nested_class(
        self, name: str, kind: str = "class", generic: tuple[tree.TypeParameter, ...] = ()
    ) -> "ClassDraft":
        """Return the member class of that name, adding an implicit one if none is written."""
        for nested in self.classes:
            if nested.name == name:
                return nested
        line = self.span.line
        self.classes.append(ClassDraft(name, kind, PUBLIC | STATIC | IMPLICIT, tree.Span(line, line, line), generic))
        return self.classes[-1]

    def declaration(self) -> tree.ClassDeclaration:
        self._add_compiler_members()
        return tree.ClassDeclaration(
            self.name,
            self.kind,
            self.flags,
            self.type_parameters,
            self.superclass,
            self.interfaces,
            tuple(self.fields),
            tuple(self.methods),
            tuple([nested.declaration() for nested in self.classes]),
            self.span,
            self.annotations,
            tuple(self.blocks),
            self.permits,
        )

    def _add_compiler_members(self) -> None:
        """Add the members of JLS 8.8.9, 8.9.3 and 8.10.3."""
        if self.kind == "record":
            # Telling whether this constructor is also written takes resolved types, so it is dropped later if it is.
            components = self.instance_fields
            flags = PUBLIC | (VARARGS if self.is_variable_arity_record else 0)
            self.add_implicit(
                tree.CONSTRUCTOR,
                tree.VOID,
                [each.type for each in components],
                flags=flags,
                effects=writing(components),
            )
            for component in components:
                if not self.declares(component.name, 0):
                    self.add_implicit(
                        component.name,
                        component.type,
                        line=component.span.line,
                        effects=[tree.Effect(READS, component.name)],
                    )
        elif self.name and self.kind in ("class", "enum") and not self.has_constructor:
            self.add_implicit(tree.CONSTRUCTOR, tree.VOID)
        if self.kind == "enum":
            enum = tree.NamedType(self.name)
            # Only a constant has the enum's type without writing it.
            reads = [tree.Effect(READS, each.name) for each in self.fields if each.type == enum]
            self.add_implicit("values", tree.ArrayType(enum), flags=PUBLIC | STATIC, effects=reads)
            self.add_implicit("valueOf", enum, [STRING], flags=PUBLIC | STATIC, effects=reads)


def writing(fields: Sequence[tree.FieldDeclaration]) -> tuple[tree.Effect, ...]:
    return tuple([tree.Effect(WRITES, field.name) for field in fields])
