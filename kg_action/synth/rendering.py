"""Turn an annotated template into Java, and into the truth about that Java.

A template states its own edges, so the truth owes nothing to the extractor that it is there to check:

    public class $Service {           //: $Service
        void close(String id) {       //: close(String)
            $AuditLog.append(id);     //> $AuditLog#append(String)
        }
    }

`//:` names what a line declares, and `//>` what it calls. `$Role` stands for a type, which gets imported.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

_ROLE = re.compile(r"\$([A-Za-z]+)")
_MARK = re.compile(r" +//([:>]) ")
_JDK_TYPES = {name: f"java.util.{name}" for name in ("ArrayList", "LinkedHashMap", "List", "Map", "Optional")}


class Declaration(NamedTuple):
    id: str
    first_line: int
    last_line: int
    calls: list[tuple[int, str]]  # The line, and the id of the target.


class JavaFile(NamedTuple):
    path: str
    text: str
    declarations: list[Declaration]


def render(template: str, *, role: str, types: Mapping[str, str], source_root: str) -> JavaFile:
    """The file that declares `types[role]`. `types` gives each role's qualified name."""
    types = {**_JDK_TYPES, **types}
    package = types[role].rpartition(".")[0]
    imports: set[str] = set()

    def simple_name(match: re.Match[str]) -> str:
        home, _, name = types[match[1]].rpartition(".")
        if home != package:
            imports.add(f"import {home}.{name};")
        return name

    body = []
    for line in template.strip("\n").split("\n"):
        code, mark, note = [*_MARK.split(line), "", ""][:3]
        body.append((_ROLE.sub(simple_name, code), mark, _ROLE.sub(lambda match: types[match[1]], note)))
    head = [f"package {package};", "", *sorted(imports), *([""] if imports else [])]
    path = f"{source_root}/{types[role].replace('.', '/')}.java"
    text = "\n".join([*head, *(code for code, _, _ in body), ""])
    return JavaFile(path, text, _declarations(body, first_line=len(head) + 1))


def _declarations(body: list[tuple[str, str, str]], first_line: int) -> list[Declaration]:
    finished = []
    enclosing: list[tuple[str, Declaration]] = []  # Each with the line that will close it.
    for number, (code, mark, note) in enumerate(body, first_line):
        if mark == ":":
            node_id = f"{enclosing[-1][1].id}#{note}" if "(" in note else note
            declaration = Declaration(node_id, number, number, [])
            if code.endswith("{"):
                enclosing.append((code.removesuffix(code.lstrip()) + "}", declaration))
            else:
                finished.append(declaration)
        elif mark == ">":
            enclosing[-1][1].calls.extend((number, target) for target in note.split())
        elif enclosing and code == enclosing[-1][0]:
            finished.append(enclosing.pop()[1]._replace(last_line=number))
    return sorted(finished, key=lambda declaration: declaration.first_line)
