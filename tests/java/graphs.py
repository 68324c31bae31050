"""Build a graph in this process, from files held in memory."""

import os
from pathlib import Path
from unittest import mock

from kg_action.extract.builder import Builder
from kg_action.graph.model import EXTRACTED
from kg_action.graph.references import each_reference
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.limits import within_limit
from kg_action.snapshot.project import Project

CASES = Path(__file__).with_name("cases")


class Files(Snapshot):
    def __init__(self, files):
        self.project = Project(Path("."), None)
        self.files = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        self.paths = list(files)

    def content_ids(self, paths):
        return [self.blob_id(self.files[path]) if path in self.files else None for path in paths]

    def read_many(self, paths):
        return (within_limit(path, self.files[path]) for path in paths)

    def is_link(self, path):
        return False


def sources_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in sorted(folder.rglob("*.java"))}


def build(files, workers=None):
    """A crash on one file would otherwise be only a warning, and no test would see it."""
    with mock.patch.dict(os.environ, KG_ACTION_DEBUG="1"):
        return Builder(None, workers=workers).build(Files(files))


def facts(files, relation="calls"):
    """Each edge of one relation as "source -> target", with any provenance other than EXTRACTED."""
    graph = build({"Main.java": files} if isinstance(files, str | bytes) else files).graph()
    return {
        f"{edge.source} -> {edge.target}" + ("" if edge.provenance == EXTRACTED else f" {edge.provenance}")
        for edge in graph.edges()
        if edge.relation == relation
    }


def references(files, path="Main.java"):
    """Every reference in one file."""
    built = build({"Main.java": files} if isinstance(files, str | bytes) else files)
    return list(each_reference(built.references(path).references()))
