"""Read the package, the imports and a module (JLS 7.4 to 7.7) without the parser. They are many tokens, and flat."""

import re
from typing import NamedTuple

from kg_action.java.syntax.tree import Import, ModuleDeclaration

_WORD = r"[^\s.;*(){}]++"  # Java's letters go beyond \w, to combining marks and currency signs.
_NAME = rf"{_WORD}(?:\s*+\.\s*+{_WORD})*+"
# Only annotations can come first, and only in package-info.java.
_PACKAGE = re.compile(rf"[\s\0]*+(@[^;]*?)?\bpackage\s++({_NAME})\s*+;")
_IMPORT = re.compile(rf"import\s++(?:(static|module)\s++(?![.;]))?({_NAME})(\s*+\.\s*+\*)?\s*+;")
_MODULE = re.compile(rf"\s*+(?:@[^;]*?)?(?:open\s++)?\bmodule\s++({_NAME})\s*+\{{([^{{}}]*+)\}}\s*+\Z")
_DIRECTIVE = re.compile(rf"\s*+(exports|requires\s++(?:static\s++)?transitive(?:\s++static)?)\s++({_NAME})")


class Header(NamedTuple):
    package: str
    imports: tuple[Import, ...]
    module: ModuleDeclaration | None


def split_header(code: str) -> tuple[Header, str]:
    """Return the header of code without comments, and the rest of the code with every line in its place."""
    package, imports = "", []
    if match := _PACKAGE.match(code):
        package = "".join(match[2].split())
        if not match[1]:  # An annotated package is left for the parser, which reads the annotations.
            code = "\n" * match[0].count("\n") + code[match.end() :]

    def take(match: re.Match[str]) -> str:
        whole, (kind, name, star) = match[0], match.groups()
        if match.start() and match.string[match.start() - 1] not in "; \t\f\r\n":
            return whole  # This is the end of a longer word.
        imports.append(Import("".join(name.split()), kind == "static", star is not None, kind == "module"))
        return "\n" * whole.count("\n")

    code = _IMPORT.sub(take, code)
    if not package and (match := _MODULE.match(code)):
        return Header(package, tuple(imports), _module(*match.groups())), ""
    return Header(package, tuple(imports), None), code


def _module(name: str, body: str) -> ModuleDeclaration:
    """An export to certain modules counts like any other, because code that compiles uses it only from those."""
    directives = [(match[1], "".join(match[2].split())) for match in map(_DIRECTIVE.match, body.split(";")) if match]
    return ModuleDeclaration(
        "".join(name.split()),
        tuple(named for kind, named in directives if kind == "exports"),
        tuple(named for kind, named in directives if kind != "exports"),
    )
