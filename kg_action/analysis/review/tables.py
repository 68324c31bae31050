"""Find the tables and columns that changed, in entities and in the files of Flyway and Liquibase."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from kg_action.analysis.changes import DOCUMENTED, Change
from kg_action.analysis.review.declarations import plain_type
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Shape, Verb, changed, differences, file_node
from kg_action.analysis.view import View
from kg_action.frameworks.data.columns import columns_of, is_embeddable, join_columns_of_collections
from kg_action.frameworks.data.entities import MAIN, Entities, snake_case
from kg_action.frameworks.data.migrations.comparing import compare_migration, may_be_migration
from kg_action.frameworks.data.migrations.steps import NOT_NULL, Action, Step
from kg_action.graph.model import Node
from kg_action.project.inputs import is_build_file
from kg_action.snapshot.inputs import is_resource
from kg_action.snapshot.limits import Unread

_LARGEST_SCRIPT = 1_000_000  # A larger one is a dump of rows, and takes a second for each megabyte.
_ADDING = {
    Action.CREATE_TABLE: Aspect.TABLE,
    Action.ADD_COLUMN: Aspect.COLUMN,
    Action.ALTER_COLUMN: Aspect.ALTERS_COLUMN,
    Action.ADD_INDEX: Aspect.INDEX,
    Action.ADD_CONSTRAINT: Aspect.CONSTRAINT,
    Action.DEFINE_ROUTINE: Aspect.DEFINES,
    Action.DROP_ROUTINE: Aspect.DROPS,
    Action.INSERT_ROWS: Aspect.INSERTS,
    Action.UPDATE_ROWS: Aspect.UPDATES,
    Action.DELETE_ROWS: Aspect.DELETES,
}
_DROPPING = {
    Action.DROP_TABLE: Aspect.TABLE,
    Action.DROP_COLUMN: Aspect.COLUMN,
    Action.DROP_INDEX: Aspect.INDEX,
    Action.DROP_CONSTRAINT: Aspect.CONSTRAINT,
}


def changed_migrations(files: Mapping[str, Verb], *, base: View, head: View) -> Iterator[Contract]:
    paths = [path for path in files if may_be_migration(path) and is_resource(path) and not is_build_file(path)]
    old, new = (
        dict(zip(paths, view.require_sources().snapshot.read_others(paths), strict=True)) for view in (base, head)
    )
    left = {_identity(path): path for path in paths if files[path] is Verb.REMOVED}
    origins = {path: left.pop(_identity(path), path) for path in paths if files[path] is Verb.ADDED}
    for path in (each for each in paths if files[each] is not Verb.REMOVED or each in left.values()):
        origin, name = origins.get(path, path), path.rpartition("/")[2]
        verb = files[path] if origin == path else Verb.MOVED
        before, after = None if verb is Verb.ADDED else old[origin], None if verb is Verb.REMOVED else new[path]
        if isinstance(before, Unread) or isinstance(after, Unread) or len(after or before or b"") > _LARGEST_SCRIPT:
            unread = Contract(Area.TABLE, verb, name, file_node(path), [Detail(Aspect.UNREAD)])
            yield from [unread] * path.endswith(".sql")
        elif name != (old_name := origin.rpartition("/")[2]):  # Flyway also checks the description.
            yield changed(Area.TABLE, name, file_node(path), [Detail(Aspect.NAME, old_name, name, True)], Verb.RENAMED)
        elif migration := compare_migration(path, before, after):
            details = [Detail(Aspect.REWRITES_HISTORY, breaks=True)] * migration.rewrites_history
            details += [Detail(Aspect.UNREAD)] * migration.is_unreadable + list(map(_as_detail, migration.steps))
            line = next((each.line for each in migration.steps), 0)
            yield changed(Area.TABLE, name, file_node(path, line), details, verb)


def _identity(path: str) -> str:
    """Flyway knows a migration by its version, in whichever folder it stands."""
    name = path.rpartition("/")[2]
    return re.sub(r"\A(V\d[\d._]*?)__.*", r"\1", name)


def _as_detail(step: Step) -> Detail:
    subject = ".".join(filter(None, (step.table, step.name)))
    if step.action in _DROPPING:
        return Detail(_DROPPING[step.action], before=subject, breaks=step.breaks)
    if step.action not in _ADDING:
        return Detail(Aspect.COLUMN if step.name else Aspect.TABLE, subject, step.detail, step.breaks)
    is_list = step.action in (Action.CREATE_TABLE, Action.ADD_INDEX, Action.DEFINE_ROUTINE, Action.DROP_ROUTINE)
    text = f"{subject} ({step.detail})" if is_list and step.detail else f"{subject} {step.detail}".rstrip()
    return Detail(_ADDING[step.action], after=text, breaks=step.breaks)


def changed_entities(
    changes: Sequence[Change], successors: Mapping[str, Node], *, base: View, head: View
) -> Iterator[Contract]:
    written = [each.node for each in changes if not each.is_in_body and each.status != DOCUMENTED]
    if not (written := [each for each in written if not head.is_test(each.file)]):
        return
    before, after = _Tables(base, written), _Tables(head, written)
    touched = before.touched | after.touched
    predecessors = {new.id: old for old, new in successors.items()}
    for cls in sorted(touched - successors.keys()):
        old_class = predecessors.get(cls, cls)
        (old_name, old), (name, new) = before.of(old_class), after.of(cls)
        # A join column may pass between the two ends of an association, and stay in its table.
        old = {key: text for key, text in old.items() if key in new or key[1] not in after.joined}
        new = {key: text for key, text in new.items() if key in old or key[1] not in before.joined or not old_name}
        details = list(differences(old, new, _breaks))
        if old_name and name:
            renamed = [Detail(Aspect.NAME, old_name, name, breaks=True)] * (old_name != name)
            verb = Verb.RENAMED if renamed else Verb.CHANGED
            yield from [changed(Area.TABLE, name, head.store.node(cls), renamed + details, verb)] * bool(
                renamed or details
            )
        elif name:
            columns = [Detail(Aspect.MAPPED_COLUMN, after=", ".join(key for _, key in new))] * bool(new)
            verb = Verb.CHANGED if name in before.names else Verb.ADDED
            yield Contract(Area.TABLE, verb, f"{name} of {head.store.node(cls).name}", head.store.node(cls), columns)
        elif old_name and old_name not in after.names:
            node = base.store.node(old_class)
            yield Contract(Area.TABLE, Verb.REMOVED, f"{old_name} of {node.name}", node)


def _breaks(detail: Detail) -> bool:
    """Code that is still running writes no such column."""
    return not detail.after or (detail.after.endswith(NOT_NULL) and not detail.before.endswith(NOT_NULL))


class _Tables:
    def __init__(self, view: View, written: list[Node]) -> None:
        self._view = view
        self._entities = Entities(view.wiring.code)
        owners = {each.id if each.is_type else each.owner for each in written}
        declared = [each for each in owners if self._entities.classes and view.store.declares(each)]
        # A constant may name a column, and any entity may embed a class.
        is_wide = any(each.is_constant for each in written) or any(is_embeddable(view.wiring.code, e) for e in declared)
        below = (cls for each in declared for cls in view.hierarchy.at_or_below(each))
        self.touched = {cls for cls in (self._entities.classes if is_wide else below) if self._is_entity(cls)}
        self.joined = {name for cls in self.touched for name in join_columns_of_collections(view.wiring.code, cls)}

    def of(self, cls: str) -> tuple[str, Shape]:
        if not (name := self._name(cls)):
            return "", {}
        columns = columns_of(self._view.wiring.code, cls)
        return name, {
            (Aspect.MAPPED_COLUMN, each.name): " ".join(filter(None, (each.name, plain_type(each.type), each.limits)))
            for each in columns
        }

    @cached_property
    def names(self) -> set[str]:
        return set(map(self._name, self._entities.classes))

    def _name(self, cls: str) -> str:
        mappings = self._entities.mappings(cls) if self._is_entity(cls) else []
        return next((snake_case(each.table) for each in mappings if each.way == MAIN), "")

    def _is_entity(self, cls: str) -> bool:
        return cls in self._entities.classes and not self._view.is_test(self._entities.classes[cls].file)
