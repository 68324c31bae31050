"""Read the statements of a script as changes. A statement that is not understood gives none."""

from collections.abc import Iterator, Sequence

from kg_action.frameworks.data.entities import bare_table
from kg_action.frameworks.data.migrations.sql_tables import altered, declared, listed_columns, split_at_commas
from kg_action.frameworks.data.migrations.statements import GROUP, LITERAL, Script, Token, meaning_of, read_script
from kg_action.frameworks.data.migrations.steps import Action, Change, Step, new_table

_VERBS = ("create", "alter", "drop", "insert", "update", "delete", "truncate", "exec", "execute")
_LEADING = ("begin", "end", "if", "else", "elsif", "for", "foreach", "while", "loop", "exception", "when", "with")
_ROUTINES = {kind: kind for kind in ("view", "function", "procedure", "trigger", "sequence")} | {"proc": "procedure"}
_KINDS = ("table", "index", *_ROUTINES)
_MODIFIERS = (
    *("or", "unique", "clustered", "nonclustered", "fulltext", "spatial", "bitmap", "materialized", "recursive"),
    *("unlogged", "cached", "memory", "global", "local", "temp", "temporary", "force", "editionable", "constraint"),
    *("sql", "definer", "algorithm"),
)
_NOISE = ("only", "concurrently", "ignore", "low_priority")
_DEEPEST = 3


def changes_in(script: Script) -> list[Change]:
    temporary: set[str] = set()
    changes = [change for each in _statements(script, 0) for change in _changes(each, temporary)]
    return [each for each in changes if each.step.table.lower() not in temporary and _has_subject(each.step)]


def _has_subject(step: Step) -> bool:
    return bool(step.table or (step.action is Action.DROP_INDEX and step.name))


def _statements(script: Script, depth: int) -> Iterator[list[Token]]:
    """Yield what runs at once: the statements of a DO block too, without the conditions and loops around them."""
    for tokens in script.statements:
        if tokens[0] == "do" and depth < _DEEPEST:
            for block in (each for each in tokens if each.code):
                yield from _statements(read_script(block.code, block.line), depth + 1)
        elif tokens[0] in _LEADING:
            start = next((place for place, each in enumerate(tokens) if each in _VERBS), len(tokens))
            yield _without_noise(tokens[start:])
        else:
            yield _without_noise(tokens)


