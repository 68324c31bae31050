"""The steps that a migration takes, whatever it is written in.

Invariant: no step holds a row's value or a default value, since these may be secrets.
"""

from enum import Enum
from typing import NamedTuple


class Action(Enum):
    CREATE_TABLE = "create_table"
    DROP_TABLE = "drop_table"
    RENAME_TABLE = "rename_table"
    ADD_COLUMN = "add_column"
    DROP_COLUMN = "drop_column"
    RENAME_COLUMN = "rename_column"
    ALTER_COLUMN = "alter_column"
    ADD_INDEX = "add_index"
    DROP_INDEX = "drop_index"
    ADD_CONSTRAINT = "add_constraint"
    DROP_CONSTRAINT = "drop_constraint"
    INSERT_ROWS = "insert_rows"
    UPDATE_ROWS = "update_rows"
    DELETE_ROWS = "delete_rows"
    DEFINE_ROUTINE = "define_routine"  # A routine is a view, a function, a procedure, a trigger or a sequence.
    DROP_ROUTINE = "drop_routine"


class Step(NamedTuple):
    action: Action
    table: str  # Or the routine. It is empty for an index that is dropped by its name alone.
    name: str = ""  # The column, the index or the constraint.
    detail: str = ""  # A type, a new name, a list of columns, or the kind of a constraint or a routine.
    line: int = 0  # In the new version of the file. It is 0 for what that version no longer declares.
    breaks: bool = False  # Code that still uses the old schema fails after this step.


class Change(NamedTuple):
    """A step as one version of a file states it."""

    step: Step
    meaning: int = 0  # A hash of what the step leaves out, such as values. Layout and comments do not alter it.
    parts: "tuple[Change, ...]" = ()  # The columns, indexes and constraints of a new table.


NOT_NULL = "not null"


def new_column(table: str, name: str, type_name: str, line: int, *, is_required: bool, is_filled: bool) -> Step:
    """A column is filled if the database has a value for it, such as a default."""
    detail = f"{type_name} {NOT_NULL}".strip() if is_required else type_name
    return Step(Action.ADD_COLUMN, table, name, detail, line, breaks=is_required and not is_filled)


def new_table(table: str, line: int, parts: list[Change]) -> Change:
    columns = ", ".join(each.step.name for each in parts if each.step.action is Action.ADD_COLUMN)
    return Change(Step(Action.CREATE_TABLE, table, "", columns, line), parts=tuple(parts))
