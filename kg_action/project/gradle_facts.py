"""Find what one script says, before knowing which project applies it.

The names of the enclosing blocks and of a statement form one chain, so that `sourceSets { main { java.srcDir "a" } }`
and `sourceSets.named("main").get().java.srcDir("a")` read alike.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from kg_action.project.filters import as_glob
from kg_action.project.gradle_syntax import Statement, literal, paths_in, words_in
from kg_action.project.inputs import LANGUAGES
from kg_action.project.layout import Filter

# A scope is one of these, or a project's path. EVERY also stands for a choice of projects that is computed.
OWN, BELOW, EVERY = "", "<below>", "<every>"

_LONGEST_HEAD = 12
_DELEGATES = {"creating", "registering", "getting", "existing"}
_FILLERS = {"create", "register", "named", "getByName", "maybeCreate", "get", "Test", "JvmTestSuite", "sources"}
_ALL = {"all", "each", "forEach", "configureEach", "withType", "matching"}
_MANY_PROJECTS = {"allprojects", "subprojects", "childProjects"}
_ORDERING = {"dependsOn", "mustRunAfter", "shouldRunAfter", "finalizedBy", "evaluationDependsOn"}
_ADDS_FOLDERS = {"srcDir", "srcDirs", "setSrcDirs", "directories"}
_TEST_CONFIGURATION = re.compile(r"^(?:test|jmh)|Test(?:[A-Z]|$)")
_GENERATED = re.compile(r"buildDir|^tasks$|[gG]enerate")
_WRAPPERS = {"dependencies", "add", "testFixtures", "platform", "enforcedPlatform", "project"}
_MAIN_VARIANTS = {'"default', '"runtimeElements', '"apiElements', '"shadow', '"archives'}
_DECLARES_TASK = {"task", "register", "create", "registering", "creating"}
_CONDITIONS = {"if", "else", "switch", "when"}
_BY_NAME = {"include", "exclude"}
_FILTERING = {
    *_BY_NAME,
    *(f"{verb}{what}" for verb in _BY_NAME for what in ("Tags", "Categories", "Groups", "TestsMatching")),
}
_AROUND_FILTERS = {
    "filter",
    "useJUnitPlatform",
    "useJUnit",
    "useTestNG",
    "options",
    "configure",
    "type",
    "class",
    "java",
}

_OfLayout = Literal["depends", "sources", "resources", "task", "test_task", "filter", "android", "flavor", "unknown"]
_OfScripts = Literal["script", "plugin", "stores", "mentions"]


class Fact(NamedTuple):
    """`stores` and `mentions` name a variable that holds projects, and one that a dependency uses."""

    kind: _OfLayout | _OfScripts
    value: str = ""
    source_set: str = ""
    usage: tuple[bool, bool, bool] = (False, False, False)  # These are the flags of a `Dependency`.
    filter: Filter = Filter("")


_UNKNOWN = Fact("unknown")


def find_facts(
    statements: list[Statement], scope: str = OWN, outer: tuple[str, ...] = ()
) -> Iterator[tuple[str, Fact]]:
    for tokens, body in statements:
        if not (tokens or body) or tokens == ["constraints"]:  # A constraint puts nothing on a class path.
            continue
        inner = scope
        if "dependencies" not in outer:
            yield from ((scope, Fact("stores", name)) for name in _stored(tokens, outer))
            inner, tokens = _scope(tokens, bool(body), scope)
        chain = (*outer, *_head(tokens))
        for facts in (_dependencies(tokens, body, outer, chain), _folders(tokens, outer), _others(tokens, chain)):
            yield from ((inner, fact) for fact in facts)
        yield from ((inner, fact) for fact in _of_test_tasks(tokens, body, chain))
        yield from find_facts(body, inner, chain)


def _head(tokens: list[str]) -> list[str]:
    words = [word.lstrip('"') for word in words_in(tokens)[:_LONGEST_HEAD]]
    if words[:1] == ["val"] and words[2:3] == ["by"]:
        words = [words[1] if word in _DELEGATES else word for word in words[3:]]
    return [word for word in words if word not in _FILLERS]


def _scope(tokens: list[str], has_body: bool, scope: str) -> tuple[str, list[str]]:
    """Return the projects that a statement configures, and the rest of it."""
    match tokens:
        case ["project", "(", path, ")", *rest] if literal(path):
            return EVERY if _MANY_PROJECTS.intersection(rest) else path[1:], rest
        case ["subprojects"] if scope == OWN:
            return BELOW, []
        case (
            ["project" | "configure", "(", *_]
            | ["rootProject"]
            | [*_, "="]
            | ["def" | "fun" | "void", _, "(" | ".", *_]
        ):
            return EVERY, [] if has_body else tokens  # Any project may call a function.
        case [receiver, ".", *rest] if receiver != "project" and "dependencies" in rest:
            return EVERY, tokens
    return (EVERY, []) if has_body and _MANY_PROJECTS.intersection(tokens) else (scope, tokens)


def _stored(tokens: list[str], outer: tuple[str, ...]) -> list[str]:
    if "=" not in tokens or not (_MANY_PROJECTS.intersection(tokens) or _references(tokens)):
        return []
    return [word.lstrip('"') for word in words_in(tokens[: tokens.index("=")])[-1:]]


def _references(tokens: list[str]) -> list[int]:
    starts = {("project", "("), ("findProject", "("), ("projects", ".")}
    return [index for index, pair in enumerate(pairwise(tokens)) if pair in starts]


def _dependencies(
    tokens: list[str], body: list[Statement], outer: tuple[str, ...], chain: tuple[str, ...]
) -> Iterator[Fact]:
    is_declared = "dependencies" in chain and "buildscript" not in chain
    words = words_in(tokens)
    if is_declared:
        yield from (Fact("mentions", word.lstrip('"')) for word in words if word.lstrip('"').isidentifier())
        if _may_hide_project(tokens, words):
            yield _UNKNOWN
    if not (starts := _references(tokens)) or _ORDERING.intersection(words):
        return
    configuration = next((word.lstrip('"') for word in words if word not in ("dependencies", "add")), "")
    is_test_only = is_declared and ("suites" in chain or bool(_TEST_CONFIGURATION.search(configuration)))
    asks_for_variant = any(each.tokens[:1] in (["capabilities"], ["targetConfiguration"]) for each in body)
    for start, end in pairwise([*starts, len(tokens)]):
        path, rest = _project_path(tokens[start:end])
        if path is not None:
            uses_tests = asks_for_variant or _may_be_tests(rest)
            uses_fixtures = "testFixtures" in tokens[max(start - 2, 0) : start] + rest
            yield Fact("depends", path, usage=(is_test_only, uses_tests, uses_fixtures))
        elif is_declared or "sourceSets" in rest:
            yield _UNKNOWN


def _may_hide_project(tokens: list[str], words: list[str]) -> bool:
    """Say whether a dependency may be on a project that it does not name: `api it`, or another's output folder."""
    match [word for word in words if word not in _WRAPPERS]:
        case [_, "rootProject" | "parent", "sourceSets", *_]:
            return True
        case ["if" | "while" | "switch" | "when" | "def", *_] if len(words) == 2:
            return False
        case [_, name] if name.isidentifier() and name not in ("true", "false") and "=" not in tokens:
            return [token for token in tokens if token != ")"][-1] == name
    is_output = any("/build/" in word and (".." in word or "root" in word) for word in words)
    return is_output or not _MANY_PROJECTS.isdisjoint(words)


