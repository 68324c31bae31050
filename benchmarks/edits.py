"""The edits that speed.py times, chosen by rule from a project's own graph. No two are alike, so none is cached."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import CALLS, METHOD, Graph, Node
from kg_action.graph.paths import is_test_path


class Edit(NamedTuple):
    path: str
    line: int
    text: str  # Goes in at the start of the line, so that later edits find their lines unmoved.

    def apply(self, root: Path) -> None:
        file = root / self.path
        lines = (file.read_bytes() if file.exists() else b"").split(b"\n")
        lines[self.line - 1] = self.text.encode() + lines[self.line - 1]
        file.write_bytes(b"\n".join(lines))


class WidelyUsed(NamedTuple):
    type: Node
    calling_files: int
    busiest_method: str


def most_widely_used_class(graph: Graph) -> WidelyUsed:
    classes = {node.id: node for node in graph.nodes() if node.kind == "class" and not is_test_path(node.file)}
    uses = {
        (path, edge.target)
        for path, file in graph.files.items()
        for edge in file.edges
        if edge.relation == CALLS and ids.member_kind(ids.member_key(edge.target)) == METHOD
    }
    callers = Counter(owner for _, owner in sorted({(path, ids.owner_of(target)) for path, target in uses}))
    owner = max(classes, key=callers.__getitem__)
    names = Counter(ids.member_name(target) for _, target in sorted(uses) if ids.owner_of(target) == owner)
    return WidelyUsed(classes[owner], callers[owner], names.most_common(1)[0][0])


def added_method(hub: WidelyUsed, name: str, number: int) -> Edit:
    return Edit(hub.type.file, hub.type.last_line, f"public static void {name}(byte{'[]' * (number + 3)} value) {{}} ")


def removed_calls(graph: Graph, root: Path) -> Iterator[Edit]:
    """Comment out a statement that is a method's only call to its target, in files taken at random."""
    files = list(graph.files.values())
    random.Random(0).shuffle(files)
    for file in files:
        lines = (root / file.path).read_bytes().split(b"\n")
        for edge in file.edges:
            if edge.relation != CALLS or len(edge.lines) != 1:
                continue
            line = edge.lines[0]
            statement = rb"\s*(?:\w+\.)*%s\([^{}]*\);\s*" % re.escape(ids.member_name(edge.target).encode())
            if re.fullmatch(statement, lines[line - 1]) and lines[line - 2].rstrip().endswith((b";", b"{")):
                yield Edit(file.path, line, "// ")
                break
