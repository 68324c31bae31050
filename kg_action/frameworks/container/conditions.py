"""Say whether some beans can exist together, as far as their conditions compare one key with fixed values."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN

_CONDITIONS = in_package(
    "org.springframework.boot.autoconfigure.condition", "ConditionalOnExpression", "ConditionalOnProperty"
)
_EQUALITY = re.compile(r"\s*'\$\{([\w.-]+)(?::[^}]*)?\}'\s*==\s*'([^']*)'\s*")
_BRACKETED = re.compile(r"\([^()]*\)")
_BETWEEN_TERMS = re.compile(r"&&(?![^()]*\))")


class Conditions:
    def __init__(self, code: Code) -> None:
        self._demands = cache(lambda cls: list(_demands(code, cls)))

    def exclude(self, classes: Iterable[str]) -> bool:
        """Say whether the beans of these classes never exist together."""
        allowed: dict[str, set[str]] = {}
        for key, values in (each for cls in classes for each in self._demands(cls)):
            allowed[key] = allowed.get(key, values) & values
        return not all(allowed.values())


def _demands(code: Code, cls: str) -> Iterator[tuple[str, set[str]]]:
    """Yield each key that must have one of some values."""
    for use in code.annotations.on(cls, _CONDITIONS):
        texts = code.texts(use.first("value", "name"))
        if use.label == "@ConditionalOnExpression":
            yield from (each for text in texts for each in _of_expression(text))
        elif (values := code.texts(use.first("havingValue"))) and not use.first("matchIfMissing").items():
            prefix = "".join(f"{each.removesuffix('.')}." for each in code.texts(use.first("prefix")))
            known = all(values) and UNKNOWN not in "".join([prefix, *texts, *values])
            yield from ((prefix + name, set(map(str.lower, values))) for name in texts if known)


def _of_expression(text: str) -> Iterator[tuple[str, set[str]]]:
    """Read only alternatives for one key, as in `'${role}'=='a' || '${role}'=='b'`, and such terms joined by `&&`."""
    outer = _BRACKETED.sub("", text)
    if "?" in outer or "(" in outer or ("&&" in outer and ("||" in outer or " or " in outer.lower())):
        return
    for term in _BETWEEN_TERMS.split(text):
        tests = list(map(_EQUALITY.fullmatch, term.strip().removeprefix("(").removesuffix(")").split("||")))
        if all(tests) and len(keys := {each[1] for each in tests if each}) == 1:
            yield keys.pop(), {each[2].lower() for each in tests if each}
