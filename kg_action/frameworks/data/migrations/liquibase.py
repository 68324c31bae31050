"""Say what a Liquibase changeSet does, and what its checksum covers."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.data.entities import bare_table
from kg_action.frameworks.data.migrations.sql_scripts import changes_in
from kg_action.frameworks.data.migrations.sql_tables import type_at_start
from kg_action.frameworks.data.migrations.statements import read_script
from kg_action.frameworks.data.migrations.steps import NOT_NULL, Action, Change, Step, new_column, new_table
from kg_action.project.xml_files import Element, find, own_text

_OUTSIDE_CHECKSUM = ("preconditions", "comment", "rollback", "validchecksum", "validchecksums")


class _Reading(NamedTuple):
    """How to read a kind of change. `name` is an attribute, and `detail` is a text that may name attributes."""

    action: Action
    name: str = ""
    detail: str = ""
    breaks: bool = False


_READINGS = {
    "dropTable": _Reading(Action.DROP_TABLE, breaks=True),
    "renameTable": _Reading(Action.RENAME_TABLE, "", "{newTableName}", breaks=True),
    "dropColumn": _Reading(Action.DROP_COLUMN, "columnName", breaks=True),
    "renameColumn": _Reading(Action.RENAME_COLUMN, "oldColumnName", "{newColumnName}", breaks=True),
    "modifyDataType": _Reading(Action.ALTER_COLUMN, "columnName", "{newDataType}"),
    "addNotNullConstraint": _Reading(Action.ALTER_COLUMN, "columnName", NOT_NULL, breaks=True),
    "dropNotNullConstraint": _Reading(Action.ALTER_COLUMN, "columnName", "nullable"),
    "addDefaultValue": _Reading(Action.ALTER_COLUMN, "columnName", "set default"),
    "dropDefaultValue": _Reading(Action.ALTER_COLUMN, "columnName", "drop default"),
    "addAutoIncrement": _Reading(Action.ALTER_COLUMN, "columnName", "auto increment"),
    "createIndex": _Reading(Action.ADD_INDEX, "indexName", "{columns}"),
    "dropIndex": _Reading(Action.DROP_INDEX, "indexName"),
    "addPrimaryKey": _Reading(Action.ADD_CONSTRAINT, "constraintName", "primary key ({columnNames})"),
    "addUniqueConstraint": _Reading(Action.ADD_CONSTRAINT, "constraintName", "unique ({columnNames})"),
    "addForeignKeyConstraint": _Reading(Action.ADD_CONSTRAINT, "constraintName", "foreign key ({baseColumnNames})"),
    "addCheckConstraint": _Reading(Action.ADD_CONSTRAINT, "constraintName", "check"),
    "dropPrimaryKey": _Reading(Action.DROP_CONSTRAINT, "constraintName", "primary key"),
    "dropUniqueConstraint": _Reading(Action.DROP_CONSTRAINT, "constraintName"),
    "dropForeignKeyConstraint": _Reading(Action.DROP_CONSTRAINT, "constraintName"),
    "dropAllForeignKeyConstraints": _Reading(Action.DROP_CONSTRAINT, "", "all foreign keys"),
    "dropCheckConstraint": _Reading(Action.DROP_CONSTRAINT, "constraintName"),
    "insert": _Reading(Action.INSERT_ROWS),
    "loadData": _Reading(Action.INSERT_ROWS),
    "loadUpdateData": _Reading(Action.UPDATE_ROWS),
    "update": _Reading(Action.UPDATE_ROWS),
    "delete": _Reading(Action.DELETE_ROWS),
}
_ROUTINES = {
    verb + kind.title(): (action, kind)
    for verb, action in (("create", Action.DEFINE_ROUTINE), ("drop", Action.DROP_ROUTINE))
    for kind in ("view", "function", "procedure", "trigger", "sequence")
}


class ChangeSet(NamedTuple):
    identity: tuple[str, str]
    checksum: int  # It is not Liquibase's number, but changes when that does.
    may_be_edited: bool
    elements: list[Element]


class _Attributes(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return ""


def read_change_set(element: Element) -> ChangeSet:
    said = {name.lower(): value.lower() for name, value in element.attributes.items()}
    names = {*said, *(each.name.lower() for each in element.children)}
    runs_again = "true" in (said.get("runonchange"), said.get("runalways"))
    may_be_edited = runs_again or not names.isdisjoint(("validchecksum", "validchecksums"))
    counted = _counted(element)
    identity = (said.get("id", ""), said.get("author", ""))
    checksum = hash(tuple(map(_meaning, counted)))
    return ChangeSet(identity, checksum, may_be_edited, [] if said.get("ignore") == "true" else counted)


def _counted(element: Element) -> list[Element]:
    return [each for each in element.children if each.name.lower() not in _OUTSIDE_CHECKSUM]


def _meaning(element: Element) -> int:
    """Of SQL, Liquibase sums only the text, without its white space (AbstractSQLChange.generateCheckSum)."""
    attributes = {} if element.name == "sql" else element.attributes
    inside = tuple(map(_meaning, _counted(element)))
    return hash((element.name, frozenset(attributes.items()), "".join(own_text(element).split()), inside))


def changes_of(change_set: ChangeSet) -> list[Change]:
    return [change for element in change_set.elements for change in _changes(element)]


def _changes(element: Element) -> Iterator[Change]:
    said = _Attributes(element.attributes)
    table = bare_table(said["tableName"] or said["baseTableName"] or said["oldTableName"])
    columns = find([element], "column")
    if element.name == "sql":
        text = "".join(each for each in element.content if isinstance(each, str))
        yield from changes_in(read_script(text, element.line))
    elif element.name in _ROUTINES:
        action, kind = _ROUTINES[element.name]
        if name := bare_table(said[f"{kind}Name"]):
            yield Change(Step(action, name, "", kind, element.line), _meaning(element))
        elif action is Action.DEFINE_ROUTINE:
            yield from changes_in(read_script(own_text(element), element.line))[:1]
    elif table and element.name == "createTable":
        yield new_table(table, element.line, [_column(table, each) for each in columns])
    elif table and element.name == "addColumn":
        yield from (_column(table, each) for each in columns)
    elif element.name in _READINGS and (table or element.name == "dropIndex"):
        reading = _READINGS[element.name]
        names = [each.attributes.get("name", "") for each in columns]
        is_computed = any("(" in each for each in names)  # An expression may hold a value.
        said.update(columns="" if is_computed else ", ".join(names), newDataType=_type(said["newDataType"]))
        for name in names if names and element.name == "dropColumn" else [said[reading.name] if reading.name else ""]:
            step = Step(reading.action, table, name, reading.detail.format_map(said), element.line, reading.breaks)
            yield Change(step, 0 if reading.breaks else _meaning(element))


def _type(written: str) -> str:
    return "".join(map(type_at_start, read_script(written).statements[:1]))


def _column(table: str, column: Element) -> Change:
    said = _Attributes(column.attributes)
    limits = {pair for each in find([column], "constraints") for pair in each.attributes.items()}
    is_required = not limits.isdisjoint((("nullable", "false"), ("primaryKey", "true")))
    type_name = _type(said["type"])
    has_default = any(name.startswith("defaultValue") for name in said)
    is_filled = has_default or said["autoIncrement"] == "true" or type_name.endswith("serial")
    step = new_column(table, said["name"], type_name, column.line, is_required=is_required, is_filled=is_filled)
    return Change(step, _meaning(column))
