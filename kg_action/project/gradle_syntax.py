"""Split a Groovy or Kotlin script into statements and blocks. A string's token is its text after one double quote."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_DEEPEST = 50
_TOKEN = re.compile(r"""[^\S\n]+|\\\n|(?://|\#!)[^\n]*|(/\*|\$/|\"\"\"|'''|`[^`\n]*`|[\w$]+|\+=|->|==|[\s\S])""")
_SLASHY = re.compile(r"(?:[^/\\\n]|\\.)*+/")
_BEFORE_SLASHY = {"~", "(", ",", "=", ":", "["}
_NEXT_IN = {  # For what will close a string, a comment or a `${`, this finds the next mark that matters inside.
    '"': re.compile(r'\\[\s\S]|\$\{|["\n]'),
    '"""': re.compile(r'\\[^"]|\$\{|"""(?!")'),
    "'": re.compile(r"\\[\s\S]|['\n]"),
    "'''": re.compile(r"\\[\s\S]|'''"),
    "*/": re.compile(r"\*/"),
    "/$": re.compile(r"/\$"),
    "}": re.compile(r"\"\"\"|'''|[{}\"']"),
}
_CLOSERS = {"/*": "*/", "$/": "/$", "${": "}", "{": "}", '"': '"', '"""': '"""', "'": "'", "'''": "'''"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_CONTINUED = {",", "=", "+=", "+", ".", "&", "|", "?"}
_OWN_FOLDER = re.compile(r"\$\{?(?:project\.)?projectDir\}?(?=/|$)")
_ROOT_FOLDER = re.compile(r"\$\{?(?:\w+\.)?(?:rootDir|settingsDir|rootProject\.projectDir)\}?(?=/|$)")
_ROOTS = {"rootDir", "rootProject", "settingsDir"}
_AROUND_PATHS = {"file", "files", "File", "new", "listOf", "setOf", "project", "projectDir", "add", "addAll", "dir"}


class MalformedScript(Exception):
    """The message completes "the file is ..."."""


class Statement(NamedTuple):
    tokens: list[str]
    body: "list[Statement]"


def read_script(text: str) -> list[Statement]:
    if "\0" in text:
        raise MalformedScript("binary, or UTF-16 without a byte order mark")
    statement = Statement([], [])
    script = Statement([], [statement])
    block, closers, outer, may_end = script, [""], [], False
    for token in _tokens(text.replace("\r\n", "\n").replace("\r", "\n")):
        is_in_block = closers[-1] in ("", "}")
        if token == "\n":
            may_end = may_end or (is_in_block and not _CONTINUED.intersection(statement.tokens[-1:]))
            continue
        if (may_end and token not in (".", "{")) or (is_in_block and token in (";", "->")):
            block.body.append(statement := Statement([], []))
        may_end = False
        if token in _BRACKETS:
            closers.append(_BRACKETS[token])
        elif token in (")", "]", "}") and closers.pop() != token:
            raise MalformedScript(f"malformed (a `{token}` closes nothing)")
        if len(closers) > _DEEPEST:
            raise MalformedScript(f"nested more than {_DEEPEST} levels deep")
        if token == "{":
            outer.append(block)
            block = statement
            block.body.append(statement := Statement([], []))
        elif token == "}":
            statement, block, may_end = block, outer.pop(), closers[-1] in ("", "}")
        elif token not in (";", "->"):
            statement.tokens.append(token)
    if closers[-1]:
        raise MalformedScript(f"malformed (a `{closers[-1]}` is missing)")
    return script.body


def _tokens(text: str) -> Iterator[str]:
    position, previous = 0, ""
    while found := _TOKEN.match(text, position):
        token, position = found[1], found.end()
        if token in _CLOSERS and token != "{":
            start, position = position, _end_of(text, position, _CLOSERS[token])
            token = "" if token == "/*" else '"' + text[start : position - len(token)]
        elif token == "/" and previous in _BEFORE_SLASHY and (slashy := _SLASHY.match(text, position)):
            token, position = '"' + slashy[0][:-1], slashy.end()
        if token:
            previous = token
            yield '"' + token[1:-1] if token[0] == "`" else token


def _end_of(text: str, start: int, closer: str) -> int:
    closers, position = [closer], start
    while closers:
        found = _NEXT_IN[closers[-1]].search(text, position)
        if not found or found[0] == "\n":
            line = text.count("\n", 0, start) + 1
            raise MalformedScript(f"malformed (a string or comment on line {line} never ends)")
        position = found.end()
        if found[0] == closers[-1]:
            closers.pop()
        elif found[0] in _CLOSERS:
            closers.append(_CLOSERS[found[0]])
    return position


def words_in(tokens: list[str]) -> list[str]:
    """Return the names and strings, which the two languages share where their punctuation differs."""
    return [token for token in tokens if token[0] in '"_' or token[0].isalnum() or token == "+"]


def literal(token: str) -> str | None:
    return token[1:] if token.startswith('"') and "$" not in token else None


def paths_in(tokens: list[str]) -> list[str] | None:
    """Return the paths that an expression spells, or None if it computes any. A `/` leads those from the root."""
    paths, base = [], ""
    for word in words_in(tokens):
        if word in _ROOTS:
            base = "/"
        elif path := literal(_ROOT_FOLDER.sub("/", _OWN_FOLDER.sub(".", word))):
            paths.append(base + path)
            base = ""
        elif word not in _AROUND_PATHS:
            return None
    return None if base or ("project", "(") in pairwise(tokens) else paths
