"""Read a symbol as a Java programmer would write it."""

import re
from typing import NamedTuple

from kg_action.graph import ids

_PLACE = re.compile(r"(?P<path>.+\.(?:java|xml(?=[:#])))(?:(?::|#L)(?P<line>\d{1,9})(?::\d+)?)?")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?")
_TYPE_ARGUMENTS = re.compile(r"<(?!init>)[^<>]*>")
_TYPE_VARIABLE = re.compile(r"[A-Z]\d?(?P<dimensions>(?:\[\])*)")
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


def parse_spelling(symbol: str) -> Spelling:
    text = _ANNOTATION.sub(" ", symbol)
    while (erased := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = erased
    head, bracket, tail = text.partition("(")
    listed = tail.partition(")")[0].strip()
    parameters = None
    if bracket and listed not in ("?", UNKNOWN_PARAMETERS):
        parameters = [_parameter_type(parameter) for parameter in listed.split(",")] if listed else []

    # Modifiers and a return type may come first, as in a pasted declaration.
    *before, path = re.sub(r"\s*(::|[.#])\s*", r"\1", head).split() or [""]
    if "new" in before:
        return Spelling(path, ids.CONSTRUCTOR_NAME, parameters, is_member=True)
    qualifier, _, name = re.sub("::|#", ".", path).removesuffix("=").rpartition(".")
    if name == "new":
        name = ids.CONSTRUCTOR_NAME
    return Spelling(qualifier, name, parameters, is_member=bool(bracket) or "#" in path or "::" in path)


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
