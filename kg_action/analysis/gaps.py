"""Find the code that the graph lacks, and that may use a declaration. Every answer about a symbol names it."""

from collections.abc import Callable, Iterator, Sequence

from kg_action.analysis.unkeyed import files_with
from kg_action.analysis.unread_uses import unread_uses
from kg_action.analysis.view import View
from kg_action.graph.model import CALLS, FIELD, METHOD, Node, UnresolvedCall
from kg_action.graph.references import READS, USES, WRITES, unresolved_target
from kg_action.store.hierarchy import known_class
from kg_action.store.store import Store
from kg_action.wording import listed


def unresolved_namesakes(store: Store, subject: Node) -> list[UnresolvedCall]:
    uses = (CALLS, USES) if subject.is_type else (READS, WRITES) if subject.kind == FIELD else (CALLS,)
    return [each for each in store.unresolved_named(subject.name, uses) if _may_fit(store, each, subject)]


def _may_fit(store: Store, use: UnresolvedCall, subject: Node) -> bool:
    """A call on an unknown object needs the right number of arguments. On a known one it may await a repair."""
    path, is_open = store.node(use.caller).file, subject.parameters and subject.parameters[-1].endswith(("...", "]"))
    if subject.kind != METHOD or not subject.file or is_open or path not in store.paths:
        return True
    description = store.description_of(path)
    calls = [each for each in description.calls_at(use.name, use.line) if unresolved_target(use.name) in each.targets]
    if not calls or any(known_class(each.receiver) or len(each.arguments) == len(subject.parameters) for each in calls):
        return True
    return any(each.name == use.name for each in description.functions.values())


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