def _without_noise(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        if token == "exists" and (kept[-1:] == ["if"] or kept[-2:] == ["if", "not"]):
            del kept[-1 if kept[-1] == "if" else -2 :]
        elif token not in _NOISE or len(kept) > 3:
            kept.append(token)
    return kept


def _changes(tokens: list[Token], temporary: set[str]) -> Iterator[Change]:
    if tokens[:1] not in (["create"], ["alter"], ["drop"]):
        yield from (Change(step, meaning_of(tokens)) for step in _renames(tokens) or _row_steps(tokens))
        return
    place = next((place for place, each in enumerate(tokens) if each in _KINDS), 0)
    modifiers, line = tokens[1:place], tokens[0].line
    if not place or (modifiers and modifiers[0] not in _MODIFIERS):
        return
    match [tokens[0], *tokens[place:]]:
        case ["create", "table", name, *_] if {"temp", "temporary"} & {*modifiers} and "global" not in modifiers:
            temporary.add(name.name.lower())
        case ["create", "table", name, *rest]:
            clauses = split_at_commas(rest[0].inside) if rest else []
            yield new_table(name.name, line, [part for each in clauses for part in declared(name.name, each)])
        case ["alter", "table", name, *rest]:
            yield from altered(name.name, rest)
        case ["create", "index", *rest] if "on" in rest[:-1]:
            on = list[str](rest).index("on")
            step = Step(Action.ADD_INDEX, rest[on + 1].name, rest[0].name if on else "", listed_columns(rest), line)
            yield Change(step, hash(("unique" in modifiers, meaning_of(rest))))
        case ["drop", kind, *rest]:
            yield from (Change(_dropped(kind, each)) for each in split_at_commas(rest))
        case [verb, kind, name, *rest] if kind in _ROUTINES and (verb == "create" or "as" in rest):
            yield Change(Step(Action.DEFINE_ROUTINE, name.name, "", _ROUTINES[kind], line), _routine_meaning(rest))


def _routine_meaning(tokens: list[Token]) -> int:
    """A body in dollar quotes is code, so its layout and comments do not count."""
    pieces = (read_script(each.code).statements if each.code else [[each]] for each in tokens)
    return hash(tuple(meaning_of(statement) for piece in pieces for statement in piece))


def _dropped(kind: Token, tokens: list[Token]) -> Step:
    name = tokens[0]
    if kind == "table":
        return Step(Action.DROP_TABLE, name.name, line=name.line, breaks=True)
    if kind == "index":
        table = tokens[2].name if tokens[1:2] == ["on"] and tokens[2:] else ""
        return Step(Action.DROP_INDEX, table, name.name, line=name.line)
    return Step(Action.DROP_ROUTINE, name.name, "", _ROUTINES[kind], name.line)


def _renames(tokens: list[Token]) -> list[Step]:
    match tokens:
        case ["rename", "table", *rest] | ["rename", *rest]:
            pairs = [each for each in split_at_commas(rest) if len(each) == 3 and each[1] == "to"]
            return [Step(Action.RENAME_TABLE, old.name, "", new.name, old.line, True) for old, _, new in pairs]
        case ["exec" | "execute", procedure, *rest] if procedure.name.lower() == "sp_rename":
            # Without a third argument, the object may be a table, a column, an index or a constraint.
            match [each.written.lstrip("Nn").strip("'") for each in rest if each == LITERAL]:
                case [old, new, kind] if kind.lower() == "column":
                    table = bare_table(old.rpartition(".")[0])
                    return [Step(Action.RENAME_COLUMN, table, bare_table(old), new, procedure.line, True)]
    return []


def _row_steps(tokens: list[Token]) -> list[Step]:
    match tokens:
        case ["insert" | "replace", "into", table, *_] | ["insert", table, "(" | "values" | "select" | "set", *_]:
            return [Step(Action.INSERT_ROWS, table.name, line=table.line)]
        case ["copy", table, *rest] if "from" in rest:
            return [Step(Action.INSERT_ROWS, table.name, line=table.line)]
        case ["merge", "into", table, *rest]:
            actions = {"insert": Action.INSERT_ROWS, "key": Action.INSERT_ROWS, "update": Action.UPDATE_ROWS}
            return [Step(actions[each], table.name, line=table.line) for each in rest if each in actions]
        case ["update", table, *rest] if "set" in rest[:-1] and rest[0] != GROUP:
            end = list[str](rest).index("set")
            if "join" in rest[:end] or "," in rest[:end]:  # In MySQL, the assignment says which table is written.
                written = bare_table(rest[end + 1].written.rpartition(".")[0])
                return [Step(Action.UPDATE_ROWS, _unaliased(written, tokens), line=table.line)]
            return [Step(Action.UPDATE_ROWS, _unaliased(table.name, tokens), line=table.line)]
        case ["delete", "from", table, *_] | ["delete", table, "from" | "where", *_]:
            return [Step(Action.DELETE_ROWS, _unaliased(table.name, tokens), line=table.line)]
        case ["truncate", "table", *rest] | ["truncate", *rest]:
            return [Step(Action.DELETE_ROWS, each[0].name, line=each[0].line) for each in split_at_commas(rest)]
    return []


def _unaliased(name: str, tokens: Sequence[Token]) -> str:
    words = [each for each in tokens if each != "as"]
    for keyword, table, alias in zip(words, words[1:], words[2:], strict=False):
        if keyword in ("update", "from", "join", "using", ",") and name and alias.name.lower() == name.lower():
            return table.name
    return name