def _may_be_tests(after_path: list[str]) -> bool:
    match after_path:
        case ["configuration", variant, *_]:
            return variant not in _MAIN_VARIANTS
        case ["sourceSets", name, *_]:
            return name.lstrip('"') not in ("main", "testFixtures")
    return any("test" in word.lower() for word in after_path)


def _project_path(tokens: list[str]) -> tuple[str | None, list[str]]:
    """Return the path that a reference starts with, and the words after it. An accessor's path starts with a dot."""
    match tokens:
        case ["projects", *rest]:
            names = [
                name for _, name in takewhile(lambda pair: pair[0] == ".", zip(rest[::2], rest[1::2], strict=False))
            ]
            return "." + ".".join(names), []
        case [_, "(", "path", ":" | "=", path, "," | ")", *rest] | [_, "(", path, "," | ")", *rest]:
            return literal(path), words_in(rest)
        case [_, "(", ")", *_]:
            return "", []
    return None, words_in(tokens)


def _folders(tokens: list[str], outer: tuple[str, ...]) -> Iterator[Fact]:
    at = next((index for index, token in enumerate(tokens) if token in _ADDS_FOLDERS), None)
    if at is None or "+" in tokens[:at] or tokens[at + 1 : at + 2] in ([], [","], [")"]):
        return
    chain, paths = (*outer, *_head(tokens[:at])), paths_in(tokens[at + 1 :])
    name = _named_after(chain, "sourceSets", "suites")
    if name and paths is not None:
        yield from (Fact("sources" if chain[-1] in LANGUAGES else "resources", path, name) for path in paths)
    elif chain and chain[-1] in LANGUAGES and not any(map(_GENERATED.search, tokens)):
        yield _UNKNOWN


