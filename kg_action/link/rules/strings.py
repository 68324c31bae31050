"""Say which classes, members and files the strings of a file name."""

import re
from collections.abc import Iterator

from kg_action.extract import mentions
from kg_action.graph.references import References
from kg_action.link import facts
from kg_action.link.facts import CREATABLE, FOR_SAFETY, UNSEEN, WORD
from kg_action.link.rows import Rows
from kg_action.link.rules.names import dotted_names, words_in
from kg_action.store.files import File
from kg_action.store.reads import Memo
from kg_action.store.store import Store

_AS_PATH = re.compile(r"/?((?:[a-z]\w*+/)++[A-Z]\w*+(?:\$\w++)*+)(?:\.class)?")
_MAY_NAME = re.compile(r"[./(#{:]")
_OF_THE_BUILD = re.compile(r"src/(?:main|test)(?:/java|/?\Z)|(?:target|build)/classes")
_PARTS_OF_THE_BUILD = ('"src"', '"src/"', '".java"', '".class"', '"classes"', '"user.dir"', '"basedir"')
# Given a name, a method of one of these names only compares it, or reports it.
_COMPARING = frozenset(
    (
        *("startsWith", "endsWith", "contains", "equals", "assertEquals", "isEqualTo", "withMessage", "hasMessage"),
        *("withMessageContaining", "hasMessageContaining", "getLogger", "getLog", "getProperty", "getBoolean"),
    )
)
_OF_OTHERS = ("java.", "www.")
_LOOKING_UP = ("getMethod", "getMethods", "getDeclaredMethod", "getDeclaredMethods")


class StringRules:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_mentioned = Memo(store.reads, store.is_mentioned).of

    def add(self, rows: Rows, file: File, references: References) -> None:
        is_test, effects = self._store.is_test(file.path), dict[int, dict[str, None]]()
        compared: dict[int, set[str]] | None = None
        looks_up = any(f"java.lang.Class#{name}(?)" in file.references.targets for name in _LOOKING_UP)
        for literal, lines in file.string_lines.items():
            text = literal[1:-1]
            for effect in self._of_word(text, looks_up) if text.isidentifier() else self._of_text(text, is_test):
                if is_class := effect.startswith(CREATABLE):
                    compared = _calls_that_compare(references) if compared is None else compared
                for line in lines:
                    if not (is_class and compared and _is_compared(file, literal, line, compared)):
                        effects.setdefault(line, {})[effect] = None
        found = {(node, each): line for node, line in file.declarations_on(effects) for each in effects[line]}
        for (node, effect), line in found.items():
            # A runner reads the annotations of tests itself.
            condition = UNSEEN if effect.startswith(CREATABLE) and not (is_test and node.is_type) else ""
            rows.rows.append((node.id, effect, condition, FOR_SAFETY, line, "its name in a string"))
        # A test that lists folders, and names a part of the build, may read any source or class.
        lines = [line for each in _PARTS_OF_THE_BUILD for line in file.string_lines.get(each, ())] if is_test else []
        for node, line in file.declarations_on(lines):
            rows.add(node.id, facts.SCANNING, FOR_SAFETY, condition=facts.WALKING, line=line)

    def _of_word(self, word: str, looks_up_methods: bool) -> Iterator[str]:
        if self._is_mentioned(mentions.DECLARES_NAME + word):
            yield WORD + word
        if word.islower() and self._is_mentioned(mentions.OF_PACKAGE + word):
            yield CREATABLE + word
        if looks_up_methods:
            yield facts.PART_OF_NAME + word.strip("_")
        if word == "cucumber":
            yield facts.SCENARIOS

    def _of_text(self, text: str, is_test: bool) -> Iterator[str]:
        if not _MAY_NAME.search(text):
            return
        if "." in text:
            start = text.rstrip(".*")
            names = (*dotted_names(text), *[start] * (start.isidentifier() and start.islower()))
            # These are not looked up, since a branch may just have removed the class.
            yield from (CREATABLE + name for name in names if not name.startswith(_OF_OTHERS))
            if " " not in text and "." in (file_name := text.rpartition("/")[2].rpartition(":")[2]):
                yield WORD + file_name
        if "/" in text:
            if path := _AS_PATH.fullmatch(text):
                yield CREATABLE + path[1].replace("/", ".").replace("$", ".")
            if is_test and _OF_THE_BUILD.search(text) and not text.endswith(".java"):
                yield facts.SCANNING
        if text.startswith(("redirect:", "forward:")):
            yield facts.REDIRECTING
        yield from (WORD + word for word in words_in(text) if self._is_mentioned(mentions.DECLARES_NAME + word))


def _calls_that_compare(references: References) -> dict[int, set[str]]:
    found: dict[int, set[str]] = {}
    for binding, places in references.items():
        for _, line in places if binding.name in _COMPARING else ():
            found.setdefault(line, set()).add(binding.name)
    return found


def _is_compared(file: File, literal: str, line: int, compared: dict[int, set[str]]) -> bool:
    calls = (call for name in compared.get(line, ()) for call in file.description.calls_at(name, line))
    times = sum([call.on, *call.arguments].count(literal[1:-1]) for call in calls)
    return times > 0 and times >= file.string_lines[literal].count(line)
