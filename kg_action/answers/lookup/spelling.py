"""Read a symbol as a Java programmer would write it."""

import re
from typing import NamedTuple

from kg_action.graph import ids

_PLACE = re.compile(r"(?P<path>.+\.(?:java|xml(?=[:#])))(?:(?::|#L)(?P<line>\d{1,9})(?::\d+)?)?")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?")
_TYPE_ARGUMENTS = re.compile(r"<(?!init>)[^<>]*>")
_TYPE_VARIABLE = re.compile(r"[A-Z]\d?(?P<dimensions>(?:\[\])*)")
_PRIMITIVES = ("void", "boolean", "byte", "char", "short", "int", "long", "float", "double")
_TYPE = re.compile(rf"(?:{'|'.join(_PRIMITIVES)}|(?:\w+\.)*[A-Z][\w$]*)(?:\[\])*")
_MODIFIERS = (
    *("public", "protected", "private", "static", "final", "abstract", "default", "synchronized", "native", "volatile"),
    *("transient", "strictfp", "sealed", "non-sealed", "class", "interface", "enum", "record", "new", "at"),
)
UNKNOWN_PARAMETERS = "..."


class Place(NamedTuple):
    path: str
    line: int | None


class Spelling(NamedTuple):
    """`shop.Cart#total(List<Item> items)` is ("shop.Cart", "total", ["List"])."""

    qualifier: str
    name: str
    parameters: list[str] | None = None
    is_member: bool = False  # A `#` or `::` rules out a type.


def parse_place(symbol: str) -> Place | None:
    match = _PLACE.fullmatch(symbol)
    if match is None:
        return None
    return Place(match["path"].replace("\\", "/").removeprefix("./"), int(match["line"]) if match["line"] else None)


def is_prose(symbol: str) -> bool:
    """Several words are a symbol only where they read as a declaration, such as `public int total()` or `new Cart`."""
    head, bracket, _ = _erased(symbol).partition("(")
    *before, path = _words_of(head)
    if not before:
        return False
    types = [word for word in before if word not in _MODIFIERS]
    is_typed = len(types) <= 1 and all(_TYPE.fullmatch(word) for word in types)
    is_code = bracket or re.search(r"\w[.#:_A-Z]\w*\Z|\.|#", path.rstrip(".")) or (not types and path[:1].isupper())
    return not (is_typed and (is_code or (types and (types != before or types[0] in _PRIMITIVES))))


def _erased(symbol: str) -> str:
    text = _ANNOTATION.sub(" ", symbol)
    while (erased := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = erased
    return text


def _words_of(head: str) -> list[str]:
    """Modifiers and a return type may come first, as in a pasted declaration."""
    return re.sub(r"\s*(::|[.#])\s*|\s+(\[)", r"\1\2", head).split() or [""]


def parse_spelling(symbol: str) -> Spelling:
    if is_prose(symbol):
        return Spelling("", symbol)
    head, bracket, tail = _erased(symbol).partition("(")
    listed = tail.partition(")")[0].strip()
    parameters = None
    if bracket and listed not in ("?", UNKNOWN_PARAMETERS):
        parameters = [_parameter_type(parameter) for parameter in listed.split(",")] if listed else []

    *before, path = _words_of(head)
    if "new" in before:
        return Spelling(path, ids.CONSTRUCTOR_NAME, parameters, is_member=True)
    qualifier, _, name = re.sub("::?|#", ".", path).removesuffix("=").rpartition(".")
    if name == "new":
        name = ids.CONSTRUCTOR_NAME
    return Spelling(qualifier, name, parameters, is_member=bool(bracket) or "#" in path or ":" in path)


def parameters_fit(written: list[str], member_id: str, *, loosely: bool) -> bool:
    """Ids hold erased types, so `loosely` lets a type variable such as `T` stand for whatever it erases to."""
    declared = [parameter.replace("...", "[]") for parameter in ids.parameter_types(member_id)]
    if ids.is_library_member(member_id) or member_id.endswith(f"({UNKNOWN_PARAMETERS})"):
        return True
    if len(written) != len(declared):
        return False
    return all(_same_type(mine, theirs, loosely) for mine, theirs in zip(written, declared, strict=True))


def _parameter_type(parameter: str) -> str:
    dimensions = parameter.count("[") + parameter.count("...")
    words = [word for word in re.sub(r"\.\.\.|[\[\]]", " ", parameter).split() if word != "final"]
    return "".join(words[:1]) + "[]" * dimensions


def _same_type(written: str, declared: str, loosely: bool) -> bool:
    if f".{written}".endswith(f".{declared}") or declared.endswith(f".{written}"):
        return True
    variable = _TYPE_VARIABLE.fullmatch(written) if loosely else None
    return variable is not None and declared[0].isupper() and variable["dimensions"].count("[") == declared.count("[")
