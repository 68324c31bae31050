"""Find the code that the graph lacks, and that may use a declaration. Every answer about a symbol names it."""

from collections.abc import Callable, Iterator, Sequence

from kg_action.analysis.unkeyed import files_with
from kg_action.analysis.unread_uses import unread_uses
from kg_action.analysis.view import View
from kg_action.graph.model import CALLS, FIELD, Node, UnresolvedCall
from kg_action.graph.references import READS, USES, WRITES
from kg_action.store.store import Store
from kg_action.wording import listed


def unresolved_namesakes(store: Store, subject: Node) -> list[UnresolvedCall]:
    uses = (CALLS, USES) if subject.is_type else (READS, WRITES) if subject.kind == FIELD else (CALLS,)
    return store.unresolved_named(subject.name, uses)


def in_missing_code(
    view: View, subjects: Sequence[Node], counts: Callable[[str], bool] = bool, *, with_lines: bool
) -> Iterator[str]:
    """Of the code that is not read, only the files that `counts` accepts are named."""
    unread: dict[str, set[int]] = {}
    for path, lines in (each for subject in subjects for each in unread_uses(view, subject).items() if counts(each[0])):
        unread.setdefault(path, set()).update(lines)
    if unread:
        places = [f"{path}:{listed(list(map(str, sorted(lines))), ',')}" for path, lines in unread.items()]
        yield f"Code that is not read may use it: {listed(places, '; ') if with_lines else listed(list(unread))}."
    search, names = view.in_damaged_files, {subject.name for subject in subjects}
    damaged = {path for name in names for path in files_with(view.store, search, name) if search.has_word(path, name)}
    if damaged:
        yield f"Files that were not fully parsed name it: {listed(sorted(damaged))}."


def not_read(view: View) -> list[str]:
    return [f"Not read at all: {listed(view.store.unread_files)}."] if view.store.unread_files else []
