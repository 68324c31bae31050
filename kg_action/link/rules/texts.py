"""Say which classes and members a text names: a string in the code, or a resource."""

import re
from collections.abc import Iterator

from kg_action.extract import mentions
from kg_action.frameworks import libraries
from kg_action.graph.references import References
from kg_action.link import facts
from kg_action.link.facts import CREATABLE, FOR_SAFETY, SEES, UNSEEN, WORD
from kg_action.link.rows import Rows
from kg_action.project.inputs import is_build_file
from kg_action.project.lookup import ANYWHERE
from kg_action.store.files import File
from kg_action.store.reads import Memo
from kg_action.store.store import Store

_DOTTED = re.compile(r"(?<![\w$.])[a-z][\w]*+(?:[.$][^\W\d]\w*+)++")
_CLASS_PART = re.compile(r"(?:[a-z]\w*+\.)++[A-Z]\w*+")
_WHOLE_NAME = re.compile(r'"([^\W\d]\w*+)[.*]*+"')
_AS_PATH = re.compile(r'"/?((?:[a-z]\w*+/)++[A-Z]\w*+(?:\$\w++)*+)(?:\.class)?"')
_FILE_NAME = re.compile(r"([\w.-]++)\"\Z")
# An expression language or a template names a member in one of these ways.
_MEMBER = re.compile(
    r"(?:[\w)\]][.#]|::|\{[{#^]*+\s*+|(?i:method|function)\W{1,6}+)([a-z]\w*+)|(?<![\w-])([a-z][\w-]*+)\("
)
# A class goes by its simple name where that is a whole value, a tag, or the start of an expression.
_SIMPLE_NAME = re.compile(
    r"""(?m)(?:["'>]|[:=] ?)([A-Z]\w*+)(?:["'<]|\r?$)|<([A-Z]\w*+)|(?<![\w.])([A-Z]\w*+)[.#][a-z]"""
)
_JOINT = re.compile(r"[-_]([a-z])")
_PARTS_OF_THE_BUILD = (
    '"src"',
    '"src/"',
    '"."',
    '".java"',
    '".class"',
    '"classes"',
    '"target"',
    '"user.dir"',
    '"basedir"',
)
# A build names the class that starts the application, and runs it only where it says so.
_MAIN_CLASS = re.compile(r"(?i:main-?class(?:name)?|start-class|\bmain)\W{1,8}+(?:set\W{1,4}+)?[\w.$]++")
_RUNS_MAIN = re.compile(
    r"(?s)exec-maven-plugin(?:(?!</plugin>).){0,2000}?<phase>|\A(?=.*JavaExec).*?\n\s*+(?:compile|process|test)\w*+\.dependsOn"
)
_SERVICES = "META-INF/services/"
_OF_THE_BUILD = re.compile(r"src/(?:main|test)(?:/java|/?\")|(?:target|build)/classes")
# Given a name, a method of one of these names only compares it, or reports it.
_COMPARING = (
    *("startsWith", "endsWith", "contains", "equals", "assertEquals", "isEqualTo", "withMessage", "hasMessage"),
    *("withMessageContaining", "hasMessageContaining", "getLogger", "getLog", "getProperty", "getBoolean"),
)
_LOOKING_UP = tuple(
    f"java.lang.Class#get{what}(?)" for what in ("Method", "Methods", "DeclaredMethod", "DeclaredMethods")
)
_IN_A_STRING = "its name in a string"


class TextRules:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_declared = Memo[str, bool](store.reads, lambda key: store.is_mentioned(key))

    def add(self, rows: Rows, file: File, references: References) -> None:
        is_test, effects = self._store.is_test(file.path), dict[int, dict[str, None]]()
        compared = None
        looks_up = any(each in file.references.targets for each in _LOOKING_UP)
        for text, lines in file.string_lines.items():
            parts = [facts.PART_OF_NAME + text.strip('"_')] if looks_up and _WHOLE_NAME.fullmatch(text) else []
            for effect in (*self._effects_of(text, is_test), *parts):
                if effect.startswith(CREATABLE):
                    compared = _lines_that_compare(references) if compared is None else compared
                for line in lines:
                    if not (compared and effect.startswith(CREATABLE) and _is_compared(file, text, line, compared)):
                        effects.setdefault(line, {})[effect] = None
        found = {(node.id, each): line for node, line in file.declarations_on(effects) for each in effects[line]}
        for (source, effect), line in found.items():
            condition = UNSEEN if effect.startswith(CREATABLE) and not self._is_read_by_runner(file, source) else ""
            rows.rows.append((source, effect, condition, FOR_SAFETY, line, _IN_A_STRING))
        # A test that lists folders, and names a part of the build, may read any source or class.
        lines = [line for text in _PARTS_OF_THE_BUILD for line in file.string_lines.get(text, ())] if is_test else []
        for node, line in file.declarations_on(lines):
            rows.add(node.id, facts.SCANNING, FOR_SAFETY, condition=facts.WALKING, line=line)

    def _is_read_by_runner(self, file: File, source: str) -> bool:
        return file.nodes[source].is_type and self._store.is_test(file.path)

    def _effects_of(self, literal: str, is_test: bool) -> Iterator[str]:
        is_declared = self._is_declared.of
        if whole := _WHOLE_NAME.fullmatch(literal):
            if is_declared(mentions.DECLARES_NAME + whole[1]):
                yield WORD + whole[1]
            if whole[1][0].islower() and is_declared(mentions.OF_PACKAGE + whole[1]):
                yield CREATABLE + whole[1]
            if whole[1] == "cucumber":
                yield facts.SCENARIOS
            return
        if "." in literal:
            yield from (CREATABLE + name for name in _dotted_names(literal) if self._may_be_own(name))
            if (name := _FILE_NAME.search(literal)) and "." in name[1] and " " not in literal:
                yield WORD + name[1]
        if "/" in literal:
            if path := _AS_PATH.fullmatch(literal):
                yield CREATABLE + path[1].replace("/", ".").replace("$", ".")
            if is_test and _OF_THE_BUILD.search(literal) and not literal.endswith('.java"'):
                yield facts.SCANNING
        if literal.startswith(('"redirect:', '"forward:')):
            yield facts.REDIRECTING
        if "." in literal or "(" in literal or "#" in literal or "{" in literal:
            yield from (WORD + word for word in _words(literal) if is_declared(mentions.DECLARES_NAME + word))

    def _may_be_own(self, name: str) -> bool:
        """The class need not be there: a branch may just have removed it."""
        first, _, rest = name.partition(".")
        packages = (mentions.OF_PACKAGE + first, f"{mentions.IN_PACKAGE}{first}.{rest.partition('.')[0]}")
        return any(map(self._is_declared.of, packages))


