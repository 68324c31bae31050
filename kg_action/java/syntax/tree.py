"""The syntax tree of a Java file.

Whatever Java can repeat without brackets (call chains, `a + b + c`, `else if`) is a flat tuple, so the tree is only as
deep as the source is nested. A `line` is that of a name. It is 0 where the compiler or Lombok supplies the name.
"""

from itertools import count
from typing import final

from msgspec import Struct

CONSTRUCTOR = "<init>"

_tags = count()


class _Syntax(Struct, array_like=True, omit_defaults=True, gc=False):
    """Syntax is stored as arrays, without the names of its fields."""


class _Alternative(_Syntax, tag_field="tag", tag=lambda _: next(_tags)):
    """A member of a union is stored with a number, which says what it is."""


# Types. scripts/JdkIndex.java writes these three tags, and the first fields of each declaration further down.


@final
class NamedType(_Alternative, tag=-1):
    """A primitive, `var`, a type variable, or a class by its simple or dotted name."""

    name: str
    arguments: "tuple[Type, ...] | None" = None  # The diamond gives an empty tuple.
    outer: "NamedType | None" = None  # Only a qualifier with type arguments is kept apart from `name`.
    line: int = 0
    annotations: "tuple[Annotation, ...]" = ()
    qualifier_lines: tuple[int, ...] = ()  # A dotted name that is split over lines has one for each earlier part.


@final
class ArrayType(_Alternative, tag=-2):
    element: "Type"
    annotations: "tuple[Annotation, ...]" = ()


@final
class Wildcard(_Alternative, tag=-3):
    upper: "Type | None" = None
    lower: "Type | None" = None
    annotations: "tuple[Annotation, ...]" = ()


Type = NamedType | ArrayType | Wildcard

VOID = NamedType("void")
VAR = NamedType("var")
UNREADABLE_TYPE = NamedType("?")


class TypeParameter(_Syntax):
    name: str
    bounds: tuple[Type, ...] = ()
    annotations: "tuple[Annotation, ...]" = ()


class Parameter(_Syntax):
    type: Type
    name: str = ""
    annotations: "tuple[Annotation, ...]" = ()


class Element(_Syntax):
    """An annotation's argument. One that is written without a name is called `value`, and has no line."""

    name: str
    value: "Expression"
    line: int = 0


@final
class Annotation(_Alternative):
    type: NamedType
    elements: tuple[Element, ...] = ()
    digest: int = 0  # This is that of the tokens of its arguments.


# Patterns.


@final
class TypePattern(_Alternative):
    """The bare type after `instanceof` is a pattern without a name."""

    type: Type
    name: str | None = None


@final
class RecordPattern(_Alternative):
    type: Type
    components: "tuple[Pattern, ...]"


Pattern = TypePattern | RecordPattern

# Expressions.


@final
class Name(_Alternative):
    name: str
    line: int


@final
class Literal(_Alternative):
    type: str  # The name of a primitive, or "null".
    text: str


@final
class StringLiteral(_Alternative):
    value: str
    line: int


@final
class Unreadable(_Alternative):
    """A syntax error left nothing of this expression."""


@final
class This(_Alternative):
    qualifier: NamedType | None = None


@final
class Super(_Alternative):
    qualifier: NamedType | None = None


@final
class FieldAccess(_Alternative):
    """This is `.name`, which may turn out to name a member class or a package instead."""

    name: str
    line: int


@final
class MethodCall(_Alternative):
    name: str
    line: int
    arguments: "tuple[Expression, ...]" = ()
    type_arguments: tuple[Type, ...] = ()


@final
class ArrayAccess(_Alternative):
    index: "Expression"


Step = FieldAccess | MethodCall | ArrayAccess


@final
class Chain(_Alternative):
    """Each step applies to the result of the one before. A chain that starts with an unqualified call has no head."""

    head: "Expression | None"
    steps: tuple[Step, ...]


