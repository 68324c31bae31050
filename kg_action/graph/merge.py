"""Merge three versions of a graph or a part, fact by fact. Git's own merge goes by lines, and neighbours conflict.

No source is read, so the result is stale where two changes together bind a call differently, where one side edits
lines that the other moved into a new method, or where a moved file cannot be followed: several new files are alike,
or it went to another part, and git merges parts one at a time.
"""

from collections.abc import Mapping
from typing import Any

from kg_action.graph.moves import following_moves
from kg_action.graph.parts import part_pieces
from kg_action.graph.reader import parse_strictly, read_file_section
from kg_action.graph.sections import cut_into_sections
from kg_action.graph.writer import file_pieces, file_section


def merge_graphs(base: bytes, ours: bytes, theirs: bytes) -> list[bytes]:
    """Raises ValueError for what is not in our layout. An empty base means that both sides added the file."""
    own, other = cut_into_sections(ours), cut_into_sections(theirs)
    old = cut_into_sections(base) if base else own._replace(by_path={})
    if (own.extractor is None) != (other.extractor is None):
        raise ValueError("a part and a whole graph")
    try:
        merged = _merge_files(old.by_path, own.by_path, other.by_path)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("not our layout") from error
    if own.extractor is None or other.extractor is None:
        return part_pieces(merged)
    return file_pieces(merged.values(), max(own.extractor, other.extractor))


def _merge_files(base: Mapping[str, bytes], ours: Mapping[str, bytes], theirs: Mapping[str, bytes]) -> dict[str, bytes]:
    base, theirs = following_moves(base, ours, theirs)
    base, ours = following_moves(base, theirs, ours)
    merged = {}
    for path in sorted(ours.keys() | theirs.keys()):
        if section := _merge_sections(path, base.get(path), ours.get(path), theirs.get(path)):
            merged[path] = section
    return merged


def _merge_sections(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if ours is None or theirs is None:
        return None
    versions = [parse_strictly(b"{%s}" % (each or b"")).get(path, {}) for each in (base, ours, theirs)]
    return file_section(read_file_section(path, _merge_blocks(*versions)))


def _merge_blocks(base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    """These are a file's types, or a type's members."""
    # What one side renamed, the other knows by its old name.
    base, theirs = _following_renames(base, ours, theirs)
    base, ours = _following_renames(base, theirs, ours)
    merged: dict[str, Any] = {}
    for key in _merged_order(list(base), list(ours), list(theirs)):
        versions = [side.get(key) for side in (base, ours, theirs)]
        is_removed = key in base and None in versions
        if isinstance(ours.get(key, theirs.get(key)), dict):
            if not is_removed:
                merged[key] = _merge_blocks(*(each or {} for each in versions))
            continue
        old, own, other = (set(each or ()) for each in versions)
        facts = (own & other) | ((own | other) - old)
        # A list of supertypes, or an initializer, is there only while it has facts.
        if not is_removed or (facts and "(" not in key):
            merged[key] = sorted(facts)
    return merged


def _following_renames(
    base: Mapping[str, Any], renaming: Mapping[str, Any], other: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A new key with the content of one that is gone is a rename. That matters if the other side changed it."""
    new = {key: value for key, value in renaming.items() if key not in base and key not in other}
    names = {}
    for key, value in base.items():
        if key not in renaming and other.get(key, value) != value:
            alike = [name for name, content in new.items() if content == value]
            if len(alike) == 1:
                names[key] = alike[0]
                del new[alike[0]]
    renamed_base, renamed_other = (
        {names.get(key, key): value for key, value in side.items()} for side in (base, other)
    )
    return renamed_base, renamed_other


def _merged_order(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Keep the order of the side that changed it, and put the other's keys after their predecessors."""
    shared = set(base) & set(ours)
    is_as_in_base = [key for key in base if key in shared] == [key for key in ours if key in shared]
    leading, following = (theirs, ours) if is_as_in_base else (ours, theirs)
    after: dict[str | None, list[str]] = {key: [] for key in (None, *leading)}
    previous = None
    for key in following:
        if key in after:
            previous = key
        else:
            after[previous].append(key)
    return [*after[None], *(each for key in leading for each in (key, *after[key]))]
