"""Find the source files that one side of a merge moved, so that the other side's edits follow them, as in git."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from kg_action.graph.model import METHOD, FileGraph
from kg_action.graph.sections import parse_section


def following_moves(
    base: Mapping[str, bytes], moving: Mapping[str, bytes], other: Mapping[str, bytes]
) -> tuple[Mapping[str, bytes], Mapping[str, bytes]]:
    """Return the sections of `base` and `other`, with the files that `other` changed where `moving` put them."""
    changed_and_gone = [path for path in base.keys() - moving.keys() if other.get(path, base[path]) != base[path]]
    if not changed_and_gone:
        return base, other
    added_with: defaultdict[str, set[str]] = defaultdict(set)
    for path in moving.keys() - base.keys() - other.keys():
        for trait in _traits(parse_section(moving[path])):
            added_with[trait].add(path)
    moved_base, moved_other = dict(base), dict(other)
    for old in sorted(changed_and_gone):
        new = _most_alike(_traits(parse_section(base[old])), added_with)
        if new is not None and new not in moved_base:
            for side in (moved_base, moved_other):
                side[new] = _renamed(side.pop(old), like=moving[new])
    return moved_base, moved_other


def _traits(file: FileGraph) -> set[str]:
    """The file's name and its methods' names. Their parameters are left out, since they may name the moved class."""
    return {file.path.rpartition("/")[2], *(node.name for node in file.nodes if node.kind == METHOD)}


def _most_alike(traits: set[str], added_with: Mapping[str, set[str]]) -> str | None:
    """The one added file that has the most of the traits, and at least half."""
    shared = Counter(path for trait in traits for path in added_with.get(trait, ()))
    most = max(shared.values(), default=0)
    best = [path for path, count in shared.items() if count == most]
    return best[0] if len(best) == 1 and 2 * most >= len(traits) else None


def _renamed(section: bytes, like: bytes) -> bytes:
    """Give a section the path of another, on its first line, and the name of that one's first type."""
    body = section.partition(b"\n")[2]
    old_nodes, new_nodes = parse_section(section).nodes, parse_section(like).nodes
    if old_nodes and new_nodes:
        old_type, new_type = old_nodes[0].id.encode(), new_nodes[0].id.encode()
        body = re.sub(rb'(?<=[ "])%s(?=[ ".#])' % re.escape(old_type), lambda _: new_type, body)
    return like.partition(b"\n")[0] + b"\n" + body