@final
class New(_Alternative):
    type: Type
    line: int
    arguments: "tuple[Expression, ...]" = ()
    body: "ClassDeclaration | None" = None
    outer: "Expression | None" = None
    type_arguments: tuple[Type, ...] = ()


@final
class ConstructorCall(_Alternative):
    """This is `this(...)` or `super(...)`."""

    is_super: bool
    line: int
    arguments: "tuple[Expression, ...]" = ()
    outer: "Expression | None" = None


@final
class ArrayInitializer(_Alternative):
    elements: "tuple[Expression, ...]"


@final
class NewArray(_Alternative):
    type: Type
    sizes: "tuple[Expression, ...]"
    initializer: "Expression | None" = None


@final
class Cast(_Alternative):
    types: tuple[Type, ...]
    operand: "Expression"


@final
class Assignment(_Alternative):
    variable: "Expression"
    value: "Expression"
    operator: str
    line: int


@final
class Operation(_Alternative):
    """The operators stand between the operands, and are applied from the left."""

    operands: "tuple[Expression, ...]"
    operators: tuple[str, ...]
    line: int


@final
class Unary(_Alternative):
    operator: str
    operand: "Expression"


@final
class InstanceOf(_Alternative):
    operand: "Expression"
    pattern: Pattern


class ConditionalValue(_Syntax):
    condition: "Expression"
    value: "Expression"


@final
class Conditional(_Alternative):
    branches: tuple[ConditionalValue, ...]
    otherwise: "Expression"


class Case(_Syntax):
    body: "tuple[Statement, ...]"
    constants: "tuple[Expression, ...]" = ()
    value: "Expression | None" = None  # A case of the form `-> expression` has this in place of a body.
    patterns: tuple[Pattern, ...] = ()
    guard: "Expression | None" = None


@final
class Switch(_Alternative):
    selector: "Expression"
    cases: tuple[Case, ...]


@final
class Lambda(_Alternative):
    """A parameter without a written type has the type `var`. An expression as the body is kept as a `Return`."""

    parameters: tuple[Parameter, ...]
    body: "Statement"
    is_void_compatible: bool  # JLS 15.27.2
    is_value_compatible: bool
    first_line: int
    last_line: int


@final
class MethodReference(_Alternative):
    """Only a qualifier that cannot be an expression, such as `List<Item>` or `int[]`, is kept as a type."""

    qualifier: "Expression | Type"
    name: str
    line: int
    type_arguments: tuple[Type, ...] = ()


@final
class ClassLiteral(_Alternative):
    type: Type


Expression = (
    Name
    | Literal
    | StringLiteral
    | Unreadable
    | This
    | Super
    | Chain
    | New
    | ConstructorCall
    | ArrayInitializer
    | NewArray
    | Cast
    | Assignment
    | Operation
    | Unary
    | InstanceOf
    | Conditional
    | Switch
    | Lambda
    | MethodReference
    | ClassLiteral
    | Annotation
)

# Statements. One that neither declares nor tests anything, such as `try` or `throw`, is a block of its parts.


@final
class Block(_Alternative):
    statements: "tuple[Statement, ...]" = ()


@final
class LocalVariable(_Alternative):
    type: Type
    name: str
    initializer: Expression | None = None
    annotations: tuple[Annotation, ...] = ()


@final
class Resource(_Alternative):
    """This is what a `try` closes: a variable that it declares, or an existing one."""

    value: LocalVariable | Expression
    line: int


@final
class LocalClass(_Alternative):
    declaration: "ClassDeclaration"


class Branch(_Syntax):
    """An `else` has no condition. Whether a branch can complete is only worked out where a pattern depends on it."""

    condition: Expression | None
    body: "Statement"
    may_complete: bool = True


@final
class If(_Alternative):
    branches: tuple[Branch, ...]


@final
class Loop(_Alternative):
    condition: Expression | None
    repeated: "tuple[Statement, ...]"


@final
class ForEach(_Alternative):
    variable: Parameter
    iterable: Expression
    body: "Statement"
    line: int


