"""Read the clauses of CREATE TABLE and ALTER TABLE."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from kg_action.frameworks.data.migrations.statements import GROUP, LITERAL, Token, meaning_of
from kg_action.frameworks.data.migrations.steps import NOT_NULL, Action, Change, Step, new_column

# Only these continue a type, so nothing of a default value can be taken for a part of one.
_IN_TYPES = ("varying", "precision", "unsigned", "with", "without", "local", "time", "zone")
_NO_TYPES = ("not", "null", "default", "as", "generated", "constraint", "primary", "unique", "references", "check")
_SIZE = re.compile(r"(?:\d+|max)(?:,\d+)?(?:char|byte)?")
_FILLING = frozenset(("default", "auto_increment", "autoincrement", "identity", "generated", "as"))
_SELF_FILLING_TYPES = ("serial", "smallserial", "bigserial", "identity", "rowversion")
_CONSTRAINTS = {"primary": "primary key", "foreign": "foreign key", "unique": "unique", "check": "check"}
# Tools that dump the same table differ in whether they write these.
_DUMP_STYLE = re.compile(
    r"\b(?:comment '(?:[^']|'')*+'|(?:default |(?<!not ))null\b|character set \w+|collate \w+_ci\b|using btree"
    r"|on (?:delete|update) (?:restrict|no action)|(?:key|index)\b)"
)
_NO_COLUMNS = frozenset(("like", "partition", "exclude", "default", "supplemental", "system", "(", "constraint"))


def split_at_commas(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(run) for is_comma, run in groupby(tokens, lambda each: each == ",") if not is_comma]


def listed_columns(tokens: Sequence[Token]) -> str:
    """Name the columns in the first brackets, or none if an expression is among them."""
    items = split_at_commas(next((each.inside for each in tokens if each == GROUP), ()))
    is_plain = all(first.name and set(rest) <= {"asc", "desc"} for first, *rest in items)
    return ", ".join(item[0].name for item in items) if is_plain else ""


def type_at_start(tokens: Sequence[Token]) -> str:
    if not tokens or tokens[0] in _NO_TYPES:
        return ""
    written = tokens[0].name.lower() if tokens[0][0] != "$" else tokens[0].written
    for before, token in pairwise(tokens):
        if token == GROUP:
            written += f"({size})" if _SIZE.fullmatch(size := "".join(token.inside)) else ""
        elif token == "[" or (before, token) == ("[", "]"):
            written += token
        elif token in _IN_TYPES:
            written += f" {token}"
        else:
            break
    return written.removesuffix(" with")


def declared(table: str, clause: Sequence[Token]) -> Iterator[Change]:
    """Read a column, an index or a constraint."""
    match clause:
        case ["constraint", name, kind, *rest] if kind in _CONSTRAINTS or kind in ("exclude", "default"):
            yield _constraint(table, name.name, kind, rest)
        case ["constraint", kind, *rest] | [kind, *rest] if kind in _CONSTRAINTS:
            names = [each.name for each in rest[:2] if each not in ("key", "index", "clustered", "nonclustered")]
            yield _constraint(table, names[0] if names else "", kind, rest)
        case ["fulltext" | "spatial", "key" | "index", *rest] | ["key" | "index" | "fulltext" | "spatial", *rest] if (
            _lists_columns(rest)
        ):
            step = Step(Action.ADD_INDEX, table, rest[0].name, listed_columns(rest), clause[0].line)
            yield Change(step, _definition_meaning(rest))
        case [name, *rest] if name.name and name not in _NO_COLUMNS and rest[:1] != ["for"]:
            yield _column(table, name, rest)


def _lists_columns(tokens: Sequence[Token]) -> bool:
    """Tell the index `key by_name (name)` from the column `key varchar(50)`."""
    group = next((each for each in tokens[:4] if each == GROUP), None)
    is_column = not {"check", "default", "references"}.isdisjoint(tokens[:4])
    return not is_column and bool(group and group.inside and group.inside[0].name not in ("", "max", "MAX"))


def _constraint(table: str, name: str, kind: Token, rest: Sequence[Token]) -> Change:
    columns = listed_columns(rest) if kind in ("primary", "foreign", "unique") else ""
    detail = _CONSTRAINTS.get(kind, str(kind)) + (f" ({columns})" if columns else "")
    return Change(Step(Action.ADD_CONSTRAINT, table, name, detail, kind.line), _definition_meaning(rest))


def _column(table: str, name: Token, definition: Sequence[Token]) -> Change:
    type_name = type_at_start(definition)
    is_required = " not null " in f" {' '.join(definition)} " or "primary" in definition
    is_filled = type_name in _SELF_FILLING_TYPES or not _FILLING.isdisjoint(definition)
    step = new_column(table, name.name, type_name, name.line, is_required=is_required, is_filled=is_filled)
    return Change(step, _definition_meaning(definition))


def _definition_meaning(tokens: Sequence[Token]) -> int:
    words = (
        each.written.lower() if each == LITERAL else str(each.meaning) if each == GROUP else each for each in tokens
    )
    return hash(tuple(re.sub("['`]", "", _DUMP_STYLE.sub("", " ".join(words))).split()))


def altered(table: str, tokens: Sequence[Token]) -> Iterator[Change]:
    """Read what follows the name in ALTER TABLE."""
    verb: list[Token] = []
    for clause in split_at_commas(tokens):
        if clause[0] == "with":
            del clause[:2]  # SQL Server's WITH CHECK.
        if clause and clause[0] in ("add", "drop", "alter", "modify", "change", "rename"):
            verb = clause[: 1 + (clause[0] == "drop")]
        elif _continues(verb, clause):
            clause = verb + clause
        match clause:  # Oracle and H2 put several columns in brackets.
            case [first, "(" as group] | [first, "column", "(" as group]:
                clauses = [[first, *each] for each in split_at_commas(group.inside)]
            case _:
                clauses = [clause]
        for each in clauses:
            if each[:1] == ["add"]:
                yield from _added(table, each[1:])
            else:
                yield from (Change(step, meaning_of(each)) for step in _other_steps(table, each))


def _continues(verb: list[Token], clause: list[Token]) -> bool:
    """SQL Server does not repeat the verb in `add a int, b int` and `drop column a, b`. Others put options there."""
    if verb == ["add"]:
        options = (
            "enable",
            "disable",
            "set",
            "owner",
            "validate",
            "convert",
            "character",
            "order",
            "default",
            "engine",
        )
        return len(clause) > 1 and bool(clause[1].name) and clause[0] not in (*options, "algorithm", "lock")
    return verb[1:] in (["column"], ["constraint"]) and len(clause) == 1 and clause[0] != "force"


def _added(table: str, clause: list[Token]) -> Iterator[Change]:
    if clause[:1] != ["column"]:
        yield from declared(table, clause)
    elif clause[1:]:
        yield _column(table, clause[1], clause[2:])


def _other_steps(table: str, clause: list[Token]) -> Iterator[Step]:
    line = clause[-1].line if clause else 0
    match clause:
        case ["drop", "primary", "key", *_]:
            yield Step(Action.DROP_CONSTRAINT, table, "", "primary key", line)
        case ["drop", "constraint" | "check" | "unique", name, *_] | ["drop", "foreign", "key", name, *_]:
            yield Step(Action.DROP_CONSTRAINT, table, name.name, "", line)
        case ["drop", "index" | "key", name]:
            yield Step(Action.DROP_INDEX, table, name.name, "", line)
        case ["drop", "column", name, *_] | ["drop", name] | ["drop", name, "cascade" | "restrict"]:
            yield Step(Action.DROP_COLUMN, table, name.name, "", line, breaks=True)
        case ["rename", "to" | "as", new] | ["rename", new]:
            yield Step(Action.RENAME_TABLE, table, "", new.name, line, breaks=True)
        case (
            ["rename", "column", name, "to", new]
            | ["rename", name, "to", new]
            | ["alter", "column", name, "rename", "to", new]
        ):
            yield Step(Action.RENAME_COLUMN, table, name.name, new.name, line, breaks=True)
        case ["change", "column", name, new, *rest] | ["change", name, new, *rest]:
            if name.name.lower() == new.name.lower():
                yield _altered_column(table, name, rest)
            else:
                yield Step(Action.RENAME_COLUMN, table, name.name, new.name, name.line, breaks=True)
        case ["alter" | "modify", "constraint" | "index" | "check" | "partition" | "primary" | "lob" | "default", *_]:
            pass
        case ["alter" | "modify", "column", name, *rest] | ["alter" | "modify", name, *rest]:
            yield _altered_column(table, name, rest)


def _altered_column(table: str, name: Token, rest: list[Token]) -> Step:
    match rest:
        case ["set", "not", "null", *_] | ["not", "null", *_]:
            return Step(Action.ALTER_COLUMN, table, name.name, NOT_NULL, name.line, breaks=True)
        case ["drop", "not", "null", *_] | ["set", "null"] | ["null", *_]:
            detail = "nullable"
        case ["type", *definition] | ["set", "data", "type", *definition]:
            detail = type_at_start(definition)
        case ["set" | "drop" as verb, "default", *_]:
            detail = f"{verb} default"
        case ["set" | "drop" | "add" | "reset" | "restart" | "options" | "visible" | "invisible", *_]:
            detail = ""
        case _:  # The whole column is stated again, so it may have been NOT NULL before.
            detail = _column(table, name, rest).step.detail
    return Step(Action.ALTER_COLUMN, table, name.name, detail, name.line)
