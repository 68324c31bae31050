"""Give a snapshot's modules. Its build files are parsed only when they differ from those of the saved layout."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache

from kg_action.extract.packing import pack, unpack
from kg_action.project.inputs import is_build_file, source_roots
from kg_action.project.layout import Dependency, Filter, Layout, Module, Problem, SourceSet
from kg_action.project.lookup import Modules
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.limits import Unread
from kg_action.store.saved import SavedIndex

_NAME = "layout"


def modules_of(snapshot: Snapshot, saved: SavedIndex) -> Modules:
    paths = sorted(filter(is_build_file, snapshot.paths))
    # A file that was deleted reads as empty, and an empty one says nothing but that its folder is a module.
    read = zip(paths, snapshot.read_others(paths), strict=True)
    contents = {path: content for path, content in read if content or snapshot.content_id(path)}
    given = _digest_of_files(contents) + _digest_of_files(dict.fromkeys(source_roots(snapshot.paths), b""))
    if packed := saved.find_unchanging(_NAME, given):
        return _modules_in(packed)
    from kg_action.project.reading import read_layout  # Most runs need no reader.

    layout = read_layout(snapshot.paths, contents)
    saved.save(_NAME, pack_layout(layout), given)
    return Modules(layout)


@lru_cache(maxsize=2)
def _modules_in(packed: bytes) -> Modules:
    """Most edits leave the layout alone, so a server's views share what has been looked up in it."""
    return Modules(unpack_layout(packed))


def _digest_of_files(contents: Mapping[str, bytes | Unread]) -> str:
    digest = hashlib.sha1(ascii(list(contents)).encode())
    for content in contents.values():
        digest.update(hashlib.sha1(content).digest() if isinstance(content, bytes) else content.cause.encode())
    return digest.hexdigest()


def pack_layout(layout: Layout) -> bytes:
    return pack(_plain(layout))


def _plain(data: object) -> object:
    return tuple(map(_plain, data)) if isinstance(data, tuple) else data


def unpack_layout(packed: bytes) -> Layout:
    modules, problems = unpack(packed)
    typed = (
        each._replace(
            dependencies=tuple(map(Dependency._make, each.dependencies)),
            source_sets=tuple(map(SourceSet._make, each.source_sets)),
            filters=tuple(map(Filter._make, each.filters)),
        )
        for each in map(Module._make, modules)
    )
    return Layout(tuple(typed), tuple(map(Problem._make, problems)))
