"""Outline a package, a folder or a module: its main types, what it depends on, and what uses it."""

from collections import Counter, defaultdict

from kg_action.analysis.names import short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FLAT, FOUND, Answer, Row, Section, declaration_row
from kg_action.answers.lookup.scopes import files_meant
from kg_action.answers.request import Request, RowFilter
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.graph.references import LIBRARY, PROJECT, UNKNOWN_CLASS
from kg_action.store.store import Store
from kg_action.wording import count

_ROWS_SHOWN = 12


def answer_outline(view: View, symbol: str, request: Request, *, is_exact: bool = False) -> Answer | None:
    """Return None if the symbol names neither a package nor a folder. Either includes all that is below it.

    Where it must be exact, a folder counts only if it is at the top or is a module's.
    """
    store, rows = view.store, RowFilter(view, request)
    kind, inside = files_meant(view, symbol)
    if is_exact and kind == "folder":
        modules = store.modules
        inside = [
            each for each in inside if symbol in (each.partition("/")[0], *modules.module_of(each).folder.split("/"))
        ]
    if not inside:
        return None
    shown = [path for path in inside if rows.shows(path)]
    types = [node for path in shown for node in store.file(path).outline.nodes if _is_named_type(node)]
    notes = [] if view.sources else ["Read from a graph file, so only calls and inheritance count as uses."]
    if kind == "folder" and len(inside) == len(store.paths):
        from kg_action.answers.questions.project_outline import of_whole_project  # It reads the JDK's index.

        totals = {"files": len(shown), "types": len(types), "depends_on": 0, "used_by_files": 0}
        summary, sections = of_whole_project(view, shown)
        headline = f"{kind} {symbol}: {count(len(types), 'type')} in {count(len(shown), 'file')}. {summary}"
        return Answer(FOUND, Node(symbol, kind, symbol, ""), headline, notes, totals, sections)
    users = {node.id: set(filter(rows.shows, store.files_using(node))) - {node.file} for node in types}
    own = set(inside)
    outside = {path for paths in users.values() for path in paths} - own

    def weight(node: Node) -> tuple[int, int, str]:
        return -len(users[node.id] - own), -len(users[node.id]), node.id

    main = [
        declaration_row(node, f"{node.kind} {short_name(node.id)}, used by {count(len(users[node.id]), 'file')}:")
        for node in sorted(types, key=weight)
    ]
    in_project, in_libraries = _dependencies(store, shown, own)
    sections = [
        _top("main_types", "Main types, those most used from outside first", main),
        _top("depends_on", "Depends on, in the project", _package_rows(in_project, "used by")),
        _top("libraries", "Depends on, in libraries", _package_rows(in_libraries, "used by")),
        _top("used_by", "Used by", _package_rows(Counter(_package_of_file(store, path) for path in outside), "in")),
    ]
    totals = {"files": len(shown), "types": len(types), "depends_on": len(in_project), "used_by_files": len(outside)}
    headline = (
        f"{kind} {symbol}: {count(len(types), 'type')} in {count(len(shown), 'file')}; depends on"
        f" {count(len(in_project), 'package')} of the project; used by {count(len(outside), 'file')} outside it."
    )
    return Answer(FOUND, Node(symbol, kind, symbol, ""), headline, notes, totals, sections)


def _is_named_type(node: Node) -> bool:
    return node.is_type and not node.is_local and not node.implicit


def _package_of_file(store: Store, path: str) -> str:
    return store.file(path).outline.package


def _dependencies(store: Store, paths: list[str], own: set[str]) -> tuple[Counter[str], Counter[str]]:
    """Count, for each package of the project and of a library, the files that use it."""
    users: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for path in paths:
        for binding in store.references_of(path).references():
            if binding.origin == PROJECT:
                declared_in = store.node(ids.named_type(binding.target)).file
                if declared_in and declared_in not in own:
                    users[PROJECT].add((_package_of_file(store, declared_in), path))
            elif binding.origin == LIBRARY and not binding.target.startswith(UNKNOWN_CLASS):
                users[LIBRARY].add((ids.package_of(binding.target), path))
    libraries = Counter(package for package, _ in users[LIBRARY] if package)
    return Counter(package for package, _ in users[PROJECT]), libraries


def _package_rows(files: Counter[str], relation: str) -> list[Row]:
    return [
        Row(
            Node(package, "package", package, ""),
            (),
            None,
            f"{package or '(default)'}, {relation} {count(number, 'file')}",
        )
        for package, number in sorted(files.items(), key=lambda item: (-item[1], item[0]))
    ]


def _top(kind: str, title: str, rows: list[Row]) -> Section:
    return Section(kind, title, rows[:_ROWS_SHOWN], FLAT, omitted=len(rows[_ROWS_SHOWN:]), rest="explore a part of it")
