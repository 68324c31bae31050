"""A graph's git attributes: the one that marks it as set up, and those that would store it other than as written."""

import json
import os
import re
import shlex

from kg_action.errors import UserError
from kg_action.extract.builder import Build
from kg_action.graph.parts import folder_of_parts, part_paths
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.conversions import LFS, Conversion, find_conversions, in_utf8

ATTRIBUTES_FILE = ".gitattributes"
MERGE_DRIVER = "kg-action"
MERGED = f"merge={MERGE_DRIVER}"
LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class HiddenGraph(UserError):
    """What git stores in the graph's place is not its text."""


def is_set_up(snapshot: Snapshot) -> bool:
    """Say whether the snapshot has the line that `init` writes for its graph."""
    pattern = attribute_pattern(snapshot.project.prefix + snapshot.settings.graph)
    return any(line.startswith(f"{pattern} ") for line in set_up_lines(snapshot))


def set_up_lines(snapshot: Snapshot) -> list[str]:
    text = os.fsdecode(snapshot.from_top([ATTRIBUTES_FILE]).read(ATTRIBUTES_FILE) or b"")
    return [line for line in text.splitlines() if MERGED in line]


def refuse_hidden_graph(snapshot: Snapshot, graph_path: str, content: bytes) -> None:
    """Name the cause, if a conversion is why `content` does not look like a graph of ours."""
    name = snapshot.project.prefix + graph_path
    conversion = snapshot.conversions([graph_path]).get(graph_path, Conversion())
    if content.startswith(LFS_POINTER):
        raise HiddenGraph(
            f"{name} is stored in Git LFS, where the gate sees only a pointer and git cannot merge it",
            _cure(name, conversion._replace(filter=LFS)),
        )
    if conversion.filter and not content.lstrip().startswith((b"{", b"[")):
        raise HiddenGraph(
            f"{name} is stored through the git filter `{conversion.filter}`, and cannot be read here",
            f"unlock or set up the filter, or {_cure(name, conversion)}",
        )


def refuse_garbling(snapshot: Snapshot, build: Build) -> None:
    """We write UTF-8. If `git add` would read that in another encoding, no regenerated graph could ever be fresh."""
    graph_path = snapshot.settings.graph
    paths = [graph_path, *part_paths(graph_path)[: snapshot.settings.split]]
    for path, (_, encoding) in find_conversions(snapshot.project, paths).items():
        if not encoding or in_utf8(encoding, [text := build.text()]) == [text]:
            continue
        name = snapshot.project.prefix + (path if path == graph_path else f"{folder_of_parts(graph_path)}/")
        raise UserError(
            f"{name} is UTF-8, but its working-tree-encoding is {encoding}, so git would garble it",
            f"add the line `{lifting_line(name, Conversion(encoding=encoding))}` to .gitattributes, then run again",
        )


def lifting_line(name: str, conversion: Conversion) -> str:
    """A line for the top `.gitattributes` that exempts this file from the conversion."""
    lifted = ["filter", "diff", "merge"] if conversion.filter else []
    if conversion.encoding:
        lifted.append("working-tree-encoding")
    return " ".join([attribute_pattern(name), *(f"!{attribute}" for attribute in lifted)])


def literal_pattern(path: str) -> str:
    """A pattern in the style of .gitignore that matches this path alone."""
    return "/" + re.sub(r"[*?\[\\]", r"\\\g<0>", path)


def attribute_pattern(path: str) -> str:
    """A path that ends with a slash means the files in that folder."""
    pattern = literal_pattern(path) + "*" * path.endswith("/")
    return json.dumps(pattern, ensure_ascii=False) if " " in pattern or '"' in pattern else pattern


def _cure(name: str, conversion: Conversion) -> str:
    restage = shlex.join(["git", "add", "--renormalize", f":(top,literal){name}"])
    return f"add the line `{lifting_line(name, conversion)}` to .gitattributes, then run `{restage}`"
