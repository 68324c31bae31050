"""The settings in `.kg-action.toml`, shared by the hook, the Action and the command line."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg_action.errors import UserError
from kg_action.files import from_root

if TYPE_CHECKING:
    from kg_action.rule_settings import Rule

SETTINGS_FILE = ".kg-action.toml"
ENTRY_KINDS = ("http", "rpc", "event", "message", "schedule", "lifecycle", "callback")
HTTP, RPC, EVENT, MESSAGE, SCHEDULE, LIFECYCLE, CALLBACK = ENTRY_KINDS


class TestGlobs(NamedTuple):
    always: tuple[str, ...] = ()  # These match test classes, by name or by file.
    ignore: tuple[str, ...] = ()  # These match files on which no test depends.

    def ignores(self, path: str) -> bool:
        return bool(self.ignore) and compile_globs(self.ignore).match(path) is not None


class Settings(NamedTuple):
    graph: str = "graph.json"
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str | None = None
    split: bool = False
    entry_points: tuple[tuple[str, str], ...] = ()  # Each is the name of an annotation, and its kind.
    tests: TestGlobs = TestGlobs()
    rules: "tuple[Rule, ...]" = ()

    def select_sources(self, paths: Iterable[str]) -> list[str]:
        chosen = [path for path in paths if path.endswith(".java")]
        if self.include:
            chosen = list(filter(compile_globs(self.include).match, chosen))
        return self.not_excluded(chosen)

    def not_excluded(self, paths: list[str]) -> list[str]:
        if not self.exclude:
            return paths
        excluded = compile_globs(self.exclude).match
        return [path for path in paths if not excluded(path)]

    def idle_globs(self, paths: Iterable[str]) -> list[tuple[str, str]]:
        """The key and glob of each `include` or `exclude` that matches none of these Java files."""
        sources = [path for path in paths if path.endswith(".java")]
        globs = [(key, glob) for key in ("include", "exclude") for glob in getattr(self, key)]
        return [(key, glob) for key, glob in globs if not any(map(compile_globs([glob]).match, sources))]


def parse_settings(content: bytes | None, root: Path) -> Settings:
    if content is None:
        return Settings()
    values = _read_toml(content)
    for key in values:
        if key not in Settings._fields:
            raise _unknown_setting(key)
    return Settings(
        graph=checked_graph_path(values.get("graph", Settings().graph), f"`graph` in {SETTINGS_FILE}", root),
        include=_globs(values.get("include", []), "include"),
        exclude=_globs(values.get("exclude", []), "exclude"),
        encoding=_encoding(values.get("encoding")),
        split=_split(values.get("split", False)),
        entry_points=_entry_points(values.get("entry_points", {})),
        tests=_tests(values.get("tests", {})),
        rules=_rules(values["rules"]) if "rules" in values else (),
    )


def _read_toml(content: bytes) -> dict[str, object]:
    import tomllib  # Most repositories have no settings file, and the hook counts milliseconds.

    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if utf16 else "utf-8-sig", "replace")
    try:
        values = tomllib.loads(re.sub(r"\r+\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{SETTINGS_FILE} is not valid TOML: {error}", 'write settings like this: exclude = ["**/generated/**"]'
        ) from error
    # A legacy code page does no harm in a comment, but in a value we could only guess at it.
    if "\N{REPLACEMENT CHARACTER}" in str(values):
        raise UserError(f"{SETTINGS_FILE} is not UTF-8 text", "save it as UTF-8")
    return values


def checked_graph_path(value: object, origin: str, root: Path) -> str:
    """The path from `root` with `/` separators, once it is known to stay inside the project."""
    text = from_root(value, root).replace("\\", "/") if isinstance(value, str) else ""
    parts = [part for part in text.split("/") if part not in ("", ".")]
    escapes = re.match(r"/|[A-Za-z]:", text) or any(part.lower() in ("..", ".git") for part in parts)
    if not parts or escapes or text.endswith("/") or not text.isprintable():
        raise UserError(f"{origin} is not a file inside the project: {value!r}", 'use a path such as "docs/graph.json"')
    if parts[-1].endswith(".java") or parts[-1] == SETTINGS_FILE:
        raise UserError(f"{origin} is one of the graph's own inputs: {value!r}", 'use a path such as "docs/graph.json"')
    return "/".join(parts)


def compile_globs(globs: Iterable[str]) -> re.Pattern[str]:
    """One pattern for globs that read as in .gitignore: a folder covers its contents, a bare name any depth."""
    return re.compile("|".join(f"(?:{_translate(glob)})" for glob in globs), re.DOTALL)


def _translate(glob: str) -> str:
    glob = glob.replace("\\", "/").rstrip("/")
    names = [name for name in glob.split("/") if name not in ("", ".")]
    runs = [""] if "/" in glob else ["", ""]  # Names in a row. Any number of folders may stand between two runs.
    for name in names:
        if name.startswith("**"):  # Also reads the common "src/**.java" as it is meant.
            runs.append("")
        if name != "**":
            runs[-1] += _translate_name(name)
    # Each run takes its first match and keeps it, as `fnmatch` does, so that no glob backtracks for ever.
    return runs[0] + "".join(f"(?>(?:[^/]+/)*?{run})" for run in runs[1:])


def _translate_name(name: str) -> str:
    first, *rest = (re.escape(piece).replace(r"\?", "[^/]") for piece in name.split("*"))
    middle = "".join(f"(?>[^/]*?{piece})" for piece in rest[:-1])
    last = f"[^/]*{rest[-1]}" if rest else ""
    return f"(?!\\Z){first}{middle}{last}(?:/|\\Z)"


def _unknown_setting(key: str) -> UserError:
    import difflib

    from kg_action.rule_settings import RULE_KEYS

    if key in TestGlobs._fields:
        return UserError(f"`{key}` in {SETTINGS_FILE} stands outside its table", "put the line [tests] above it")
    if key in RULE_KEYS:
        return UserError(f"`{key}` in {SETTINGS_FILE} stands outside a rule", "put the line [[rules]] above it")
    near = difflib.get_close_matches(key.lower(), Settings._fields, n=1)
    hint = (
        f"did you mean `{near[0]}`?"
        if near
        else f"the settings are {', '.join(Settings._fields)}; the last three are [tables]"
    )
    return UserError(f"unknown setting `{key}` in {SETTINGS_FILE}", hint)


def _globs(value: object, key: str) -> tuple[str, ...]:
    globs = [value] if isinstance(value, str) else value
    if not isinstance(globs, list) or not all(isinstance(glob, str) and glob.strip() for glob in globs):
        raise UserError(f"`{key}` in {SETTINGS_FILE} is not a list of globs", f'write {key} = ["src/test/**"]')
    for glob in globs:
        if re.search(r"^!|[{\[]|(?:^|[/\\])\.\.(?:$|[/\\])", glob.strip()):
            raise UserError(
                f"`{key}` in {SETTINGS_FILE} has a glob that is not supported: {glob!r}",
                "use only *, ** and ?, relative to the project, and list alternatives one by one",
            )
    return tuple(glob.strip() for glob in globs)


def _encoding(value: object) -> str | None:
    if value is None:
        return None
    try:
        # Some codecs, such as idna, are not for files and fail on bytes that a source may hold.
        b"class \xe9".decode(str(value), "replace")
        return codecs.lookup(str(value)).name
    except (LookupError, ValueError) as error:
        raise UserError(
            f"unknown `encoding` in {SETTINGS_FILE}: {value!r}", 'use a name such as "utf-8", "latin-1" or "gbk"'
        ) from error


def _split(value: object) -> bool:
    if not isinstance(value, bool):
        raise UserError(
            f"`split` in {SETTINGS_FILE} is {value!r}", "write split = true or split = false, without quotes"
        )
    return value


def _tests(value: object) -> TestGlobs:
    hint = 'under [tests], write always = ["*SmokeTest"] or ignore = ["docs/**"]'
    if not isinstance(value, dict):
        raise UserError(f"`tests` in {SETTINGS_FILE} is not a table", hint)
    for key in value:
        if key in Settings._fields:
            raise UserError(f"`{key}` in {SETTINGS_FILE} stands under [tests]", "move it above that line")
        if key not in TestGlobs._fields:
            raise UserError(f"unknown setting `{key}` under [tests] in {SETTINGS_FILE}", hint)
    return TestGlobs(*(_globs(value.get(key, []), key) for key in TestGlobs._fields))


def _rules(value: object) -> "tuple[Rule, ...]":
    from kg_action.rule_settings import parse_rules  # Without rules, the hook pays nothing for them.

    return parse_rules(value, SETTINGS_FILE, Settings._fields)


def _entry_points(value: object) -> tuple[tuple[str, str], ...]:
    hint = f'under [entry_points], write schedule = ["com.example.Nightly"]; the kinds are {", ".join(ENTRY_KINDS)}'
    if not isinstance(value, dict):
        raise UserError(f"`entry_points` in {SETTINGS_FILE} is not a table", hint)
    declared = []
    for kind, listed in value.items():
        if kind in Settings._fields:
            raise UserError(f"`{kind}` in {SETTINGS_FILE} stands under [entry_points]", "move it above that line")
        if kind not in ENTRY_KINDS:
            raise UserError(f"unknown kind of entry point `{kind}` in {SETTINGS_FILE}", hint)
        for name in listed if isinstance(listed, list) else [listed]:
            if not isinstance(name, str) or not re.fullmatch(r"@?[\w$]+(?:\.[\w$]+)*", name):
                raise UserError(f"`{kind}` in {SETTINGS_FILE} holds {name!r}, which is no annotation's name", hint)
            declared.append((name.removeprefix("@"), kind))
    return tuple(declared)
