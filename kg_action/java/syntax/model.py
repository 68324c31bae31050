"""A Java file as nested tuples, which `marshal` moves between workers and the cache at C speed.

Each tuple starts with one of the tags below, and the comment beside the tag names its other items. Whatever Java can
repeat without brackets (call chains, `a + b + c`, `else if`) is a flat list, so depth follows real nesting only.
"""

from typing import Any, NamedTuple

# A primitive, `var`, or a simple or dotted class name, as a string; or a tuple.
TypeRef = Any
GENERIC = 0  # name, arguments, outer type or None; the diamond has no arguments
ARRAY = 1  # element
WILDCARD = 2  # upper bound or None, lower bound or None

# A simple name as a string; or a tuple. Any expression is also a statement.
Expression = Any
LITERAL = 3  # a primitive's name, "String", "null", or "?" for what could not be read
THIS = 4  # qualifying class name or None
SUPER = 5  # qualifying class or interface name or None
CHAIN = 6  # head, or None before an unqualified call; steps, each a field's name, a CALL or an INDEX
CALL = 7  # name, arguments, type arguments, line
INDEX = 8  # expression
NEW = 9  # outer instance or None, type, arguments, class body or None, line
NEW_ARRAY = 10  # type, then the sizes or the initializer
ARRAY_INITIALIZER = 11  # elements
CAST = 12  # types, operand
ASSIGNMENT = 13  # variable, value
OPERATION = 14  # first operand, (operator, operand) pairs to fold from the left
UNARY = 15  # operator, operand
INSTANCEOF = 16  # operand, Pattern or None
CONDITIONAL = 17  # (condition, value) pairs, last value
SWITCH = 18  # selector, per case (Pattern or None, guard or None, statements, whether it is `-> expression`)
LAMBDA = 19  # parameter names, parameter types or None if implicit, body, shape
METHOD_REFERENCE = 20  # expression or None, type or None, name ("new" for a constructor), type arguments, line
CLASS_LITERAL = 21  # type
CONSTRUCTOR_CALL = 22  # "this" or "super", outer instance or None, arguments, line

Statement = Any
BLOCK = 23  # statements
LOCAL = 24  # type, name, initializer or None
LOCAL_CLASS = 25  # ClassDecl
IF = 26  # (condition, statement, whether it completes normally) per branch; else, whether that completes normally
LOOP = 27  # condition, the statements that run while it is true
FOR_EACH = 28  # type, name, iterable, body
CATCH = 29  # types, name, body
RETURN = 30  # value
YIELD = 31  # value

# (type, variable name or None, component patterns or None)
Pattern = Any

UNREADABLE = (LITERAL, "?")
NOTHING = (BLOCK, ())

# A lambda's shape (JLS 15.27.2).
VOID_COMPATIBLE = 1
VALUE_COMPATIBLE = 2

# Flags of a declaration. scripts/JdkIndex.java writes the same numbers.
PUBLIC = 1
PROTECTED = 2
PRIVATE = 4
STATIC = 8
FINAL = 16
ABSTRACT = 32
VARARGS = 64
IMPLICIT = 128
ACCESS = PUBLIC | PROTECTED | PRIVATE

CONSTRUCTOR = "<init>"
NO_BODY = -1

# One of the named tuples below as a plain tuple, which is all that `marshal` takes.
Packed = tuple[Any, ...]
Span = tuple[int, int, int]  # The name's line, the first line, the last line.
TypeParameter = tuple[str, tuple[TypeRef, ...]]
Annotations = dict[str, dict[str, str]]  # Lombok's only: name -> element -> value as written.


class FieldDecl(NamedTuple):
    """A field, an enum constant or a record component; with no name, an initializer block."""

    name: str
    flags: int
    type: TypeRef
    span: Span = (0, 0, 0)
    body: int = NO_BODY  # An index into the file's bodies.
    annotations: Annotations | None = None


class MethodDecl(NamedTuple):
    name: str
    flags: int
    type_parameters: tuple[TypeParameter, ...]
    parameter_types: tuple[TypeRef, ...]
    returns: TypeRef
    parameter_names: tuple[str, ...] = ()
    span: Span = (0, 0, 0)
    body: int = NO_BODY
    annotations: Annotations | None = None


class ClassDecl(NamedTuple):
    name: str  # Empty for an anonymous class, and for the class of a compact source file.
    kind: str
    flags: int
    type_parameters: tuple[TypeParameter, ...]
    superclass: TypeRef | None
    interfaces: tuple[TypeRef, ...]
    fields: tuple[Packed, ...]
    methods: tuple[Packed, ...]
    classes: tuple[Packed, ...]
    span: Span = (0, 0, 0)


class Import(NamedTuple):
    name: str
    is_static: bool
    on_demand: bool
    is_module: bool


class FileDecl(NamedTuple):
    package: str = ""
    imports: tuple[Packed, ...] = ()
    classes: tuple[Packed, ...] = ()
    problems: tuple[tuple[int, str], ...] = ()
