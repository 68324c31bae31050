"""Find the steps that one version's changes take and another's did not. Names match in either case."""

from collections.abc import Iterable, Iterator

from kg_action.frameworks.data.migrations.steps import NOT_NULL, Action, Change, Step

_UNDOING = {
    Action.CREATE_TABLE: Action.DROP_TABLE,
    Action.ADD_COLUMN: Action.DROP_COLUMN,
    Action.ADD_INDEX: Action.DROP_INDEX,
    Action.ADD_CONSTRAINT: Action.DROP_CONSTRAINT,
    Action.DEFINE_ROUTINE: Action.DROP_ROUTINE,
}


def _subject(step: Step) -> tuple[Action, str, str]:
    is_known_by_detail = not step.name and step.action in (Action.ADD_INDEX, Action.ADD_CONSTRAINT)
    return step.action, step.table.lower(), (step.detail if is_known_by_detail else step.name).lower()


def _with_parts(changes: list[Change]) -> list[Change]:
    return [each for change in changes for each in (change, *change.parts)]


def added_steps(*, old: list[Change], new: list[Change]) -> Iterator[Step]:
    """A table that both versions create is compared part by part."""
    stated = {(_subject(each.step), each.step.detail.lower(), each.meaning) for each in _with_parts(old)}
    earlier = {_subject(each.step): each.step for each in _with_parts(old)}
    for change in new:
        is_known_table = change.step.action is Action.CREATE_TABLE and _subject(change.step) in earlier
        for step, meaning, _ in change.parts if is_known_table else [change]:
            if (_subject(step), step.detail.lower(), meaning) in stated:
                continue
            if step.action is Action.ADD_COLUMN and (column := earlier.get(_subject(step))):
                breaks = step.detail.endswith(NOT_NULL) and not column.detail.endswith(NOT_NULL)
                yield step._replace(action=Action.ALTER_COLUMN, breaks=breaks)
            else:
                yield step


def removed_steps(*, old: list[Change], new: list[Change]) -> Iterator[Step]:
    """Drop what a schema file no longer declares. What belongs to a dropped table is not listed beside it."""
    kept = {_subject(each.step) for each in _with_parts(new)}
    gone = [each.step for each in _with_parts(old) if each.step.action in _UNDOING and _subject(each.step) not in kept]
    gone_tables = {step.table.lower() for step in gone if step.action is Action.CREATE_TABLE}
    # CREATE TABLE ... AS SELECT has columns that it does not list.
    opaque = {each.step.table.lower() for each in new if each.step.action is Action.CREATE_TABLE and not each.parts}
    for step in gone:
        breaks = step.action in (Action.CREATE_TABLE, Action.ADD_COLUMN)
        if step.action is Action.CREATE_TABLE or not (
            step.table.lower() in gone_tables or step.table.lower() in opaque
        ):
            yield Step(_UNDOING[step.action], step.table, step.name, "" if breaks else step.detail, 0, breaks)


def without_resets(changes: list[Change]) -> list[Change]:
    """Leave out each drop of something that is declared further on, as dumps have before every table."""
    kept, declared = [], set[tuple[Action, str, str]]()
    for change in reversed(changes):
        action, table, name = _subject(change.step)
        if action in _UNDOING:
            declared |= {(_UNDOING[action], table, name), (_UNDOING[action], "", name)}
        if (action, table, name) not in declared:
            kept.append(change)
    return kept[::-1]


def tidied(steps: Iterable[Step]) -> list[Step]:
    """List equal steps once. No step breaks old code if an earlier one brought in its table."""
    distinct: dict[tuple[object, ...], Step] = {}
    new_tables, old_tables = set[str](), set[str]()
    for step in steps:
        table = step.table.lower()
        if step.action is Action.CREATE_TABLE and table not in old_tables:
            new_tables.add(table)
        elif table not in new_tables:
            old_tables.add(table)
        told = step._replace(breaks=False) if table in new_tables else step
        distinct.setdefault((step.action, table, step.name.lower(), step.detail.lower()), told)
    return list(distinct.values())