def add_resource(rows: Rows, store: Store, path: str, content: bytes) -> None:
    """The names are not looked up. The rows then outlive most edits, and still name a class that was removed."""
    text = content.replace(b"\0", b"").decode("utf-8", "replace")  # Without its zeros, UTF-16 reads as ASCII.
    read, name, modules = f"read {path}", path.rpartition("/")[2], store.modules
    sees = f"{SEES}{modules.scope_of(path)}"
    if is_build_file(path) and not modules.source_set_of(path):
        _add_build_file(rows, store, path, text)
        return
    service = name.replace("$", ".") if _SERVICES in path else ""
    if service and store.declares(service):
        rows.add(CREATABLE + service, read, FOR_SAFETY, condition=sees)
    elif service or name.startswith(libraries.FOR_RUNNERS):
        rows.add(sees, read, FOR_SAFETY)
    elif name.startswith(libraries.FOR_LOGGERS):
        rows.add(sees, read, FOR_SAFETY, condition=facts.LOGGING)
    elif modules.source_set_of(path) or "/src/main/" in f"/{path}" or "/src/test/" in f"/{path}":
        rows.add(sees, read, FOR_SAFETY, condition=UNSEEN)
    else:
        rows.add(WORD + name, read, FOR_SAFETY)
    names = [each for each in _dotted_names(text) if name != "module-info.java" or _CLASS_PART.match(each)]
    effects = (*(CREATABLE + each for each in names), *(WORD + each for each in _words(text)))
    rows.rows += [(read, effect, "", FOR_SAFETY, 0, name) for effect in dict.fromkeys(effects)]


def _add_build_file(rows: Rows, store: Store, path: str, text: str) -> None:
    """A build may give a class to every run of its tests, as a listener or in a system property."""
    module = store.modules.module_of(path)
    sees = f"{SEES}{store.modules.main_scope_of(module) if module.source_sets and module.folder else ANYWHERE}"
    names = _dotted_names(text if _RUNS_MAIN.search(text) else _MAIN_CLASS.sub("", text))
    rows.rows += [(sees, CREATABLE + each, "", FOR_SAFETY, 0, "the build") for each in names if _CLASS_PART.match(each)]


def _dotted_names(text: str) -> Iterator[str]:
    """Yield the packages and classes that a text may name. What follows a class may be a member class, or a member."""
    for found in dict.fromkeys(_DOTTED.findall(text)):
        name = found.replace("$", ".")
        if not (cls := _CLASS_PART.match(name)):
            yield name
            continue
        yield (name_so_far := cls[0])
        for part in name[cls.end() + 1 :].split("."):
            if part[:1].isupper():
                yield (name_so_far := f"{name_so_far}.{part}")


def _words(text: str) -> list[str]:
    """Other languages write `bay-label` or `bay_label` for `bayLabel`."""
    words = dict.fromkeys(map("".join, (*_MEMBER.findall(text), *_SIMPLE_NAME.findall(text))))
    in_camel_case = (_JOINT.sub(lambda joint: joint[1].upper(), each) for each in words if "-" in each or "_" in each)
    return [*words, *(each for each in in_camel_case if each not in words)]


def _lines_that_compare(references: References) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for binding, places in references.items():
        for _, line in places if binding.name in _COMPARING else ():
            found.setdefault(line, []).append(binding.name)
    return found


def _is_compared(file: File, literal: str, line: int, compared: dict[int, list[str]]) -> bool:
    calls = (call for name in set(compared.get(line, ())) for call in file.description.calls_at(name, line))
    return sum([call.on, *call.arguments].count(literal[1:-1]) for call in calls) >= file.string_lines[literal].count(
        line
    )