def _named_after(chain: tuple[str, ...], *containers: str) -> str:
    name = next((name for word, name in reversed(list(pairwise(chain))) if word in containers), "")
    return "" if name in _ALL or "$" in name else name


def _others(tokens: list[str], chain: tuple[str, ...]) -> Iterator[Fact]:
    words = words_in(tokens)
    match words:
        case ["apply", "from", *_]:
            paths = paths_in(tokens[tokens.index("from") + 1 :])
            yield from (Fact("script", path) for path in paths or [""])  # No script has the empty path.
        case ["id", name, *rest] | ["apply", "plugin", name, *rest] if "false" not in rest:
            yield Fact("plugin", name.lstrip('"'))
        case [name] if chain[:1] == ("plugins",):
            yield Fact("plugin", name.lstrip('"'))
        case ["android"] if len(chain) == 1:
            yield Fact("android")
    if chain[-2:-1] == ("productFlavors",) and chain[-1] not in _ALL:
        yield Fact("flavor", chain[-1])
    if "JvmTestSuite" in words and (suite := _named_after(chain, "suites")):
        yield Fact("task", suite, suite)
    if "testClassesDirs" in words or "setTestClassesDirs" in words:
        task = _named_after(chain, "task", "tasks") or (chain[0] if chain[1:2] == ("testClassesDirs",) else "")
        for source_set, word in pairwise(_head(tokens)):
            # A task under a condition may not exist, and naming it would then fail the build.
            if task and word == "output" and not (source_set == "test" and "if" in chain):
                yield Fact("task", task, source_set)


def _of_test_tasks(tokens: list[str], body: list[Statement], chain: tuple[str, ...]) -> Iterator[Fact]:
    """A task under a condition may not exist, and a filter under one may or may not hold."""
    words = words_in(tokens)
    is_conditional = not _CONDITIONS.isdisjoint(chain)
    name = _named_after(chain, "task", "tasks") if "Test" in words and _DECLARES_TASK.intersection(words) else ""
    if name.isidentifier() and not is_conditional:
        yield Fact("test_task", name)
    if not (kind := next((word for word in words if word in _FILTERING), "")) or kind not in chain:
        return
    before = chain[: chain.index(kind)]
    around = [word for word in takewhile(lambda word: word not in _CONDITIONS, before) if word not in _AROUND_FILTERS]
    if not around or "sourceSets" in around or "dependencies" in around:
        return
    runner = around[-1]
    globs = [as_glob(literal(word)) for word in words[words.index(kind) + 1 :] if word not in ("listOf", "setOf")]
    if kind in ("exclude", "excludeTestsMatching"):
        found = Filter(runner, (), () if is_conditional or kind != "exclude" else tuple(filter(None, globs)))
    elif kind.startswith("exclude"):
        found = Filter(runner, excludes_tags=True)
    elif kind == "include" and globs and None not in globs and not (body or is_conditional):
        found = Filter(runner, tuple(filter(None, globs)))
    else:
        found = Filter(runner, is_open=True)
    yield Fact("filter", filter=found)
