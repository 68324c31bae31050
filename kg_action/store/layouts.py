"""Give a snapshot's modules. Its build files are parsed only when they differ from those of the saved layout."""

import hashlib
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
    stamped, empty = zip(paths, snapshot.stamps(paths), strict=True), snapshot.blob_id(b"")
    stamps = {path: stamp for path, stamp in stamped if stamp not in (None, empty) or snapshot.content_id(path)}
    given = hashlib.sha1(ascii((stamps, source_roots(snapshot.paths))).encode()).hexdigest()
    if packed := saved.find_unchanging(_NAME, given):
        return _modules_in(packed)
    from kg_action.project.reading import read_layout  # Most runs need no reader.

    contents = dict(zip(stamps, snapshot.read_others(list(stamps)), strict=True))
    layout = read_layout(snapshot.paths, contents)
    if not any(isinstance(each, Unread) for each in contents.values()):  # It may yet be fetched or unlocked.
        saved.save(_NAME, pack_layout(layout), given)
    return Modules(layout)


@lru_cache(maxsize=2)
def _modules_in(packed: bytes) -> Modules:
    """Most edits leave the layout alone, so a server's views share what has been looked up in it."""
    return Modules(unpack_layout(packed))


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
