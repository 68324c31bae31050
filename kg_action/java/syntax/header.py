"""Read the package and the imports (JLS 7.4, 7.5) without the parser: they are many tokens, and flat."""

import re
from typing import NamedTuple

from kg_action.java.syntax.model import Import, Packed

_WORD = r"[^\s.;*(){}]++"  # Java's letters go beyond \w: combining marks, currency signs.
_NAME = rf"{_WORD}(?:\s*+\.\s*+{_WORD})*+"
# Only annotations can come first, and only in package-info.java.
_PACKAGE = re.compile(rf"[\s\0]*+(?:@[^;]*?)?\bpackage\s++({_NAME})\s*+;")
_IMPORT = re.compile(rf"import\s++(?:(static|module)\s++(?![.;]))?({_NAME})(\s*+\.\s*+\*)?\s*+;")


class Header(NamedTuple):
    package: str
    imports: tuple[Packed, ...]


def split_header(text: str) -> tuple[Header, str]:
    """Takes text without comments, and gives back the rest of it with every line in its place."""
    package, imports = "", []
    if match := _PACKAGE.match(text):
        package, text = "".join(match[1].split()), "\n" * match[0].count("\n") + text[match.end() :]

    def take(match: re.Match[str]) -> str:
        whole, (kind, name, star) = match[0], match.groups()
        if match.start() and match.string[match.start() - 1] not in "; \t\f\n":
            return whole  # The end of a longer word.
        imports.append(tuple(Import("".join(name.split()), kind == "static", star is not None, kind == "module")))
        return "\n" * whole.count("\n")

    text = _IMPORT.sub(take, text)
    return Header(package, tuple(imports)), text
