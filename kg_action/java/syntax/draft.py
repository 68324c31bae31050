"""A class while its members are gathered: first the written ones, then Lombok's, then the compiler's."""

from kg_action.java.syntax import model as m
from kg_action.java.syntax.model import ClassDecl, FieldDecl, MethodDecl, Packed, Span, TypeRef


class ClassDraft:
    def __init__(
        self, name: str, kind: str, flags: int, span: Span, type_parameters: tuple[m.TypeParameter, ...] = ()
    ) -> None:
        self.name = name
        self.kind = kind
        self.flags = flags
        self.span = span
        self.type_parameters = type_parameters
        self.superclass: TypeRef | None = None
        self.interfaces: tuple[TypeRef, ...] = ()
        self.annotations: m.Annotations = {}
        self.fields: list[FieldDecl] = []
        self.methods: list[MethodDecl] = []
        self.classes: list[ClassDraft] = []
        self.is_variable_arity_record = False

    @property
    def own_type(self) -> TypeRef:
        variables = tuple(name for name, _ in self.type_parameters)
        return (m.GENERIC, self.name, variables, None) if variables else self.name

    @property
    def instance_fields(self) -> list[FieldDecl]:
        return [each for each in self.fields if each.name and not each.flags & m.STATIC]

    def declares(self, name: str, arity: int | None = None) -> bool:
        return any(each.name == name and arity in (None, len(each.parameter_types)) for each in self.methods)

    def add_implicit(
        self,
        name: str,
        returns: TypeRef,
        parameters: tuple[TypeRef, ...] = (),
        *,
        flags: int = m.PUBLIC,
        line: int = 0,
        type_parameters: tuple[m.TypeParameter, ...] = (),
    ) -> None:
        span = (line or self.span[0],) * 3
        self.methods.append(MethodDecl(name, flags | m.IMPLICIT, type_parameters, parameters, returns, (), span))

    def pack(self) -> Packed:
        self._add_compiler_members()
        return tuple(
            ClassDecl(
                self.name,
                self.kind,
                self.flags,
                self.type_parameters,
                self.superclass,
                self.interfaces,
                tuple(map(tuple, self.fields)),
                tuple(map(tuple, self.methods)),
                tuple([nested.pack() for nested in self.classes]),
                self.span,
            )
        )

    def _add_compiler_members(self) -> None:
        """JLS 8.8.9, 8.9.3 and 8.10.3. A record's canonical constructor is dropped later if one is written."""
        if self.kind == "record":
            components = self.instance_fields
            flags = m.PUBLIC | (m.VARARGS if self.is_variable_arity_record else 0)
            self.add_implicit(m.CONSTRUCTOR, "void", tuple(each.type for each in components), flags=flags)
            for component in components:
                if not self.declares(component.name, 0):
                    self.add_implicit(component.name, component.type, line=component.span[0])
        elif self.name and self.kind in ("class", "enum") and not self.declares(m.CONSTRUCTOR):
            self.add_implicit(m.CONSTRUCTOR, "void")
        if self.kind == "enum":
            self.add_implicit("values", (m.ARRAY, self.name), flags=m.PUBLIC | m.STATIC)
            self.add_implicit("valueOf", self.name, ("java.lang.String",), flags=m.PUBLIC | m.STATIC)