@final
class Catch(_Alternative):
    types: tuple[Type, ...]
    name: str
    body: "Statement"
    annotations: tuple[Annotation, ...] = ()


@final
class Return(_Alternative):
    value: Expression | None = None


@final
class Yield(_Alternative):
    value: Expression


Statement = Block | LocalVariable | Resource | LocalClass | If | Loop | ForEach | Catch | Return | Yield | Expression

# Declarations. A `body` is an index into `Bodies.statements`, because other files never need to load bodies.


class Span(Struct, array_like=True, frozen=True, gc=False):
    line: int = 0
    first_line: int = 0
    last_line: int = 0
    text: int = 0  # This is an index into `Bodies.texts`.


NOWHERE = Span()


# The object of an effect is one of these, or else the value of the field whose name is given.
ON_THIS, ON_SUPER, ON_OUTER = "this", "super", "<outer>"
MOST_PARAMETERS = -1


class Effect(_Syntax):
    """A generated member has no body, and lists instead the fields that it reads or writes and the methods it calls."""

    use: str
    name: str
    arity: int = 0
    on: str = ON_THIS
    line: int = 0  # If overloads have the same arity, this is the line of the one that is meant.


class FieldDeclaration(_Syntax):
    """This is also an enum constant or a record component. The body is a `Return` of the initial value."""

    name: str
    flags: int
    type: Type
    span: Span = NOWHERE
    body: int | None = None
    annotations: tuple[Annotation, ...] = ()
    effects: tuple[Effect, ...] = ()


class InitializerBlock(_Syntax):
    is_static: bool
    span: Span
    body: int


class MethodDeclaration(_Syntax):
    name: str
    flags: int
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[Parameter, ...]
    returns: Type
    span: Span = NOWHERE
    body: int | None = None
    annotations: tuple[Annotation, ...] = ()
    throws: tuple[Type, ...] = ()
    default_value: Expression | None = None
    effects: tuple[Effect, ...] = ()


class ClassDeclaration(_Syntax):
    name: str  # An anonymous class has none, and neither has the class of a compact source file.
    kind: str
    flags: int
    type_parameters: tuple[TypeParameter, ...]
    superclass: Type | None
    interfaces: tuple[Type, ...]
    fields: tuple[FieldDeclaration, ...]
    methods: tuple[MethodDeclaration, ...]
    classes: "tuple[ClassDeclaration, ...]"
    span: Span = NOWHERE
    annotations: tuple[Annotation, ...] = ()
    blocks: tuple[InitializerBlock, ...] = ()
    permits: tuple[Type, ...] = ()


class Import(_Syntax):
    name: str
    is_static: bool = False
    is_on_demand: bool = False
    is_module: bool = False


class ModuleDeclaration(_Syntax):
    name: str
    exports: tuple[str, ...]
    transitive_requirements: tuple[str, ...]


class Declarations(_Syntax):
    """This is all that other files can depend on. Editing a body changes nothing here but lines."""

    package: str = ""
    imports: tuple[Import, ...] = ()
    classes: tuple[ClassDeclaration, ...] = ()
    module: ModuleDeclaration | None = None


class Bodies(_Syntax):
    """This is the part of a file that only the file's own resolution needs."""

    statements: tuple[Statement, ...] = ()
    package_annotations: tuple[Annotation, ...] = ()
    problems: tuple[tuple[int, str], ...] = ()  # Each is a line, and what could not be read there.
    # In a file with a syntax error, these are all the names that look like calls, whether or not the tree has them.
    apparent_calls: tuple[Name, ...] = ()
    texts: tuple[tuple[str, int], ...] = (("", 0),)  # Each is a declaration's signature, and the digest of its tokens.
    strings: tuple[tuple[int, ...], tuple[str, ...]] = ((), ())  # These are the string literals' lines and texts.
    descriptor_digest: int = 0  # This is set for a file that describes a module or a package.


class SourceFile(_Syntax):
    declarations: Declarations
    bodies: Bodies
