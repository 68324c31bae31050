"""Find the calls that are given SQL or JPQL in a string, and the members whose literals spell it.

Text that could be prose, such as `select name from users`, counts only if a database call gets it or the table is known
otherwise.
"""

import re
from collections.abc import Iterator
from functools import cache

from kg_action.cancellation import stop_if_cancelled
from kg_action.frameworks.data.sql import PLAUSIBLE, SURE
from kg_action.frameworks.data.touches import EITHER, JPQL, SPELLS, SQL, Touch, Touches
from kg_action.frameworks.findings import TableAccess
from kg_action.frameworks.values.assembly import BUILDERS, Assembly, Text, spelt
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall
from kg_action.graph.model import FIELD, Node
from kg_action.java.syntax.literals import string_value
from kg_action.store.files import grouped
from kg_action.store.hierarchy import simple_name

KEYWORDS = r"(?i)(?:\b|(?<=\\[nt]))(?:from|join|into|update|truncate|table)(?:\s|\\[nt]|\")"
_HAS_KEYWORD = re.compile(rf"{KEYWORDS}|\b(?:from|join|into|update)\Z").search
_TEXTS = ("java.lang.String", "java.lang.String[]", "?", *(f"java.lang.{each}" for each in BUILDERS))
_RUNNING = re.compile(r"query|execute|prepare|(?:batchU|u)pdate|addBatch|sql|create\w*Query")
_DATABASES = re.compile(r"Jdbc|Connection|Statement|EntityManager|Session|Database|Sql|Jdbi|Handle$|DSL|QueryRunner")
_HANDLING_TEXT = re.compile(r"(?:String|StringUtils|Strings|Objects|MessageFormat|Pattern|StringB\w+|StringJoiner)\Z")
_TELLING = re.compile(r"(?:Logger|Log|Exception|Error|PrintStream|PrintWriter|Assert|Assertions|Preconditions)\Z")
_TELLING_NAMES = re.compile(r"(?:trace|debug|info|warn|error|log|fail|isEqualTo|contains)\Z|hasMessage|assert")
_INSPECTING = re.compile(r"(?:validate|check|parse|escape|sanitize)(?![a-z])")


class SqlStrings:
    def __init__(self, touches: Touches, assembly: Assembly) -> None:
        self._store = touches.code.store
        self._touches = touches
        self._assembly = assembly
        self._literals = cache(self._find_literals)
        self._used: set[tuple[str, int]] = set()  # The literals on these lines of these files are accounted for.
        self.doubtful: list[TableAccess] = []  # These count only if something else shows that the table exists.

    def find(self, paths: list[str]) -> Iterator[TableAccess]:
        """`paths` hold the keywords. Their constants and methods may hand SQL to other files."""
        waiting, seen = list(paths), set(paths)
        for path in waiting:
            stop_if_cancelled()
            yield from self._in_calls(path)
            further = {user for each in self._giving_sql(path) for user in self._store.files_referring_to(each)} - seen
            seen |= further
            waiting += sorted(further)
        for path in paths:
            yield from self._left_over(path)

    def _giving_sql(self, path: str) -> Iterator[str]:
        for node in self._store.file(path).nodes.values():
            if node.is_member and any(self._names_tables(spelt(each)) for each in self._assembly.held_by(node.id)):
                yield from (node.id, *self._touches.code.hierarchy.all_above(node.id))

    def _names_tables(self, text: str) -> bool:
        return bool(_HAS_KEYWORD(text) and self._touches.read(text).names)

    def _in_calls(self, path: str) -> Iterator[TableAccess]:
        description = self._store.description_of(path)
        for number, (source, _, name, receiver, types) in enumerate(description.bodies.calls):
            cls = simple_name(receiver)
            if _HANDLING_TEXT.match(cls) or _INSPECTING.match(name) or not any(each in _TEXTS for each in types):
                continue
            call = description.call(number)
            given = (value for value, kind in zip(call.arguments, types, strict=True) if kind in _TEXTS)
            for text in (each for value in given for each in self._assembly.texts(path, source, value)):
                if not self._names_tables(spelt(text)):
                    continue
                if _TELLING.search(cls) or _TELLING_NAMES.match(name):
                    self._used.update((node.file, line) for node, line in self._places_of(text, ""))
                else:
                    yield from self._of_call(path, call, text)

    def _of_call(self, path: str, call: DescribedCall, text: Text) -> Iterator[TableAccess]:
        statement, cls = self._touches.read(spelt(text)), simple_name(call.receiver)
        is_run = bool(_RUNNING.match(call.name) and _DATABASES.search(cls))
        if statement.certainty < PLAUSIBLE and not (is_run and _starts_as_sql(text)):
            return
        language = JPQL if call.name == "createQuery" and cls == "EntityManager" else EITHER
        language = SQL if "Native" in call.name or "Jdbc" in cls else language
        for touch in self._touches.of_statement(statement, language, path):
            found = [touch.by(call.source, call.line), *self._spelling(touch, text, call.source)]
            if is_run or statement.certainty == SURE:
                self._used.update((node.file, line) for node, line in self._places_of(text, ""))
                yield from found
            else:
                self.doubtful += found

    def _spelling(self, touch: Touch, text: Text, running: str) -> Iterator[TableAccess]:
        word = ids.type_name(touch.entity) if touch.entity else touch.table
        return (touch.by(node.id, line, SPELLS) for node, line in self._places_of(text, word) if node.id != running)

    def _places_of(self, text: Text, word: str) -> Iterator[tuple[Node, int]]:
        """Yield the places of the literals in a text that hold the word."""
        holds = re.compile(rf"(?i)(?:\A|[\s,\"`]){re.escape(word)}(?![\w.])").search if word else _HAS_KEYWORD
        for piece in dict.fromkeys(each for each in text if each.member and holds(each.text)):
            holder = self._store.node(piece.member)
            literals = self._literals(holder.file)
            places = literals.get(piece.text) or [
                each for value, found in literals.items() if "%" in value and piece.text in value for each in found
            ]
            own = [each for each in places if holder.first_line <= each[1] <= holder.last_line]
            yield from own or (places if holder.kind == FIELD else ())

    def _left_over(self, path: str) -> Iterator[TableAccess]:
        """No call was seen to get these literals, so their own members stand for whoever runs them."""
        for value, places in self._literals(path).items():
            if self._names_tables(value) and (statement := self._touches.read(value)).certainty == SURE:
                for node, line in places:
                    if (path, line) not in self._used and not self._is_in_annotation(node, line):
                        yield from (
                            each.by(node.id, line) for each in self._touches.of_statement(statement, EITHER, path)
                        )

    def _is_in_annotation(self, node: Node, line: int) -> bool:
        return node.is_type or node.is_abstract or line < node.line

    def _find_literals(self, path: str) -> dict[str, list[tuple[Node, int]]]:
        """Give each literal's value the innermost declarations around it, with its lines."""
        file = self._store.whole_file(path)
        lines = (line for found in file.string_lines.values() for line in found)
        around = grouped((line, node) for node, line in file.declarations_on(lines) if not node.id.endswith("="))
        return grouped(
            (string_value(written), (min(around[line], key=lambda node: node.last_line - node.first_line), line))
            for written, found in file.string_lines.items()
            for line in found
            if line in around
        )


def _starts_as_sql(text: Text) -> bool:
    return bool(re.match(r"(?i)[\W]*(?:select|with|insert|update|delete|merge|replace|truncate)\s", spelt(text)))
