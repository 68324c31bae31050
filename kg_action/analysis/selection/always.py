"""Find the tests that the settings say to always run."""

from collections.abc import Iterator, Sequence
from functools import cache

from kg_action.analysis.selection.reasons import Reason, Widening, if_any
from kg_action.analysis.selection.unread_tests import classes_in_unread, unread_tests
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.link.facts import SEES
from kg_action.project.lookup import ANYWHERE
from kg_action.settings import compile_globs


def always_run(view: View) -> list[Widening]:
    found = {bit: name for bit, name, path in _read_classes(view) if _matches(_globs(view), name, path)}
    return if_any(Reason.ALWAYS, sorted(map(ids.type_name, found.values())), sum(1 << bit for bit in found))


def unread_always_run(view: View) -> set[str]:
    return {path for path, name in _unread_classes(view) if _matches(_globs(view), name, path)}


def idle_globs(view: View) -> list[str]:
    """Return those that match no test class. A misspelt one would otherwise skip its test in silence."""
    classes = [*((path, name) for _, name, path in _read_classes(view)), *_unread_classes(view)]
    return [glob for glob in _globs(view) if not any(_matches([glob], name, path) for path, name in classes)]


def _globs(view: View) -> Sequence[str]:
    return view.require_sources().snapshot.settings.tests.always


def _read_classes(view: View) -> Iterator[tuple[int, str, str]]:
    graph = view.graph
    pairs = enumerate(zip(graph.test_classes, graph.test_class_files, strict=True)) if _globs(view) else ()
    # A class that an edit removed keeps its bit, but no longer sees anything.
    live = graph.classes_with(f"{SEES}{ANYWHERE}")
    return ((bit, ids.qualified_name(cls), path) for bit, (cls, path) in pairs if live >> bit & 1)


def _unread_classes(view: View) -> Iterator[tuple[str, str]]:
    return classes_in_unread(view, unread_tests(view) if _globs(view) else [])


def _matches(globs: Sequence[str], name: str, path: str) -> bool:
    return any(map(_compiled(tuple(globs)).match, (path, name, name.replace(".", "/"))))


_compiled = cache(compile_globs)
